"""Lists of words and lists of lists as plain arrays, which load at once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedb_build.tables import Ints, bounds_of


def pack_lines(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def unpack_lines(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n") if len(packed) else []


def pack_lists(name: str, lists: Sequence[Sequence[int]]) -> dict[str, NDArray[Any]]:
    """Each list's size, and each number as a step from the last, which compresses better."""
    values = np.fromiter(chain.from_iterable(lists), np.int32)
    return {
        f"{name} sizes": np.fromiter(map(len, lists), np.uint8),
        f"{name} steps": np.diff(values, prepend=0).astype(np.int32),
    }


class Lists:
    """Lists of numbers, laid end to end: list `i` is `values[starts[i]:starts[i + 1]]`."""

    def __init__(self, starts: Ints, values: Ints) -> None:
        self.starts, self.values = starts.astype(np.int32), values
        self._starts, self._values = self.starts.data, values.data  # Quicker to index than arrays.

    @classmethod
    def unpack(cls, name: str, arrays: dict[str, NDArray[Any]]) -> "Lists":
        values = np.cumsum(arrays[f"{name} steps"], dtype=np.int32)
        return cls(bounds_of(arrays[f"{name} sizes"]), values)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> list[int]:
        return self.joined(index, index + 1)

    def __iter__(self) -> Iterator[list[int]]:
        return map(self.__getitem__, range(len(self)))

    def joined(self, first: int, end: int) -> list[int]:
        """A run of the lists as one."""
        return self._values[self._starts[first] : self._starts[end]].tolist()

    def matrix(self, width: int) -> csr_array:
        """(lists, width), with a 1 for each number of each list."""
        cells = np.ones(len(self.values), np.float32), self.values.copy(), self.starts.copy()
        return csr_array(cells, (len(self), width))
