"""A run of entries as rows for the file. Workers make them, and the `Writer` inserts them."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sensedb.ids import id_prefix
from sensedb.labels import PARTS_OF_SPEECH
from sensedb.members import label_of, strength
from sensedb.units import SCORE_UNITS, SHARE_UNITS, WEIGHT_UNITS
from sensedb_build.store.columns import NULL, score_units
from sensedb_build.store.forest import Forest
from sensedb_build.store.kinds import kind_codes, usage_bits
from sensedb_build.tables import (
    UNKNOWN,
    EntryKey,
    GivenSense,
    Graph,
    Ints,
    Senses,
    bounds_of,
    entry_ids,
)

# See `induce.describe.Describer`.
Describe = Callable[
    [list[EntryKey], list[int], list[list[str]]],
    tuple[list[GivenSense], dict[int, tuple[str, ...]]],
]
Columns = list[Any]


class Rows(NamedTuple):
    """The columns of each table, in schema.sql's order, but for what the `Writer` adds."""

    entries: Columns  # without `uses`
    pairs: Columns  # with a code for `kind`
    default_senses: Columns
    default_members: Columns  # with a code for `kind`
    opposites: Columns
    clusters: Columns
    leaf_members: Columns


class _Defaults:
    """The default senses of a run and their members, in the order the file keeps them."""

    def __init__(self, graph: Graph, forest: Forest) -> None:
        clusterings, entries = forest.senses.clusterings, forest.senses.entries
        chosen = np.flatnonzero(clusterings.is_default)
        self.k, self.level = np.zeros(len(entries), np.int64), np.full(len(entries), np.nan)
        self.k[clusterings.entry[chosen] - entries.start] = clusterings.k[chosen]
        self.level[clusterings.entry[chosen] - entries.start] = forest.levels[chosen]
        self.bounds = bounds_of(self.k)
        # For each sense:
        self.entry = np.repeat(np.arange(len(entries)), self.k)
        self.number = np.arange(len(self.entry)) - self.bounds[self.entry]
        self.as_induced = np.flatnonzero(clusterings.is_default[forest.owner])
        places = self.bounds[self.entry] + forest.number[self.as_induced]
        self.cluster = self.as_induced[np.argsort(places)]
        # For each member:
        self.sense, self.rank, self.units, self.row, self.score = self._members(
            graph, forest, chosen
        )
        self.member_bounds = np.searchsorted(self.sense, np.arange(len(self.entry) + 1))

    def _members(self, graph: Graph, forest: Forest, chosen: Ints) -> list[Ints]:
        """Sum the leaves' memberships up to the default clusterings, and sort each sense."""
        memberships, first_entry = forest.senses.memberships, forest.senses.entries.start
        default_of_tree = np.full(len(forest.bases), UNKNOWN)
        default_of_tree[forest.tree[chosen]] = chosen
        clustering = default_of_tree[forest.tree[forest.base]]
        used = clustering != UNKNOWN
        leaves = forest.first_ancestor[clustering[used]] + memberships.cluster[used]
        sense = self.bounds[memberships.entry[used] - first_entry]
        sense += forest.number[forest.ancestors[leaves]]
        keys, key_of = np.unique(sense << 32 | memberships.rank[used], return_inverse=True)
        units = np.bincount(key_of, memberships.units[used]).astype(np.int64)
        sense, rank = keys >> 32, keys & 0xFFFFFFFF
        row = graph.starts[self.entry[sense] + first_entry] + rank
        score = score_units(graph, row)
        order = np.lexsort((-strength(units, score / SCORE_UNITS), sense))
        return [column[order] for column in (sense, rank, units, row, score)]


def rows(graph: Graph, senses: Senses, describe: Describe) -> Rows:
    """The rows for one run of entries."""
    run = slice(senses.entries.start, senses.entries.stop)
    ids = entry_ids(graph.entry_term[run], graph.entry_pos[run])
    words = [graph.terms[term] for term in graph.entry_term[run].tolist()]
    pos = [PARTS_OF_SPEECH[pos] for pos in graph.entry_pos[run].tolist()]
    forest = Forest(senses)
    defaults = _Defaults(graph, forest)

    texts = [graph.terms[term] for term in graph.term[defaults.row].tolist()]
    spans = [slice(*span) for span in pairwise(defaults.member_bounds.tolist())]
    members, memberships = [texts[span] for span in spans], defaults.units / SHARE_UNITS
    shares = memberships.tolist()
    labels = [
        label_of(words[entry], own, shares[span])
        for entry, own, span in zip(defaults.entry.tolist(), members, spans, strict=True)
    ]
    entries = list(zip(words, pos, strict=True))
    descriptions, synsets = describe(entries, defaults.bounds.tolist(), members)
    relation, usage = _member_marks(graph, defaults, texts, descriptions)

    names, parents = forest.ids(np.array(list(map(id_prefix, words, pos)), object))
    first_leaf, last_leaf, (leaf_entry, *leaf_columns) = forest.leaves()
    weights = forest.weight / WEIGHT_UNITS
    sense_keys = ids[defaults.entry], defaults.number
    sizes = np.diff(graph.starts[run.start : run.stop + 1])
    return Rows(
        entries=[ids, words, pos, sizes, defaults.level, defaults.k],
        pairs=_pairs(graph, forest, defaults, np.repeat(ids, sizes), usage),
        default_senses=[
            *sense_keys,
            names[defaults.cluster],
            labels,
            weights[defaults.cluster],
            parents[defaults.cluster],
            np.diff(defaults.member_bounds),
            *_description_columns(descriptions),
            [" ".join(synsets.get(sense, ())) or NULL for sense in range(len(labels))],
        ],
        default_members=[
            *(key[defaults.sense] for key in sense_keys),
            np.arange(len(texts)) - defaults.member_bounds[defaults.sense],
            defaults.rank,
            texts,
            defaults.score,
            memberships,
            kind_codes(graph, defaults.row, usage, relation),
        ],
        opposites=_opposites(graph, *sense_keys, descriptions),
        clusters=[
            names,
            ids[senses.clusters.entry - run.start],
            forest.levels[forest.owner],
            senses.clusterings.k[forest.owner],
            weights,
            parents,
            first_leaf,
            last_leaf,
        ],
        leaf_members=[ids[leaf_entry - run.start], *leaf_columns],
    )


def _member_marks(
    graph: Graph, defaults: _Defaults, texts: list[str], descriptions: Sequence[GivenSense]
) -> tuple[Ints, Ints]:
    """Each member's relation and usage in its sense."""
    relation, usage = graph.relation[defaults.row], np.zeros(len(texts), np.int64)
    for start, description in zip(defaults.member_bounds.tolist(), descriptions, strict=False):
        for member in description.members:
            place = texts.index(member.text, start)
            usage[place] = usage_bits(member.usage)
            if member.relation != UNKNOWN:
                relation[place] = member.relation
    return relation, usage


def _pairs(graph: Graph, forest: Forest, defaults: _Defaults, ids: Ints, usage: Ints) -> Columns:
    """A pair has the usage that it has in its nearest sense."""
    entries, nearest = forest.senses.entries, forest.senses.nearest.astype(float)
    starts = graph.starts[entries.start : entries.stop + 1]
    run, sizes = np.arange(starts[0], starts[-1]), np.diff(starts)
    known = nearest != UNKNOWN
    places = np.repeat(defaults.bounds[:-1], sizes)[known] + forest.senses.nearest[known]
    nearest[known], nearest[~known] = forest.number[defaults.as_induced[places]], np.nan
    own = defaults.row - starts[0]
    is_nearest = nearest[own] == defaults.number[defaults.sense]
    pair_usage = np.zeros(len(run), np.int64)
    pair_usage[own[is_nearest]] = usage[is_nearest]
    ranks = run - np.repeat(starts[:-1], sizes)
    kinds = kind_codes(graph, run, pair_usage, graph.relation[run])
    return [ids, ranks, graph.term[run], score_units(graph, run), kinds, nearest]


def _description_columns(descriptions: Sequence[GivenSense]) -> Columns:
    return [
        [d.origin for d in descriptions],
        [d.definition or NULL for d in descriptions],
        [d.example or NULL for d in descriptions],
        [", ".join(d.topics) if d.topics else NULL for d in descriptions],
        [" ".join(d.usage) if d.usage else NULL for d in descriptions],
    ]


def _opposites(
    graph: Graph, entries: Ints, numbers: Ints, descriptions: Sequence[GivenSense]
) -> Columns:
    found = [
        (entries[sense], numbers[sense], place, bisect_left(graph.terms, text))
        for sense, description in enumerate(descriptions)
        for place, text in enumerate(description.opposites)
    ]
    return list(np.array(found, np.int64).reshape(-1, 4).T)
