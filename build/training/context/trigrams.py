"""Text sampled from CMU Sphinx's trigram model, a stand-in for the large corpus behind it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedb_build.tables import Ints

_MAGIC = b"Trie Language Model"
_LEVELS = 1 << 16  # Probabilities are stored as 16-bit indices into a table.
_LOG_BASE = 1.0001
_STREAMS = 50_000


class TrigramModel(NamedTuple):
    """The listed n-grams. What a history's row leaves short of 1 goes to a shorter history."""

    words: list[str]
    unigrams: csr_array  # (1, words)
    bigrams: csr_array  # (words, words)
    histories: Ints  # sorted; first * len(words) + second
    trigrams: csr_array  # (histories, words)


def read_trigrams(path: Path) -> TrigramModel:
    """Read `en-us.lm.bin`: a bit-packed trie that runs from an n-gram's last word to its first."""
    data = np.fromfile(path, dtype=np.uint8)
    at = len(_MAGIC) + 1
    size, pair_count, triple_count = map(int, np.frombuffer(data, "<u4", 3, at))
    at += 16
    tables = _LOG_BASE ** np.frombuffer(data, "<f4", 3 * _LEVELS, at).astype(float)
    at += 12 * _LEVELS
    singles = np.frombuffer(data, "<f4,<f4,<u4", size + 1, at)
    at += singles.nbytes

    word_bits, next_bits = size.bit_length(), triple_count.bit_length()
    pair_bits, triple_bits = word_bits + 32 + next_bits, word_bits + 16
    pair_starts = singles["f2"].astype(np.int64)
    offsets = 8 * at + pair_bits * np.arange(pair_starts[-1] + 1)
    last = np.repeat(np.arange(size), np.diff(pair_starts))
    middle = _bits(data, offsets[:-1], word_bits)
    pair_probability = tables[_bits(data, offsets[:-1] + word_bits + 16, 16)]
    triple_starts = _bits(data, offsets + word_bits + 32, next_bits)
    at += ((pair_count + 1) * pair_bits + 7) // 8 + 8

    offsets = 8 * at + triple_bits * np.arange(triple_starts[-1])
    pair = np.repeat(np.arange(len(last)), np.diff(triple_starts))
    first = _bits(data, offsets, word_bits)
    triple_probability = tables[2 * _LEVELS + _bits(data, offsets + word_bits, 16)]
    at += ((triple_count + 1) * triple_bits + 7) // 8 + 8

    histories, history = np.unique(first * size + middle[pair], return_inverse=True)
    return TrigramModel(
        words=data[at + 4 :].tobytes().decode().split("\0")[:size],
        unigrams=csr_array(_LOG_BASE ** singles["f0"][None, :size].astype(float)),
        bigrams=csr_array((pair_probability, (middle, last)), shape=(size, size)),
        histories=histories,
        trigrams=csr_array((triple_probability, (history, last[pair])), (len(histories), size)),
    )


def sample_text(model: TrigramModel, length: int, random: np.random.Generator) -> Ints:
    """About `length` word ids: sentences, each closed by the id of `</s>`."""
    start, end = model.words.index("<s>"), model.words.index("</s>")
    unigrams, bigrams, trigrams = map(_Rows, (model.unigrams, model.bigrams, model.trigrams))
    first, second = np.full(_STREAMS, end), np.full(_STREAMS, start)
    steps = []
    for _ in range(length // _STREAMS):
        keys = first * len(model.words) + second
        history = np.minimum(np.searchsorted(model.histories, keys), len(model.histories) - 1)
        word = np.where(model.histories[history] == keys, trigrams.draw(history, random), -1)
        for shorter, rows in ((bigrams, second), (unigrams, np.zeros_like(second))):
            missing = word < 0
            word[missing] = shorter.draw(rows[missing], random)
        word[word < 0] = end
        steps.append(word.astype(np.int32))
        first, second = np.where(word == end, end, second), np.where(word == end, start, word)
    return np.stack(steps, axis=1).ravel()


class _Rows:
    """Draws a column from each given row of probabilities, or -1 with the row's missing mass."""

    def __init__(self, matrix: csr_array) -> None:
        self._matrix = matrix
        self._total = np.concatenate([[0], np.cumsum(matrix.data)])

    def draw(self, rows: Ints, random: np.random.Generator) -> Ints:
        starts, columns = self._matrix.indptr, self._matrix.indices
        point = self._total[starts[rows]] + random.random(len(rows))
        cell = np.searchsorted(self._total, point, side="right") - 1
        found = columns[np.minimum(cell, len(columns) - 1)].astype(np.int64)
        return np.where(cell < starts[rows + 1], found, -1)


def _bits(data: NDArray[np.uint8], offsets: Ints, width: int) -> Ints:
    """The little-endian integers of `width` bits (25 at most) at the given bit offsets."""
    words = data[(offsets >> 3)[:, None] + np.arange(4)].view("<u4")[:, 0]
    return (words.astype(np.int64) >> (offsets & 7)) & ((1 << width) - 1)
