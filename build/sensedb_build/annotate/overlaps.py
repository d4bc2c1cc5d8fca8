"""Many sparse dot products between two texts, in one pass over their rows."""

import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from sensedb_build.run.jit import jit
from sensedb_build.tables import UNKNOWN, Bools, Floats, Ints

# By name. A feature of the pair has the shape (pairs,), and one of each of its sides (2, pairs).
Features = dict[str, NDArray[Any]]

_MOST_OVERLAP = 2  # More than this says no more.


class View(NamedTuple):
    """For texts a and b, the product `left[a] · right[b]`."""

    left: csr_array
    right: csr_array
    pos: Ints | None = None  # by column; those of another part of speech than the pair's count 0
    directed: bool = False  # whether b and a give something else than a and b


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    data = matrix.data / np.repeat(lengths, np.diff(matrix.indptr))
    return csr_array((data, matrix.indices, matrix.indptr), matrix.shape)


def without_faint(matrix: csr_array, least: float) -> csr_array:
    """Drop the cells below `least`, in place."""
    matrix.data[matrix.data < least] = 0
    matrix.eliminate_zeros()
    return matrix


class Overlaps:
    """The views' columns side by side, less those in which no two texts can meet."""

    def __init__(self, named: Mapping[str, View]) -> None:
        views: list[tuple[csr_array, csr_array, Ints | None]] = []
        self._places: dict[str, int | slice] = {}
        for name, (left, right, pos, directed) in named.items():
            self._places[name] = slice(len(views), len(views) + 2) if directed else len(views)
            views += [(left, right, pos), (right, left, pos)][: 1 + directed]
        lefts, rights, tags = [], [], []
        for left, right, pos in views:
            shared = np.flatnonzero(_occupied(left) & _occupied(right))
            lefts.append(left[:, shared])
            rights.append(lefts[-1] if right is left else right[:, shared])
            tags.append(np.full(len(shared), UNKNOWN) if pos is None else pos[shared])
        self._count = len(views)
        self._scratch = threading.local()
        self._left, self._right = _arrays(lefts), _arrays(rights)
        self._pos = np.concatenate(tags).astype(np.int8)
        self._view = np.repeat(np.arange(len(views), dtype=np.int8), [len(tag) for tag in tags])

    def __call__(self, pairs: Ints, pos: Ints) -> dict[str, Floats]:
        """Each view's products for the (2, pairs) texts; a directed view's both ways round.

        Fastest when pairs with the same first text are together.
        """
        left, right = pairs
        found = np.zeros((len(left), self._count), np.float32)
        if (row := getattr(self._scratch, "row", None)) is None:
            row = self._scratch.row = np.zeros(len(self._view), np.float32)
        _multiply(*self._left, *self._right, self._view, self._pos, left, right, pos, row, found)
        by_view = np.ascontiguousarray(found.T)
        return {name: by_view[place] for name, place in self._places.items()}


def compressed(overlaps: Mapping[str, Floats]) -> Features:
    """The square root of each product, which lets a faint overlap show."""
    return {name: np.sqrt(product.clip(0, _MOST_OVERLAP)) for name, product in overlaps.items()}


def _occupied(matrix: csr_array) -> Bools:
    return np.bincount(matrix.indices, minlength=matrix.shape[1]) > 0


def _arrays(blocks: list[csr_array]) -> tuple[Ints, Ints, Floats]:
    matrix = hstack(blocks, format="csr", dtype=np.float32)
    matrix.sort_indices()
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data


@jit
def _multiply(
    left_starts: Ints,
    left_columns: Ints,
    left_values: Floats,
    right_starts: Ints,
    right_columns: Ints,
    right_values: Floats,
    column_view: Ints,
    column_pos: Ints,
    left: Ints,
    right: Ints,
    pos: Ints,
    row: Floats,
    found: Floats,
) -> None:
    """Spread each left row out in `row`, so that a pair costs one look for each right cell."""
    for pair in range(len(left)):
        a, b = left[pair], right[pair]
        if a == UNKNOWN:
            continue
        if pair == 0 or left[pair - 1] != a:
            for cell in range(left_starts[a], left_starts[a + 1]):
                row[left_columns[cell]] = left_values[cell]
        for cell in range(right_starts[b], right_starts[b + 1] if b != UNKNOWN else 0):
            column = np.uint32(right_columns[np.uint64(cell)])
            if row[column] != 0:
                tag = column_pos[column]
                if tag == pos[pair] or tag == UNKNOWN or pos[pair] == UNKNOWN:
                    found[pair, column_view[column]] += row[column] * right_values[cell]
        if pair == len(left) - 1 or left[pair + 1] != a:
            for cell in range(left_starts[a], left_starts[a + 1]):
                row[left_columns[cell]] = 0
