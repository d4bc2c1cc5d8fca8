"""fastText's own model files, which also give vectors for words that they never saw.

gensim would load all of a model's gigabytes. Here its matrix streams past, and only gensim's
hashing of character n-grams is used.
"""

import struct
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csc_array

from sensedb.errors import InputError
from sensedb_build.tables import Floats

FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")

_BLOCK_VALUES = 1 << 24
_MAX_WORD_BYTES = 1 << 16


def fasttext_entries(
    file: BufferedReader, path: Path, wanted: set[str]
) -> Iterator[tuple[str, Floats]]:
    """The vector of each single word in `wanted`: the mean of its own row and its n-grams'."""
    words = sorted(term for term in wanted if " " not in term)
    try:
        return zip(words, _read_model(file, path, words), strict=True)
    except (struct.error, ValueError, OverflowError) as error:
        raise InputError(f"{path}: the fastText model is cut short or damaged") from error


def _read_model(file: BufferedReader, path: Path, words: list[str]) -> Floats:
    from gensim.models.fasttext import ft_ngram_hashes  # Slow to import.

    dimensions, buckets, shortest, longest = _unpack(file, "<8xi28x3i12x")
    entries, known, labels, pruned = _unpack(file, "<3i8xq")
    if labels or pruned > 0:
        raise InputError(f"{path}: expected word vectors, but this is a fastText classifier")
    own_rows: dict[bytes, list[int]] = {word.encode(): [] for word in words}
    for row in range(entries):
        own_rows.get(_read_word(file), []).append(row)
    quantised, height, width = _unpack(file, "<?2q")
    if quantised or (height, width) != (known + buckets, dimensions) or not 0 < width < 1 << 16:
        raise ValueError

    rows = [
        [
            known + code
            for code in (ft_ngram_hashes(word, shortest, longest, buckets) if buckets else ())
        ]
        + own_rows[word.encode()]
        for word in words
    ]
    counts = np.array([len(word_rows) for word_rows in rows])
    owners = np.repeat(np.arange(len(words)), counts)
    shares = (1 / counts[owners]).astype(np.float32)
    used, columns = np.unique([row for word_rows in rows for row in word_rows], return_inverse=True)
    weights = csc_array((shares, (owners, columns)), shape=(len(words), len(used)))

    vectors = np.zeros((len(words), width), dtype=np.float32)
    step = _BLOCK_VALUES // width
    for start in range(0, height, step):
        size = min(step, height - start)
        block = np.frombuffer(file.read(4 * size * width), "<f4").reshape(size, width)
        first, last = np.searchsorted(used, [start, start + size])
        if first < last:
            vectors += weights[:, first:last] @ block[used[first:last] - start]
    return vectors


def _unpack(file: BufferedReader, layout: str) -> tuple[Any, ...]:
    return struct.unpack(layout, file.read(struct.calcsize(layout)))


def _read_word(file: BufferedReader) -> bytes:
    """One entry of the dictionary: a word, a zero byte, its count and its type."""
    word = bytearray()
    while (byte := file.read(1)) != b"\0":
        if not byte or len(word) > _MAX_WORD_BYTES:
            raise ValueError
        word += byte
    file.read(9)
    return bytes(word)
