"""How alike two texts are spelled, spaces and punctuation aside."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sensedb_build.run.jit import jit
from sensedb_build.tables import Bools, Floats, Ints

_MAX_LETTERS = 63  # One machine word holds a bit for each.
_IS_LETTER = np.array([byte > 127 or chr(byte).isalnum() for byte in range(256)])


class Spelling:
    def __init__(self, texts: Sequence[str]) -> None:
        data = np.frombuffer("\n".join([*texts, ""]).encode(), np.uint8)
        data = data[_IS_LETTER[data] | (data == ord("\n"))]
        self._letters = data
        self._ends = np.flatnonzero(data == ord("\n"))
        self.lengths = np.diff(self._ends, prepend=-1) - 1

    def __call__(self, left: Ints, right: Ints) -> tuple[Floats, Floats]:
        """Features of each pair, (pairs, 5), and of its two sides, (pairs, 2, 4)."""
        mutual = np.empty((len(left), 5), np.float32)
        sides = np.empty((len(left), 2, 4), np.float32)
        masks = np.zeros(256, np.int64)
        _compare(self._letters, self._ends, self.lengths, left, right, masks, mutual, sides)
        return mutual, sides

    def ends_with(self, endings: Sequence[str]) -> Bools:
        """(texts, endings)"""
        last = self.last_letters(max(map(len, endings)))
        return np.column_stack(
            [(last[:, : len(end)] == list(end.encode()[::-1])).all(axis=1) for end in endings]
        )

    def last_letters(self, count: int) -> NDArray[np.uint8]:
        """(texts, count) last letters, the very last first; 0 before a text's start."""
        back = np.arange(1, count + 1)
        letters = self._letters[np.maximum(self._ends[:, None] - back, 0)]
        return np.where(back <= self.lengths[:, None], letters, np.uint8(0))


@jit
def _compare(
    letters: NDArray[np.uint8],
    ends: Ints,
    lengths: Ints,
    left: Ints,
    right: Ints,
    masks: Ints,
    mutual: Floats,
    sides: Floats,
) -> None:
    for pair in range(len(left)):
        end_a, end_b = ends[left[pair]], ends[right[pair]]
        length_a = min(lengths[left[pair]], _MAX_LETTERS)
        length_b = min(lengths[right[pair]], _MAX_LETTERS)
        a, b, shorter = end_a - length_a, end_b - length_b, min(length_a, length_b)
        prefix = suffix = common = 0
        while prefix < shorter and letters[a + prefix] == letters[b + prefix]:
            prefix += 1
        while suffix < shorter and letters[end_a - 1 - suffix] == letters[end_b - 1 - suffix]:
            suffix += 1

        # The longest common subsequence, by bit vectors (Hyyrö 2004).
        for place in range(length_a):
            masks[letters[a + place]] |= 1 << place
        unmatched = -1
        for place in range(length_b):
            matches = unmatched & masks[letters[b + place]]
            unmatched = (unmatched + matches) | (unmatched - matches)
        for place in range(length_a):
            masks[letters[a + place]] = 0
            common += 1 - ((unmatched >> place) & 1)

        edits = length_a + length_b - 2 * common
        mutual[pair, 0] = min(prefix, 8) / 4
        mutual[pair, 1] = min(suffix, 8) / 4
        mutual[pair, 2] = 2 / (1 + edits)
        mutual[pair, 3] = 2 * common / (length_a + length_b + 0.1)
        mutual[pair, 4] = edits == 0
        for side in range(2):
            length = (length_b if side else length_a) + 0.1
            sides[pair, side, 0] = common / length
            sides[pair, side, 1] = prefix / length
            sides[pair, side, 2] = suffix / length
            sides[pair, side, 3] = common + 1 > length
