"""A run's clusterings as trees: HGFC's levels make one, and each spectral clustering its own."""

from typing import Any

import numpy as np

from sensedb.labels import METHODS
from sensedb.packing import SHARE_UNITS, TREES_PER_ENTRY, WEIGHT_UNITS
from sensedb_build.store.columns import packed
from sensedb_build.tables import Ints, Senses, bounds_of


class Forest:
    """Flat indices into the tables of a `Senses`, with weights in the file's whole units.

    Clusterings and clusters are known by their rows in those tables, and trees by their order.
    """

    def __init__(self, senses: Senses) -> None:
        clusterings, clusters, memberships = senses.clusterings, senses.clusters, senses.memberships
        self.senses = senses
        self.spectral = clusterings.method == METHODS.index("spectral")
        is_base = self.spectral | (clusterings.number == 0)
        self.bases = np.flatnonzero(is_base)  # each tree's finest clustering
        self.tree = np.cumsum(is_base) - 1  # of each clustering
        self.depth = np.arange(len(is_base)) - self.bases[self.tree]
        self.is_top = np.append(is_base, True)[1:]
        self.first_cluster = bounds_of(clusterings.k)
        self.owner = np.repeat(np.arange(len(is_base)), clusterings.k)  # of each cluster
        self.parent = self.first_cluster[self.owner + 1] + clusters.parent  # unless at the top
        # Each clustering has a run of `ancestors`: the cluster that holds each leaf of its tree.
        self.leaf_count = clusterings.k[self.bases][self.tree]
        self.first_ancestor = bounds_of(self.leaf_count)
        self.ancestors, self.weight = self._climb()
        # Rounding can turn a tie between weights, so the clusters are numbered anew.
        order = np.lexsort((-self.weight, self.owner))
        self.number = np.empty(len(order), np.int64)
        self.number[order] = clusters.number
        base = np.searchsorted(clusterings.entry, memberships.entry) + memberships.clustering
        self.membership_tree = self.tree[base]

    def _climb(self) -> tuple[Ints, Ints]:
        """Each leaf's ancestors, and each cluster's weight."""
        leaves = np.flatnonzero(self.depth[self.owner] == 0)
        units = (self.senses.clusters.weight[leaves].astype(float) * WEIGHT_UNITS).round(2)
        units = units.astype(np.int64)
        numbers = self.senses.clusters.number[leaves]
        tree_units = np.bincount(self.tree[self.owner[leaves]], units).astype(np.int64)
        units[numbers == 0] += WEIGHT_UNITS - tree_units
        ancestors = np.empty(self.first_ancestor[-1], np.int64)
        weight = np.zeros(len(self.owner), np.int64)
        reached = leaves
        while len(reached):
            ancestors[self.first_ancestor[self.owner[reached]] + numbers] = reached
            np.add.at(weight, reached, units)
            rising = ~self.is_top[self.owner[reached]]
            reached, numbers, units = self.parent[reached[rising]], numbers[rising], units[rising]
        return ancestors, weight

    def columns(self) -> tuple[Ints, Ints, list[Any]]:
        """Each tree's entry, its number within the entry, and the rest of its row in `trees`."""
        clusterings, memberships = self.senses.clusterings, self.senses.memberships
        entry = clusterings.entry[self.bases]
        number = np.arange(len(entry)) - np.searchsorted(entry, entry)
        assert (number < TREES_PER_ENTRY).all()
        levels = np.append(self.bases, len(self.tree))
        by_rank = np.lexsort((memberships.rank, self.membership_tree))
        runs = np.searchsorted(self.membership_tree, np.arange(len(levels)))
        leaf_weights = self.weight[self.depth[self.owner] == 0]
        columns = [
            self.spectral[self.bases].astype(np.int8),
            packed(clusterings.k, levels),
            packed(self.number[self.ancestors], self.first_ancestor[levels]),
            packed(leaf_weights, bounds_of(clusterings.k[self.bases])),
            packed(memberships.rank[by_rank], runs),
            packed(memberships.cluster[by_rank], runs),
            packed(SHARE_UNITS - memberships.units[by_rank], runs),
        ]
        return entry, number, columns
