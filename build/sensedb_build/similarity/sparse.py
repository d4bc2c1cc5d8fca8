"""All-pairs comparisons of a few rows of a sparse matrix, for a stack of equal-sized sets.

`members` is (sets, n) row numbers, where -1 stands for an empty row; results are (sets, n, n).
The cost follows the cells of those rows, whatever the size of the matrix.
"""

import math

import numpy as np
from scipy.sparse import csr_array

from sensedb_build.run.jit import jit
from sensedb_build.tables import Floats, Ints


def sparse_gram(matrix: csr_array, members: Ints) -> Floats:
    """Dot products."""
    return _compare(matrix, members, as_distributions=False)


def sparse_cosine(matrix: csr_array, members: Ints) -> Floats:
    """Cosines; 0 for an empty row."""
    gram = sparse_gram(matrix, members)
    lengths = np.sqrt(np.maximum(gram.diagonal(axis1=1, axis2=2), 1e-18))
    cosines: Floats = gram / (lengths[:, :, None] * lengths[:, None, :])
    return cosines


def jensen_shannon_similarity(matrix: csr_array, members: Ints) -> Floats:
    """1 - the Jensen-Shannon divergence, in bits, of rows of positive cells that sum to 1."""
    return _compare(matrix, members, as_distributions=True)


def _compare(matrix: csr_array, members: Ints, *, as_distributions: bool) -> Floats:
    rows = np.ascontiguousarray(members, dtype=np.int32)
    return _sum_shared(matrix.indptr, matrix.indices, matrix.data, rows, as_distributions)


@jit
def _sum_shared(
    starts: Ints, columns: Ints, values: Floats, members: Ints, as_distributions: bool
) -> Floats:
    """Sum a term over the columns that two rows share. A hash table chains a column's cells."""
    sets, n = members.shape
    sums = np.zeros((sets, n, n), np.float32)
    for s in range(sets):
        cells = 0
        for row in members[s]:
            if row >= 0:
                cells += starts[row + 1] - starts[row]
        slots = 16
        while slots < 2 * cells:
            slots *= 2
        last = np.full(slots, -1, np.int32)
        earlier, owner = np.empty(cells, np.int32), np.empty(cells, np.int32)
        column, value = np.empty(cells, np.int32), np.empty(cells, np.float32)

        cell = 0
        for i in range(n):
            if members[s, i] < 0:
                continue
            for at in range(starts[members[s, i]], starts[members[s, i] + 1]):
                p = values[at]
                slot = (columns[at] * 2654435761 >> 7) & (slots - 1)
                while last[slot] >= 0 and column[last[slot]] != columns[at]:
                    slot = (slot + 1) & (slots - 1)
                earlier[cell], owner[cell], column[cell], value[cell] = (
                    last[slot],
                    i,
                    columns[at],
                    p,
                )
                last[slot] = other = cell
                while other >= 0:
                    q = value[other]
                    if as_distributions:
                        term = (p * math.log2(1 + q / p) + q * math.log2(1 + p / q)) / 2
                    else:
                        term = p * q
                    sums[s, i, owner[other]] += term
                    other = earlier[other]
                cell += 1
            for j in range(i):
                sums[s, j, i] = sums[s, i, j]
    return sums
