"""A run of entries' senses as rows for the file. Workers make them, and the `Writer` adds ids."""

from typing import Any, NamedTuple

import numpy as np

from sensedb.labels import METHODS, PARTS_OF_SPEECH, RELATIONS
from sensedb.members import LABEL_SIZE, label_places, strength
from sensedb.packing import SCORE_UNITS, SHARE_UNITS, SHORT_SCORES
from sensedb_build.store.columns import joined, packed, score_units
from sensedb_build.store.forest import Forest
from sensedb_build.tables import UNKNOWN, Graph, Ints, Senses, bounds_of


class Rows(NamedTuple):
    """What the file needs of a run of entries, beyond the graph. It holds no term id."""

    entries: range
    summaries: list[Any]  # the columns of `entries`, from `word` on
    tree_entry: Ints  # from 0 within the run
    tree_number: Ints
    trees: list[Any]  # the columns of `trees`, from `spectral` on
    nearest: Ints
    sense_count: int
    entry_count: int  # of those that have a sense


class _Defaults:
    """The default clusterings of a run, and their senses in the order the file keeps them."""

    def __init__(self, forest: Forest) -> None:
        clusterings, entries = forest.senses.clusterings, forest.senses.entries
        self.clusterings = np.flatnonzero(clusterings.is_default)
        self.entry = clusterings.entry[self.clusterings] - entries.start
        self.k = np.zeros(len(entries), np.int64)
        self.k[self.entry] = clusterings.k[self.clusterings]
        self.bounds = bounds_of(self.k)
        self.sense_entry = np.repeat(np.arange(len(entries)), self.k)
        self.as_given = np.flatnonzero(clusterings.is_default[forest.owner])
        places = self.bounds[self.sense_entry] + forest.number[self.as_given]
        self.clusters = self.as_given[np.argsort(places)]


def rows(graph: Graph, senses: Senses) -> Rows:
    """The rows for one run of entries."""
    forest = Forest(senses)
    defaults = _Defaults(forest)
    tree_entry, tree_number, trees = forest.columns()
    return Rows(
        entries=senses.entries,
        summaries=_summaries(graph, forest, defaults),
        tree_entry=tree_entry - senses.entries.start,
        tree_number=tree_number,
        trees=trees,
        nearest=_nearest(graph, forest, defaults),
        sense_count=len(defaults.clusters),
        entry_count=len(defaults.entry),
    )


def _summaries(graph: Graph, forest: Forest, defaults: _Defaults) -> list[Any]:
    run = slice(forest.senses.entries.start, forest.senses.entries.stop)
    words = [graph.terms[term] for term in graph.entry_term[run].tolist()]
    sense, rank, share, row, score = _members(graph, forest, defaults)
    texts = [graph.terms[term] for term in graph.term[row].tolist()]
    sense_bounds = np.searchsorted(sense, np.arange(len(defaults.clusters) + 1))
    member_bounds = sense_bounds[defaults.bounds]
    labels = _labels([words[e] for e in defaults.sense_entry.tolist()], texts, share, sense_bounds)
    first_member = member_bounds[defaults.sense_entry]
    labels = np.where(
        labels == UNKNOWN, 0, labels + 1 + (sense_bounds[:-1] - first_member)[:, None]
    )
    has_parent = ~forest.is_top[forest.owner[defaults.clusters]]
    parents = forest.number[forest.parent[defaults.clusters[has_parent]]]
    relation = graph.relation[row]
    return [
        words,
        [PARTS_OF_SPEECH[pos] for pos in graph.entry_pos[run].tolist()],
        *_methods_and_levels(forest, defaults),
        defaults.k,
        packed(labels.ravel(), defaults.bounds * LABEL_SIZE),
        packed(sense_bounds[1:] - first_member, defaults.bounds),
        packed(forest.weight[defaults.clusters], defaults.bounds),
        packed(parents, bounds_of(has_parent)[defaults.bounds]),
        joined(texts, member_bounds),
        *_score_columns(score, member_bounds),
        packed(SHARE_UNITS - share, member_bounds),
        packed(np.where(relation == UNKNOWN, len(RELATIONS), relation), member_bounds),
        packed(rank, member_bounds),
    ]


def _members(
    graph: Graph, forest: Forest, defaults: _Defaults
) -> tuple[Ints, Ints, Ints, Ints, Any]:
    """The sense, rank, share, graph row and score of each default sense's members, best first."""
    memberships = forest.senses.memberships
    default_of_tree = np.full(len(forest.bases), UNKNOWN)
    default_of_tree[forest.tree[defaults.clusterings]] = defaults.clusterings
    clustering = default_of_tree[forest.membership_tree]
    used = clustering != UNKNOWN
    cluster = forest.ancestors[forest.first_ancestor[clustering[used]] + memberships.cluster[used]]
    entry = memberships.entry[used] - forest.senses.entries.start
    sense = defaults.bounds[entry] + forest.number[cluster]
    keys, key_of = np.unique(sense << 32 | memberships.rank[used], return_inverse=True)
    share = np.bincount(key_of, memberships.units[used]).astype(np.int64)
    sense, rank = keys >> 32, keys & 0xFFFFFFFF
    row = graph.starts[defaults.sense_entry[sense] + forest.senses.entries.start] + rank
    score = score_units(graph, row) / SCORE_UNITS
    order = np.lexsort((-strength(share, score), sense))
    return sense[order], rank[order], share[order], row[order], score[order]


def _labels(words: list[str], texts: list[str], share: Ints, bounds: Ints) -> Ints:
    """For each sense, the places of the members that label it, padded with UNKNOWN."""
    places = np.full((len(words), LABEL_SIZE), UNKNOWN)
    sizes = np.diff(bounds)
    places[sizes == 1, 0] = 0  # Most senses of a large table, and there is nothing to choose.
    several = np.flatnonzero(sizes > 1)
    shares, starts, padding = share.tolist(), bounds.tolist(), [UNKNOWN] * LABEL_SIZE
    chosen = []
    for sense in several.tolist():
        members = slice(starts[sense], starts[sense + 1])
        label = label_places(words[sense], texts[members], shares[members])
        chosen += (label + padding)[:LABEL_SIZE]
    places[several] = np.reshape(chosen, (-1, LABEL_SIZE))
    return places


def _methods_and_levels(forest: Forest, defaults: _Defaults) -> tuple[Any, Any]:
    methods = np.full(len(defaults.k), None)
    chosen = forest.senses.clusterings.method[defaults.clusterings]
    methods[defaults.entry] = np.array(METHODS, object)[chosen]
    levels = np.full(len(defaults.k), np.nan)
    levels[defaults.entry] = np.where(forest.spectral, np.nan, forest.depth)[defaults.clusterings]
    return methods, levels


def _score_columns(scores: Any, bounds: Ints) -> tuple[list[str], list[str]]:
    """Each entry's `scores` and `long_scores`, of which one is empty."""
    hundredths = np.rint(scores * 100)
    misfits = (hundredths / 100 != scores) | (hundredths < 0) | (hundredths >= SHORT_SCORES)
    sizes = np.diff(bounds)
    is_long = np.diff(bounds_of(misfits)[bounds]) > 0
    long = np.repeat(is_long, sizes)
    return (
        packed(hundredths[~long], bounds_of(sizes * ~is_long)),
        joined(list(map(repr, scores[long].tolist())), bounds_of(sizes * is_long)),
    )


def _nearest(graph: Graph, forest: Forest, defaults: _Defaults) -> Ints:
    """`Senses.nearest`, in the file's numbering."""
    entries, nearest = forest.senses.entries, forest.senses.nearest.copy()
    sizes = np.diff(graph.starts[entries.start : entries.stop + 1])
    known = nearest != UNKNOWN
    places = np.repeat(defaults.bounds[:-1], sizes)[known] + nearest[known]
    nearest[known] = forest.number[defaults.as_given[places]]
    return nearest
