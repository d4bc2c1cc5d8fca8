"""From a stack's padded clusterings to the rows of `tables.Senses`."""

from typing import NamedTuple, TypeVar

import numpy as np

from sensedb.labels import METHODS
from sensedb.packing import SHARE_UNITS
from sensedb_build.induce.methods import Trees
from sensedb_build.tables import (
    UNKNOWN,
    Clusterings,
    Clusters,
    Floats,
    Ints,
    Memberships,
)

LEAST_MEMBERSHIP = 0.2
COARSER, CHOSEN, FINER = range(3)  # the spectral clusterings of a set

Array = TypeVar("Array", Floats, Ints)


class Records(NamedTuple):
    """The tables of one stack."""

    clusterings: Clusterings
    clusters: Clusters
    memberships: Memberships
    default: Floats  # (sets, n, senses) the default clustering's units, senses in stored order


def to_units(memberships: Floats) -> Ints:
    """Round (..., clusters) to whole units, without the faint ones. Rows of zeros stay so."""
    best = memberships.argmax(axis=-1)[..., None]
    highest = np.take_along_axis(memberships, best, -1)
    kept = np.where(memberships >= np.minimum(highest, LEAST_MEMBERSHIP), memberships, 0)
    # A running sum, unlike numpy's pairwise one, rounds the same however wide the padding is.
    totals = np.maximum(kept.cumsum(axis=-1)[..., -1:], 1e-9)
    units: Ints = (kept / totals * SHARE_UNITS).astype(np.int16)
    remainder = (SHARE_UNITS - units.sum(axis=-1, keepdims=True)) * (highest > 0)
    np.put_along_axis(units, best, np.take_along_axis(units, best, -1) + remainder, -1)
    return units


def ancestry(trees: Trees) -> Ints:
    """(sets, levels, leaves): each leaf's cluster at each level, or UNKNOWN."""
    levels = np.count_nonzero(trees.sizes.any(axis=0))
    leaves = np.arange(trees.parents.shape[2])
    ancestors = [np.where(leaves < trees.sizes[:, :1], leaves, UNKNOWN)]
    for level in range(levels - 1):
        parents = np.take_along_axis(trees.parents[:, level], ancestors[-1], 1)
        ancestors.append(np.where(ancestors[-1] == UNKNOWN, UNKNOWN, parents))
    return np.stack(ancestors, axis=1)


def sum_columns(values: Floats | Ints, groups: Ints) -> Floats:
    """Add the columns of (sets, rows, k) by their groups, (sets, k). Whole numbers stay exact."""
    is_in = groups[:, :, None] == np.arange(groups.shape[1])
    sums: Floats = values.astype(np.float32) @ is_in.astype(np.float32)
    return sums


def record(
    entries: Ints,
    ranks: Ints,
    importance: Floats,
    trees: Trees,
    spectral: Floats,
    method: str,
    tree_levels: int | None,
) -> Records:
    """`ranks` and `importance` are (sets, n); `spectral` is (sets, 3, n, clusters)."""
    sets = np.arange(len(entries))
    width = max(trees.sizes.max(), np.count_nonzero(spectral.any(axis=(0, 1, 2))))
    ancestors, chosen = _kept_levels(trees, tree_levels)
    ancestors = _fit(ancestors, width, UNKNOWN)
    levels = ancestors.shape[1]

    leaves = sum_columns(to_units(_fit(trees.leaves, width, 0)), ancestors[:, 0])
    spectral_units = to_units(_fit(spectral, width, 0))
    units = np.concatenate([leaves[:, None], spectral_units], axis=1, dtype=np.float32)
    # Stored leaves may be the tree's inner clusters, so follow the ancestors from there.
    parents = np.full((len(entries), levels + 3, width + 1), UNKNOWN)
    np.put_along_axis(parents[:, : levels - 1], ancestors[:, :-1], ancestors[:, 1:], 2)
    parents = parents[:, :, :width]

    # Whole numbers add up the same in any order, which keeps ties between senses stable.
    shares = np.ceil(importance / importance.max(axis=1, keepdims=True) * 1024)
    flat = (shares[:, None, None, :].astype(np.float64) @ units)[:, :, 0]
    weights = np.concatenate([np.zeros((len(entries), levels - 1, width)), flat], axis=1)
    weights[:, 0], weights[:, 1:levels] = flat[:, 0], 0
    for level in range(levels - 1):
        owner, child = np.nonzero(parents[:, level] != UNKNOWN)
        cells = owner, level + 1, parents[owner, level, child]
        np.add.at(weights, cells, weights[owner, level, child])
    weights /= SHARE_UNITS * shares.sum(axis=1, dtype=np.float64)[:, None, None]

    order = np.argsort(-weights, axis=2, kind="stable")
    numbers = order.argsort(axis=2)
    sizes = np.count_nonzero(weights, axis=2)
    slots = np.cumsum(sizes > 0, axis=1) - 1
    default = chosen if method == "hgfc" else np.full(len(entries), levels + CHOSEN)

    owner, slot = np.nonzero(sizes)
    methods = np.where(slot < levels, METHODS.index("hgfc"), METHODS.index("spectral"))
    clusterings = Clusterings(
        entries[owner], slots[owner, slot], methods, sizes[owner, slot], slot == default[owner]
    )

    owner, slot, number = np.nonzero(np.arange(width) < sizes[:, :, None])
    cluster = order[owner, slot, number]
    parent = parents[owner, slot, cluster]
    above = numbers[owner, np.minimum(slot + 1, levels), parent]
    clusters = Clusters(
        entries[owner],
        slots[owner, slot],
        number,
        np.where(parent == UNKNOWN, UNKNOWN, above),
        weights[owner, slot, cluster].astype(np.float32),
    )

    stored = np.array([0, levels, levels + 1, levels + 2])
    ordered = units.transpose(0, 1, 3, 2)[
        sets[:, None, None], np.arange(4)[:, None], order[:, stored]
    ]
    owner, which, number, word = np.nonzero(ordered)
    memberships = Memberships(
        entries[owner],
        slots[owner, stored[which]],
        number,
        ranks[owner, word],
        ordered[owner, which, number, word].astype(np.int16),
    )

    if method == "hgfc":
        above = ancestors[sets, chosen]
        groups = np.where(above == UNKNOWN, UNKNOWN, numbers[sets[:, None], chosen[:, None], above])
        senses = sum_columns(to_units(_fit(trees.leaves, width, 0)), groups)
    else:
        senses = ordered[:, 1 + CHOSEN].transpose(0, 2, 1)
    return Records(clusterings, clusters, memberships, senses)


def _kept_levels(trees: Trees, limit: int | None) -> tuple[Ints, Ints]:
    """The ancestors at the root and the levels nearest the chosen one, and that one's place."""
    ancestors = ancestry(trees)
    if limit is None or limit >= ancestors.shape[1]:
        return ancestors, trees.chosen
    level = np.arange(ancestors.shape[1])
    root = np.count_nonzero(trees.sizes, axis=1)[:, None] - 1
    distance = np.abs(level - trees.chosen[:, None])
    priority = np.where(level == root, 0, np.where(level > root, len(level) + level, distance))
    kept = np.sort(priority.argsort(axis=1, kind="stable")[:, :limit], axis=1)
    chosen = (kept == trees.chosen[:, None]).argmax(axis=1)
    return np.take_along_axis(ancestors, kept[:, :, None], 1), chosen


def _fit(values: Array, width: int, padding: int) -> Array:
    """Cut or pad the last axis."""
    fitted = np.full((*values.shape[:-1], width), padding, values.dtype)
    fitted[..., : values.shape[-1]] = values[..., :width]
    return fitted
