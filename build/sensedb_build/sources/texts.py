"""Columns of strings, held by Arrow so that millions of cells need no Python object each.

Arrays cross to and from Arrow as buffers. Its own converters import pandas wherever that is
installed, which takes longer than reading most files.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sensedb_build.run.workers import in_threads
from sensedb_build.tables import Bools, Ints, bounds_of

Texts: TypeAlias = pa.LargeStringArray

_RUN_TEXTS = 20_000
_KEEP_BYTES = np.array([2**64 - 2 ** (64 - 8 * size) for size in range(9)], np.uint64)


def cut(data: bytes | NDArray[np.uint8], bounds: Ints) -> Texts:
    """The pieces of UTF-8 `data` between consecutive `bounds`."""
    offsets = pa.py_buffer(bounds.astype(np.int64))
    return pa.LargeStringArray.from_buffers(len(bounds) - 1, offsets, pa.py_buffer(data))


def texts_of(strings: Iterable[str]) -> Texts:
    encoded = [string.encode() for string in strings]
    return cut(b"".join(encoded), bounds_of(np.fromiter(map(len, encoded), np.int64)))


def joined(parts: Sequence[Texts]) -> Texts:
    return pa.concat_arrays(parts)


def take(texts: Texts, places: Ints) -> Texts:
    buffer = pa.py_buffer(np.ascontiguousarray(places, np.int64))
    return texts.take(pa.Array.from_buffers(pa.int64(), len(places), [None, buffer]))


def to_numpy(numbers: pa.Array) -> NDArray[Any]:
    return np.from_dlpack(numbers)


def sizes(texts: Texts) -> Ints:
    """The length of each text, in bytes."""
    return to_numpy(pc.binary_length(texts))


def matching(texts: Texts, pattern: str) -> Bools:
    """Which texts hold a match of an RE2 `pattern`."""
    return to_numpy(pc.match_substring_regex(texts, pattern).cast(pa.int8())).astype(np.bool_)


def distinct(texts: Texts) -> tuple[Texts, Ints]:
    """The distinct texts, and each text's place among them."""
    encoded = texts.dictionary_encode()
    return encoded.dictionary, to_numpy(encoded.indices)


def sorted_distinct(texts: Texts) -> tuple[Texts, Ints]:
    """The same as `distinct`, in the order of Python's `sorted`.

    Sorting by their first bytes, as numbers, cuts the texts into runs that fit a core's cache.
    """
    keys = _first_bytes(texts)
    order = np.argsort(keys)
    cuts = np.searchsorted(keys, keys[order[_RUN_TEXTS::_RUN_TEXTS]], sorter=order)
    runs = np.split(order, cuts)

    def sort(run: Ints) -> tuple[Texts, Ints]:
        found, places = distinct(take(texts, run))
        rising = to_numpy(pc.sort_indices(found))
        ranks = np.empty(len(found), np.int32)
        ranks[rising] = np.arange(len(found))
        return take(found, rising), ranks[places]

    parts, places, count = [], np.empty(len(texts), np.int32), 0
    for run, (found, ranks) in zip(runs, in_threads(sort, runs), strict=True):
        places[run] = count + ranks
        parts.append(found)
        count += len(found)
    return joined(parts), places


def _first_bytes(texts: Texts) -> NDArray[np.uint64]:
    """Each text's first eight bytes, padded with zeros, as a number that sorts as they do."""
    keys = [np.empty(0, np.uint64)]
    for first in range(0, len(texts), _RUN_TEXTS):
        heads = pc.binary_slice(texts[first : first + _RUN_TEXTS].cast(pa.large_binary()), 0, 8)
        _, starts, data = heads.buffers()
        padded = data.to_pybytes() + bytes(8)
        words = np.ndarray(len(padded) - 7, ">u8", padded, strides=1)
        keys.append(words[np.frombuffer(starts, np.int64, len(heads))] & _KEEP_BYTES[sizes(heads)])
    return np.concatenate(keys)


def mapped(texts: Texts, function: Callable[[str], float]) -> NDArray[np.float64]:
    """`function` of each text. It is called once for each distinct one."""
    values, places = distinct(texts)
    return np.array([function(text) for text in values.to_pylist()], np.float64)[places]
