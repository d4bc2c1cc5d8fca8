"""The stage of a build that turns entries' paraphrases into senses."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from sensedb_build.induce.choice import Choice
from sensedb_build.induce.grouping import Grouping
from sensedb_build.induce.methods import other_granularities
from sensedb_build.induce.records import CHOSEN, COARSER, FINER, SPECTRAL_SLOTS, Records
from sensedb_build.induce.settings import ClusterSettings
from sensedb_build.induce.tail import nearest_senses
from sensedb_build.induce.worth import importance, support
from sensedb_build.similarity.stack import Stack, equal_sizes
from sensedb_build.tables import (
    UNKNOWN,
    Clusterings,
    Clusters,
    Evidence,
    Graph,
    Ints,
    Memberships,
    Senses,
    bounds_of,
)

Table = TypeVar("Table", Clusterings, Clusters, Memberships)


def induce(graph: Graph, evidence: Evidence, entries: range, settings: ClusterSettings) -> Senses:
    """Cluster a run of an annotated graph's entries. Each result is the same in any run."""
    choice = Choice(graph, entries, settings)
    first, end = graph.starts[[entries.start, entries.stop]]
    nearest = np.full(end - first, UNKNOWN, np.int32)
    clusterings, clusters, memberships = [], [], []
    for n, indices in equal_sizes(choice.sizes):
        ranks, counts = choice.ranks(indices, n), choice.usable[indices]
        records, rows, senses = _induce_stack(
            graph, evidence, entries.start + indices, counts, ranks, settings
        )
        nearest[rows - first] = senses
        clusterings.append(records.clusterings())
        clusters.append(records.clusters())
        memberships.append(records.memberships(ranks))
    return Senses(
        entries,
        _join(Clusterings, clusterings),
        _join(Clusters, clusters),
        _join(Memberships, memberships),
        nearest,
    )


def _induce_stack(
    graph: Graph,
    evidence: Evidence,
    entries: Ints,
    counts: Ints,
    ranks: Ints,
    settings: ClusterSettings,
) -> tuple[Records, Ints, Ints]:
    """The tables, then the entries' `counts` usable graph rows and each one's default sense."""
    rows, n = graph.starts[entries, None] + ranks, ranks.shape[1]
    stack = Stack(graph.entry_term[entries], graph.entry_pos[entries], graph.term[rows])
    grouping = Grouping(graph, evidence, stack, settings.plan)

    scores = graph.score[rows]
    spectral = np.zeros((len(entries), len(SPECTRAL_SLOTS), n, n), np.float32)
    drop_strays = settings.min_clustered_score is not None
    spectral[:, CHOSEN] = grouping.spectral(support(scores), drop_strays=drop_strays)
    if settings.common_zipf is not None:
        for s in np.flatnonzero(evidence.zipf[stack.targets] >= settings.common_zipf).tolist():
            k = int(np.count_nonzero(spectral[s, CHOSEN].any(axis=0)))
            others = other_granularities(grouping.affinity(s), k)
            for slot, memberships in zip((COARSER, FINER), others, strict=True):
                spectral[s, slot, :, : memberships.shape[1]] = memberships
    weights = importance(scores, evidence.zipf[stack.members], evidence.vectors[stack.words])
    records = Records(entries, weights, grouping.hgfc(), spectral, settings)

    owners = np.repeat(np.arange(len(entries)), counts)
    firsts = bounds_of(counts)[:-1]
    usable = (graph.starts[entries] - firsts)[owners] + np.arange(len(owners))
    senses = np.full(len(owners), UNKNOWN)
    is_member = records.default.any(axis=2)
    senses[firsts[:, None] + ranks] = np.where(is_member, records.default.argmax(axis=2), UNKNOWN)
    has_one_sense = records.default[:, :, 1:].sum(axis=(1, 2)) == 0
    senses[has_one_sense[owners]] = 0
    if len(tail := np.flatnonzero(senses == UNKNOWN)):
        senses[tail] = nearest_senses(
            evidence,
            stack,
            grouping.vectors,
            records.default,
            owners[tail],
            graph.term[usable[tail]],
        )
    return records, usable, senses


def _join(table: type[Table], parts: Sequence[Table]) -> Table:
    """One table sorted by entry, from parts that are each sorted."""
    if not parts:
        types = {"is_default": np.bool_, "weight": np.float32}
        return table._make(np.empty(0, types.get(name, np.int32)) for name in table._fields)
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    order = columns[0].argsort(kind="stable")
    return table._make(column[order] for column in columns)
