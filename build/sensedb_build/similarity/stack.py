"""Sets of paraphrases, gathered by size so that arrays can treat many at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sensedb_build.tables import Ints

MAX_WORDS = 8192
MAX_PAIRS = 1 << 17


class Stack(NamedTuple):
    """Equal-sized sets of term ids. No set's result depends on the others in its stack."""

    targets: Ints  # (sets,)
    pos: Ints  # (sets,)
    members: Ints  # (sets, n)

    @property
    def words(self) -> Ints:
        """(sets, 1 + n): each target, then its members."""
        return np.column_stack([self.targets, self.members]).astype(np.int32)


def equal_sizes(sizes: Ints) -> Iterator[tuple[int, Ints]]:
    """Each size but 0 with the indices that have it, in pieces small enough to stay in cache."""
    for size in np.unique(sizes[sizes > 0]).tolist():
        indices = np.flatnonzero(sizes == size)
        step = max(1, min(MAX_WORDS // (size + 1), MAX_PAIRS // size**2))
        for start in range(0, len(indices), step):
            yield size, indices[start : start + step]
