"""The stage of a build that turns entries' paraphrases into senses."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

import numpy as np

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.induce.choice import Choice
from sensedb_build.induce.given import given_trees
from sensedb_build.induce.grouping import Grouping
from sensedb_build.induce.methods import affinity, other_granularities
from sensedb_build.induce.records import CHOSEN, COARSER, FINER, SPECTRAL_SLOTS, Records
from sensedb_build.induce.settings import ClusterSettings
from sensedb_build.induce.tail import nearest_senses
from sensedb_build.induce.weights import importance
from sensedb_build.similarity.stack import Stack, equal_sizes
from sensedb_build.tables import (
    NO_SHEET,
    UNKNOWN,
    Clusterings,
    Clusters,
    Evidence,
    GivenSense,
    Graph,
    Ints,
    Memberships,
    Senses,
    Sheet,
    bounds_of,
)

Table = TypeVar("Table", Clusterings, Clusters, Memberships)


def induce(
    graph: Graph,
    evidence: Evidence,
    entries: range,
    settings: ClusterSettings,
    sheet: Sheet = NO_SHEET,
) -> Senses:
    """Cluster a run of an annotated graph's entries. Each result is the same in any run."""
    given = _given_senses(graph, entries, sheet)
    choice = Choice(graph, entries, settings)
    first, end = graph.starts[[entries.start, entries.stop]]
    nearest = np.full(end - first, UNKNOWN, np.int32)
    clusterings, clusters, memberships = [], [], []
    for indices, ranks, senses in _stacks(choice, given):
        # `sensedb cluster` has no ranks, so both take the words in alphabetical order.
        by_term = graph.term[graph.starts[entries.start + indices, None] + ranks].argsort(axis=1)
        ranks = np.take_along_axis(ranks, by_term, 1)
        records, rows, tied = _induce_stack(
            graph,
            evidence,
            entries.start + indices,
            choice.usable[indices],
            ranks,
            settings,
            senses,
        )
        nearest[rows - first] = tied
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


def _given_senses(graph: Graph, entries: range, sheet: Sheet) -> dict[int, Sequence[GivenSense]]:
    """The sheet's senses for those of the run's entries that have any, by place in the run."""
    keys = (
        (graph.terms[graph.entry_term[entry]], PARTS_OF_SPEECH[graph.entry_pos[entry]])
        for entry in (entries if sheet.senses else ())
    )
    return {index: sheet.senses[key] for index, key in enumerate(keys) if key in sheet.senses}


def _stacks(
    choice: Choice, given: Mapping[int, Sequence[GivenSense]]
) -> Iterator[tuple[Ints, Ints, list[Sequence[GivenSense]]]]:
    """Entries that cluster equally many paraphrases, their ranks, and any given senses."""
    given_sizes = np.zeros_like(choice.sizes)
    for index, senses in given.items():
        given_sizes[index] = len({member.text for sense in senses for member in sense.members})
    for n, indices in equal_sizes(np.where(given_sizes, 0, choice.sizes)):
        yield indices, choice.ranks(indices, n), []
    for n, indices in equal_sizes(given_sizes):
        yield (
            indices,
            np.tile(np.arange(n), (len(indices), 1)),
            [given[i] for i in indices.tolist()],
        )


def _induce_stack(
    graph: Graph,
    evidence: Evidence,
    entries: Ints,
    counts: Ints,
    ranks: Ints,
    settings: ClusterSettings,
    given: list[Sequence[GivenSense]],
) -> tuple[Records, Ints, Ints]:
    """The tables, then the entries' `counts` usable graph rows and each one's default sense."""
    rows, n = graph.starts[entries, None] + ranks, ranks.shape[1]
    stack = Stack(graph.entry_term[entries], graph.entry_pos[entries], graph.term[rows])
    grouping = Grouping(graph, evidence, stack, settings)

    scores = graph.score[rows]
    spectral = np.zeros((len(entries), len(SPECTRAL_SLOTS), n, n), np.float32)
    spectral[:, CHOSEN] = grouping.spectral
    if settings.common_zipf is not None:
        # A phrase's frequency says only how common its words are.
        is_common = np.array([graph.terms[term].isalpha() for term in stack.targets.tolist()])
        is_common &= evidence.zipf[stack.targets] >= settings.common_zipf
        for s in np.flatnonzero(is_common).tolist():
            k = int(np.count_nonzero(spectral[s, CHOSEN].any(axis=0)))
            others = other_granularities(grouping.affinity(s), k)
            for slot, memberships in zip((COARSER, FINER), others, strict=True):
                spectral[s, slot, :, : memberships.shape[1]] = memberships
    weights = np.ones_like(scores)
    if n > 1:  # Most entries of a large table have one paraphrase, which needs no reading.
        weights = importance(scores, evidence.zipf[stack.members], grouping.context.vectors)
    if given:
        words = [[graph.terms[term] for term in terms] for terms in stack.members.tolist()]
        trees, leaf_weights = given_trees(given, words, affinity(grouping.similarity))
        records = Records(entries, weights, trees, spectral, settings, leaf_weights)
    else:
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
            grouping.context,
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
