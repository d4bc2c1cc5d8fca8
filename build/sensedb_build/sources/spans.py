"""Turning pieces of a block of bytes into numbers, without a Python string for each piece.

A file spells the same few words millions of times. Looking each up in a dict would cost more
than unpacking the file does.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from sensedb_build.run.jit import jit
from sensedb_build.tables import Ints

Hashes = NDArray[np.uint64]

_UNSET = np.iinfo(np.int32).min
_MULTIPLIERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
_ONE, _SHIFT = np.uint64(1), np.uint64(29)


class SpanCache:
    """Calls `number_of` once for each distinct text, which it knows by a 128-bit hash."""

    def __init__(self, number_of: Callable[[str], int]) -> None:
        self._number_of = number_of
        self._keys = np.zeros((1, 2), dtype=np.uint64)
        self._numbers = np.full(1, _UNSET, dtype=np.int32)
        self._used = 0

    def __call__(self, block: bytes, spans: Ints) -> Ints:
        """The number of each `block[start:end]`, for spans (n, 2)."""
        self._reserve(self._used + len(spans))
        hashes = np.empty((len(spans), 2), dtype=np.uint64)
        _hash(np.frombuffer(block, dtype=np.uint8), np.ascontiguousarray(spans), hashes)
        slots = self._slots(hashes)
        new = np.flatnonzero(self._numbers[slots] == _UNSET)
        self._numbers[slots[new]] = [
            self._number_of(block[start:end].decode(errors="surrogateescape"))
            for start, end in spans[new].tolist()
        ]
        self._used += len(new)
        return self._numbers[slots]

    def _slots(self, hashes: Hashes) -> Ints:
        slots = np.empty(len(hashes), dtype=np.int64)
        _find_or_claim(self._keys, hashes, slots)
        return slots

    def _reserve(self, count: int) -> None:
        """Keep the table's size a power of two, and the table at most half full."""
        if 2 * count > len(self._keys):
            used = self._numbers != _UNSET
            keys, numbers = self._keys[used], self._numbers[used]
            size = 2 << count.bit_length()
            self._keys = np.zeros((size, 2), dtype=np.uint64)
            self._numbers = np.full(size, _UNSET, dtype=np.int32)
            self._numbers[self._slots(keys)] = numbers


@jit
def _hash(data: NDArray[np.uint8], spans: Ints, hashes: Hashes) -> None:
    for row in range(len(spans)):
        one, other = _MULTIPLIERS
        for at in range(spans[row, 0], spans[row, 1]):
            one = (one ^ (one >> _SHIFT) ^ data[at]) * _MULTIPLIERS[0]
            other = (other ^ (other >> _SHIFT) ^ data[at]) * _MULTIPLIERS[1]
        hashes[row, 0], hashes[row, 1] = one | _ONE, other  # Zero marks a free slot.


@jit
def _find_or_claim(keys: Hashes, hashes: Hashes, slots: Ints) -> None:
    mask = len(keys) - 1
    for row in range(len(hashes)):
        one, other = hashes[row, 0], hashes[row, 1]
        slot = np.int64(other >> _SHIFT) & mask
        while keys[slot, 0] and (keys[slot, 0] != one or keys[slot, 1] != other):
            slot = (slot + 1) & mask
        keys[slot, 0], keys[slot, 1] = one, other
        slots[row] = slot
