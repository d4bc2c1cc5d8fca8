"""The HGFC trees of a stack of sets, padded to one shape."""

from typing import NamedTuple

import numpy as np

from sensedb_build.tables import UNKNOWN, Floats, Ints


class Trees(NamedTuple):
    """Level 0 is the finest. A set's last level is its root."""

    leaves: Floats  # (sets, n, clusters) p(leaf | word)
    parents: Ints  # (sets, levels, clusters) in the next level; UNKNOWN for the root and padding
    sizes: Ints  # (sets, levels) clusters at each level; 0 above the root
    chosen: Ints  # (sets,) a level

    @classmethod
    def empty(cls, sets: int, n: int, width: int) -> "Trees":
        return cls(
            np.zeros((sets, n, width), np.float32),
            np.full((sets, width, width), UNKNOWN, np.int32),
            np.zeros((sets, width), np.int32),
            np.zeros(sets, np.int32),
        )

    def ancestors(self) -> Ints:
        """(sets, levels, leaves): each leaf's cluster at each level, or UNKNOWN."""
        leaves = np.arange(self.parents.shape[2])
        ancestors = [np.where(leaves < self.sizes[:, :1], leaves, UNKNOWN)]
        for level in range(np.count_nonzero(self.sizes.any(axis=0)) - 1):
            parents = np.take_along_axis(self.parents[:, level], ancestors[-1], 1)
            ancestors.append(np.where(ancestors[-1] == UNKNOWN, UNKNOWN, parents))
        return np.stack(ancestors, axis=1)

    def kept_levels(self, limit: int | None) -> tuple[Ints, Ints]:
        """`ancestors` at the root and the levels nearest the chosen one, and that one's place."""
        ancestors = self.ancestors()
        levels = np.arange(ancestors.shape[1])
        root = np.count_nonzero(self.sizes, axis=1)[:, None] - 1
        distance = np.where(levels > root, len(levels), np.abs(levels - self.chosen[:, None]))
        nearest = np.where(levels == root, 0, distance).argsort(axis=1, kind="stable")
        kept = np.sort(nearest[:, :limit], axis=1)
        chosen = (kept == self.chosen[:, None]).argmax(axis=1)
        return np.take_along_axis(ancestors, kept[:, :, None], 1), chosen


def sum_columns(values: Floats, groups: Ints) -> Floats:
    """Add the columns of (sets, rows, k) by their groups, (sets, k). Whole numbers stay exact."""
    is_in = groups[:, :, None] == np.arange(groups.shape[1])
    sums: Floats = values @ is_in.astype(np.float32)
    return sums
