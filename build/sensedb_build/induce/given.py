"""The HGFC tree of an entry whose senses are given. They are one of its levels."""

from collections.abc import Sequence

import numpy as np

from sensedb.units import SHARE_UNITS, WEIGHT_UNITS
from sensedb_build.cluster.hgfc import hgfc
from sensedb_build.cluster.memberships import best_labels
from sensedb_build.induce.trees import Trees
from sensedb_build.tables import Floats, GivenSense, Ints

_WORDS_PER_LEAF = 4
_LEAST_DIVIDED = 6  # A sense with fewer members than this has no finer level.
_FIT_POWER = 3  # A synonym in one sense outweighs a loose paraphrase in a commoner one.


def given_trees(
    entries: Sequence[Sequence[GivenSense]], words: Sequence[Sequence[str]], graphs: Floats
) -> tuple[Trees, Floats]:
    """The trees, with memberships in whole units, and the (sets, leaves) weights of their leaves.

    `graphs`, (sets, n, n), are the affinities between each entry's `words`.
    """
    parts = [_tree(*arguments) for arguments in zip(entries, words, graphs, strict=True)]
    # One more than the most leaves, so that there is room for a level of each size.
    trees = Trees.empty(len(parts), graphs.shape[1], max(len(part[1]) for part in parts) + 1)
    weights = np.zeros(trees.sizes.shape, np.float32)
    for s, (units, leaf_weights, parents, trees.chosen[s]) in enumerate(parts):
        trees.leaves[s, :, : len(leaf_weights)] = units
        weights[s, : len(leaf_weights)] = leaf_weights
        trees.sizes[s, : len(parents) + 1] = [*map(len, parents), 1]
        for level, above in enumerate(parents):
            trees.parents[s, level, : len(above)] = above
    return trees, weights


def _tree(
    senses: Sequence[GivenSense], words: Sequence[str], graph: Floats
) -> tuple[Floats, Ints, list[Ints], int]:
    """(words, leaves) units, the leaves' weights, each level's parents, and the senses' level."""
    units = _memberships(senses, words)
    shares = _whole(np.array([sense.share for sense in senses]), WEIGHT_UNITS)
    leaves, weights, sense_of_leaf = [], [], []
    for number, (column, share) in enumerate(zip(units.T, shares, strict=True)):
        members = np.flatnonzero(column)
        labels = np.zeros(len(members), np.int32)
        if _LEAST_DIVIDED <= len(members) <= share:
            count = max(len(members) // _WORDS_PER_LEAF, 2)
            labels = best_labels(hgfc(graph[np.ix_(members, members)], count).leaves)
        sizes = np.bincount(labels, column[members])
        for leaf in range(len(sizes)):
            leaves.append(column * np.isin(np.arange(len(words)), members[labels == leaf]))
        weights += _whole(sizes, share).tolist()
        sense_of_leaf += [number] * len(sizes)
    finer = [np.array(sense_of_leaf)] if len(leaves) > len(senses) else []
    return np.column_stack(leaves), np.array(weights), finer + _coarser(units, graph), len(finer)


def _memberships(senses: Sequence[GivenSense], words: Sequence[str]) -> Floats:
    """(words, senses): p(sense | word) in whole units, by the sense's share and the word's fit."""
    row_of = {word: row for row, word in enumerate(words)}
    odds = np.zeros((len(words), len(senses)))
    for column, sense in enumerate(senses):
        for member, fit in zip(sense.members, sense.fits(), strict=True):
            odds[row_of[member.text], column] = sense.share * fit**_FIT_POWER
    units = SHARE_UNITS * (odds > 0)
    for row in np.flatnonzero(np.count_nonzero(odds, axis=1) > 1):
        units[row, odds[row] > 0] = _whole(odds[row, odds[row] > 0], SHARE_UNITS)
    return units.astype(np.float32)


def _coarser(units: Floats, graph: Floats) -> list[Ints]:
    """The parents at each level above the senses, from HGFC on their mean affinities."""
    if units.shape[1] == 1:
        return []
    means = units / units.sum(axis=0)
    tree = hgfc(np.ascontiguousarray(means.T @ graph @ means), (units.shape[1] + 1) // 2)
    above = [tree.parents[level, :size] for level, size in enumerate(tree.sizes[:-1])]
    return [best_labels(tree.leaves), *above]


def _whole(amounts: np.ndarray, total: int) -> Ints:
    """Whole numbers from 1 up, in the proportions of `amounts`, that sum to `total`."""
    parts: Ints = 1 + (amounts / amounts.sum() * (total - len(amounts))).astype(np.int64)
    exact = np.rint(amounts / amounts.sum() * total).astype(np.int64)
    if exact.min() > 0 and exact.sum() == total:
        return np.asarray(exact)
    parts[amounts.argmax()] += total - parts.sum()
    return parts
