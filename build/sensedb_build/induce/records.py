"""From a stack's padded clusterings to the rows of `tables.Senses`.

Each set has a slot for every HGFC level, finest first, and then three for spectral clusterings.
A slot or a cluster that the set does not use has no weight.
"""

import numpy as np

from sensedb.labels import METHODS
from sensedb.units import SHARE_UNITS
from sensedb_build.induce.settings import ClusterSettings
from sensedb_build.induce.trees import Trees, sum_columns
from sensedb_build.tables import UNKNOWN, Clusterings, Clusters, Floats, Ints, Memberships

LEAST_MEMBERSHIP = 0.4  # Fainter ones are mostly wrong, and repeat a word under many senses.
SPECTRAL_SLOTS = COARSER, CHOSEN, FINER = range(3)
_IMPORTANCE_STEPS = 1024


def to_units(memberships: Floats) -> Floats:
    """Round (..., clusters) to whole units, without the faint ones. Rows of zeros stay so."""
    best = memberships.argmax(axis=-1)[..., None]
    highest = np.take_along_axis(memberships, best, -1)
    kept = memberships * (memberships >= np.minimum(highest, LEAST_MEMBERSHIP))
    # A running sum, unlike numpy's pairwise one, rounds the same however wide the padding is.
    units: Floats = np.floor(kept / np.maximum(kept.cumsum(axis=-1)[..., -1:], 1e-9) * SHARE_UNITS)
    remainder = (SHARE_UNITS - units.sum(axis=-1, keepdims=True)) * (highest > 0)
    np.put_along_axis(units, best, np.take_along_axis(units, best, -1) + remainder, -1)
    return units


class Records:
    """`importance` is (sets, n), and `spectral` is (sets, SPECTRAL_SLOTS, n, n).

    The trees of given senses come with `leaf_weights`. They are stored as they are, as the default.
    """

    def __init__(
        self,
        entries: Ints,
        importance: Floats,
        trees: Trees,
        spectral: Floats,
        settings: ClusterSettings,
        leaf_weights: Floats | None = None,
    ) -> None:
        self._entries = entries
        ancestors, chosen = trees.kept_levels(settings.tree_levels)
        sets, self._levels, leaves = ancestors.shape
        width = max(leaves, int(np.count_nonzero(spectral.any(axis=(0, 1, 2)))))
        leaf_units = to_units(trees.leaves) if leaf_weights is None else trees.leaves

        # Memberships are stored for these slots; the tree's other levels are their sums.
        self._stored = np.array([0, *(self._levels + slot for slot in SPECTRAL_SLOTS)])
        self._units = np.zeros((sets, len(self._stored), spectral.shape[2], width), np.float32)
        self._units[:, 0, :, :leaves] = sum_columns(leaf_units, ancestors[:, 0])
        self._units[:, 1:, :, : spectral.shape[3]] = to_units(spectral[..., :width])

        # The spare last column takes the writes of the padding.
        self._parents = np.full((sets, self._levels + len(SPECTRAL_SLOTS), width + 1), UNKNOWN)
        below_top = self._parents[:, : self._levels - 1]
        np.put_along_axis(below_top, ancestors[:, :-1], ancestors[:, 1:], 2)

        if leaf_weights is not None:
            leaf_weights = sum_columns(leaf_weights[:, None], ancestors[:, 0])[:, 0]
        self._weights = self._weigh(importance, leaf_weights)
        self._order = np.argsort(-self._weights, axis=2, kind="stable")
        self._cluster_numbers = self._order.argsort(axis=2)
        self._sizes = np.count_nonzero(self._weights, axis=2)
        self._slot_numbers = np.cumsum(self._sizes > 0, axis=1) - 1

        each = np.arange(sets)
        default = np.zeros_like(self._units[:, 0])
        if settings.plan.method == "hgfc" or leaf_weights is not None:
            self._default_slot = chosen
            default[:, :, :leaves] = sum_columns(leaf_units, ancestors[each, chosen])
        else:
            self._default_slot = np.full(sets, self._levels + CHOSEN)
            default[:] = self._units[:, 1 + CHOSEN]
        # (sets, n, senses): the default clustering's units, with the senses as they are numbered.
        self.default = np.take_along_axis(default, self._order[each, self._default_slot, None], 2)

    def clusterings(self) -> Clusterings:
        owner, slot = np.nonzero(self._sizes)
        return Clusterings(
            self._entries[owner],
            self._slot_numbers[owner, slot],
            np.where(slot < self._levels, METHODS.index("hgfc"), METHODS.index("spectral")),
            self._sizes[owner, slot],
            slot == self._default_slot[owner],
        )

    def clusters(self) -> Clusters:
        owner, slot, number = np.nonzero(np.arange(self._order.shape[2]) < self._sizes[:, :, None])
        cluster = self._order[owner, slot, number]
        parent = self._parents[owner, slot, cluster]
        parent_number = self._cluster_numbers[owner, np.minimum(slot + 1, self._levels), parent]
        return Clusters(
            self._entries[owner],
            self._slot_numbers[owner, slot],
            number,
            np.where(parent == UNKNOWN, UNKNOWN, parent_number),
            self._weights[owner, slot, cluster].astype(np.float32),
        )

    def memberships(self, ranks: Ints) -> Memberships:
        """`ranks`, (sets, n), are the clustered paraphrases' ranks in their entries."""
        order = self._order[:, self._stored, :, None]
        units = np.take_along_axis(self._units.transpose(0, 1, 3, 2), order, 2)
        owner, stored, number, word = np.nonzero(units)
        columns = (
            self._entries[owner],
            self._slot_numbers[owner, self._stored[stored]],
            number,
            ranks[owner, word],
            units[owner, stored, number, word].astype(np.int16),
        )
        order = np.lexsort(columns[3::-1])
        return Memberships._make(column[order] for column in columns)

    def _weigh(self, importance: Floats, leaf_weights: Floats | None) -> Floats:
        """(sets, slots, clusters): each cluster's share of its set's importance."""
        # Whole numbers add up the same in any order, which keeps ties between senses stable.
        steps = np.ceil(importance / importance.max(axis=1, keepdims=True) * _IMPORTANCE_STEPS)
        steps = steps.astype(np.float64)
        weights = np.zeros(self._parents[:, :, :-1].shape)
        weights[:, self._stored] = (steps[:, None, None] @ self._units)[:, :, 0]
        if leaf_weights is not None:
            weights[:, 0, : leaf_weights.shape[1]] = leaf_weights
        for level in range(self._levels - 1):
            owner, child = np.nonzero(self._parents[:, level] != UNKNOWN)
            parents = owner, self._parents[owner, level, child]
            np.add.at(weights[:, level + 1], parents, weights[owner, level, child])
        shares: Floats = weights / np.maximum(weights.sum(axis=2, keepdims=True), 1)
        return shares
