"""A run's clusterings as trees: HGFC's levels make one, and each spectral clustering its own."""

from typing import Any

import numpy as np

from sensedb.ids import id_suffix
from sensedb.labels import METHODS
from sensedb.units import SHARE_UNITS, WEIGHT_UNITS
from sensedb_build.store.columns import NULL
from sensedb_build.tables import Ints, Senses, bounds_of


class Forest:
    """Flat indices into the tables of a `Senses`, with weights in the file's whole units.

    Clusterings and clusters are known by their rows in those tables, and trees by their order.
    """

    def __init__(self, senses: Senses) -> None:
        clusterings, clusters, memberships = senses.clusterings, senses.clusters, senses.memberships
        self.senses = senses
        self.is_spectral = clusterings.method == METHODS.index("spectral")
        is_base = self.is_spectral | (clusterings.number == 0)
        self.bases = np.flatnonzero(is_base)  # each tree's finest clustering
        self.tree = np.cumsum(is_base) - 1  # of each clustering
        self.depth = np.arange(len(is_base)) - self.bases[self.tree]
        self.first_cluster = bounds_of(clusterings.k)
        self.owner = np.repeat(np.arange(len(is_base)), clusterings.k)  # of each cluster
        self.has_parent = ~np.append(is_base, True)[1:][self.owner]
        self.parent = self.first_cluster[self.owner + 1] + clusters.parent  # where it has one
        # Each clustering has a run of `ancestors`: the cluster that holds each leaf of its tree.
        self.first_ancestor = bounds_of(clusterings.k[self.bases][self.tree])
        self.ancestors, self.weight = self._climb()
        # Rounding can turn a tie between weights, so the clusters are numbered anew.
        order = np.lexsort((-self.weight, self.owner))
        self.number = np.empty(len(order), np.int64)
        self.number[order] = clusters.number
        self.base = np.searchsorted(clusterings.entry, memberships.entry) + memberships.clustering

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
            rising = self.has_parent[reached]
            reached, numbers, units = self.parent[reached[rising]], numbers[rising], units[rising]
        return ancestors, weight

    @property
    def levels(self) -> Any:
        """Each clustering's level, or NaN for a spectral one."""
        return np.where(self.is_spectral, np.nan, self.depth)

    def ids(self, prefixes: Any) -> tuple[Any, Any]:
        """The ids of the clusters and of their parents, given the prefix of each entry's ids."""
        clusterings, clusters = self.senses.clusterings, self.senses.clusters
        # Few suffixes recur in many ids, so each is written once.
        levels = np.where(self.is_spectral, -1, self.depth)
        kinds = np.column_stack([levels, clusterings.k, clusterings.is_default])[self.owner]
        shape = [len(self.owner) + 2] * 2 + [2, len(self.owner) + 1]
        codes = np.ravel_multi_index((kinds[:, 0] + 1, *kinds.T[1:], self.number), shape)
        _, firsts, which = np.unique(codes, return_index=True, return_inverse=True)
        suffixes = [
            id_suffix(None if level < 0 else level, k, number, is_default=is_default)
            for (level, k, is_default), number in zip(
                kinds[firsts].tolist(), self.number[firsts].tolist(), strict=True
            )
        ]
        ids = (
            prefixes[clusters.entry - self.senses.entries.start] + np.array(suffixes, object)[which]
        )
        parents = np.full(len(ids), NULL, object)
        parents[self.has_parent] = ids[self.parent[self.has_parent]]
        return ids, parents

    def leaves(self) -> tuple[Ints, Ints, list[Any]]:
        """Each cluster's first and last leaf, and the columns of `leaf_members`.

        An entry's leaves are numbered so that those of a cluster are consecutive.
        """
        clusterings, clusters = self.senses.clusterings, self.senses.clusters
        memberships = self.senses.memberships
        # A lone spectral cluster with all the tree's words needs no leaf of its own.
        words = np.bincount(self.base, memberships.units, len(self.tree))
        finest = np.searchsorted(clusterings.entry, clusterings.entry)
        is_root = self.is_spectral & (clusterings.k == 1) & (words == words[finest])
        sizes = np.bincount(self.ancestors, minlength=len(self.owner)) * ~is_root[self.owner]

        # A cluster starts where its parent does, plus the leaves of its earlier siblings.
        family = np.where(self.has_parent, self.parent, -1 - clusters.entry)
        order = np.argsort(family, kind="stable")
        before = bounds_of(sizes[order])[:-1]
        offsets = np.empty_like(sizes)
        offsets[order] = before - before[np.searchsorted(family[order], family[order])]
        first = offsets.copy()
        for depth in reversed(range(self.depth.max(initial=0))):
            below = np.flatnonzero(self.has_parent & (self.depth[self.owner] == depth))
            first[below] += first[self.parent[below]]
        last = first + sizes - 1
        shares_root = is_root[self.owner]
        first[shares_root], last[shares_root] = 0, clusterings.k[finest[is_root]] - 1

        kept = np.flatnonzero(~is_root[self.base])
        leaf = first[self.first_cluster[self.base[kept]] + memberships.cluster[kept]]
        entry, rank = memberships.entry[kept], memberships.rank[kept]
        columns = entry, leaf, rank, memberships.units[kept] / SHARE_UNITS
        order = np.lexsort((rank, leaf, entry))
        return first, last, [column[order] for column in columns]
