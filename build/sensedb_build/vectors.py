"""Term vectors that are composed on demand.

A large table has millions of phrases over a few thousand words, too many to hold a vector each.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedb_build.jit import jit

Floats = NDArray[np.float32]
Ints = NDArray[np.signedinteger[Any]]


@dataclass(frozen=True)
class ComposedVectors:
    """Reads like a (terms, d) array of unit rows, each the sum of some rows of `table`."""

    table: Floats  # (keys, d)
    parts: csr_array  # (terms, keys), the weight of each key in a term

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.table.shape[1]

    def __len__(self) -> int:
        return int(self.parts.shape[0])

    def __getitem__(self, terms: Ints | slice) -> Floats:
        """The vectors (..., d) of term ids (...). A term without parts gets zeros."""
        ids = np.arange(*terms.indices(len(self))) if isinstance(terms, slice) else terms
        flat = np.ravel(ids)
        # Indexing here, not in the kernel, checks the ids.
        first, last = self.parts.indptr[:-1][flat], self.parts.indptr[1:][flat]
        vectors = np.zeros((len(flat), self.shape[1]), dtype=np.float32)
        _add_parts(self.table, self.parts.indices, self.parts.data, first, last, vectors)
        return vectors.reshape(*np.shape(ids), self.shape[1])


Vectors = Floats | ComposedVectors


@jit
def _add_parts(
    table: Floats, keys: Ints, weights: Floats, first: Ints, last: Ints, vectors: Floats
) -> None:
    for row in range(len(vectors)):
        vector = vectors[row]
        for part in range(first[row], last[row]):
            addend, weight = table[keys[part]], weights[part]
            for column in range(len(vector)):
                vector[column] += weight * addend[column]
        squares = np.float32(0)
        for column in range(len(vector)):
            squares += vector[column] * vector[column]
        if squares > 0:
            scale = np.float32(1) / np.sqrt(squares)
            for column in range(len(vector)):
                vector[column] *= scale
