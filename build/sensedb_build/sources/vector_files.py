"""Files of word vectors: word2vec (text and binary), GloVe and fastText.

Except for fastText's binary models, a file is streamed, and only the vectors that are asked for are
parsed and kept.
"""

import re
from collections.abc import Container, Iterator
from contextlib import suppress
from io import BufferedReader
from itertools import chain
from pathlib import Path

import numpy as np

from sensedb.errors import InputError
from sensedb.text import normalize
from sensedb_build.sources.cells import is_number
from sensedb_build.sources.fasttext import FASTTEXT_START, fasttext_entries
from sensedb_build.sources.lines import (
    BLOCK_BYTES,
    BYTE_ORDER_MARK,
    line_error,
    open_bytes,
    split_blocks,
)
from sensedb_build.tables import Floats

MAX_DIMENSIONS = 10_000

_HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,12})[ \t]*(?:\r?\n|\r)")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_DECIMALS = re.compile(rb"[-+.,0-9eE\s]+")
_MAX_KEY_BYTES = 10_000


def read_vectors(path: Path, wanted: set[str]) -> dict[str, Floats]:
    """The vectors that the file has for the normalised terms in `wanted`.

    A key in lower case wins over other casings, and otherwise the first, the most frequent, does.
    """
    vectors: dict[str, Floats] = {}
    settled: set[str] = set()
    with open_bytes(path) as file:
        for key, vector in _entries(file, path, wanted):
            term, lower_case = normalize(key), key == key.lower()
            if not np.isfinite(vector).all():
                raise InputError(f"{path}: the vector of {key!r} holds a value that is no number")
            if vector.any() and term not in settled and (lower_case or term not in vectors):
                vectors[term] = vector
                if lower_case:
                    settled.add(term)
    return vectors


def _entries(file: BufferedReader, path: Path, wanted: set[str]) -> Iterator[tuple[str, Floats]]:
    start = file.peek(4096).removeprefix(BYTE_ORDER_MARK)
    if FASTTEXT_START.match(start):
        return fasttext_entries(file, path, wanted)
    header = _HEADER.match(start)
    if header is None:
        return _text_entries(file, path, wanted, None)
    count, dimensions = int(header[1]), int(header[2])
    if not 0 < dimensions <= MAX_DIMENSIONS:
        raise line_error(path, 1, f"expected from 1 to {MAX_DIMENSIONS:,} dimensions")
    if _is_binary(start[header.end() :], dimensions):
        file.readline()
        return _binary_entries(file, path, wanted, count, dimensions)
    return _text_entries(file, path, wanted, count)


def _is_binary(start: bytes, dimensions: int) -> bool:
    """word2vec's two formats share a header, so the first vector tells them apart."""
    values = start.partition(b" ")[2][: 4 * dimensions].partition(b"\n")[0]
    if len(values) >= 2 * dimensions - 1 and _DECIMALS.fullmatch(values):
        return False
    return not values.isascii() or _CONTROL_BYTE.search(start) is not None


def _wanted_key(raw: bytes, wanted: Container[str]) -> str | None:
    key = raw.decode(errors="replace")  # A badly encoded key then matches no term.
    return key if normalize(key) in wanted else None


def _text_entries(
    file: BufferedReader, path: Path, wanted: set[str], count: int | None
) -> Iterator[tuple[str, Floats]]:
    lines = (
        (number, line)
        for first, block in split_blocks(file, path)
        for number, line in enumerate(block.split(b"\n"), first)
        if line and not line.isspace()
    )
    header = None if count is None else next(lines)
    first = next(lines, None)
    if first is None:
        raise InputError(f"{path}: the file holds no vectors")
    dimensions = int(header[1].split()[1]) if header else max(len(first[1].split()) - 1, 2)
    _parse_line(path, first, dimensions)
    seen, last = 0, first
    for last in chain([first], lines):
        seen += 1
        if _wanted_key(last[1].split(None, 1)[0], wanted):
            raw, vector = _parse_line(path, last, dimensions)
            if key := _wanted_key(raw, wanted):
                yield key, vector
    _parse_line(path, last, dimensions)  # A file that was cut short shows it here.
    if count is not None and seen < count:
        raise InputError(f"{path}: cut short after {seen:,} of its {count:,} vectors")


def _parse_line(path: Path, line: tuple[int, bytes], dimensions: int) -> tuple[bytes, Floats]:
    """A line's key and vector. Some of GloVe's keys hold spaces."""
    number, text = line
    fields = text.replace(b",", b".").split()
    key = text.rsplit(None, dimensions)[0].strip()
    extra = key.split()[1:]
    key_is_text = not extra or not is_number(extra[-1].decode(errors="replace"))
    if len(fields) > dimensions and key_is_text:
        with suppress(ValueError), np.errstate(over="ignore"):
            vector = np.array(list(map(float, fields[-dimensions:])), dtype=np.float32)
            if np.isfinite(vector).all():
                return key, vector
    problem = f"expected a word and its {dimensions} numbers, separated by spaces"
    raise line_error(path, number, problem)


def _binary_entries(
    file: BufferedReader, path: Path, wanted: set[str], count: int, dimensions: int
) -> Iterator[tuple[str, Floats]]:
    size = 4 * dimensions
    data, start = b"", 0
    for seen in range(count):
        if len(data) - start < _MAX_KEY_BYTES + size:
            data, start = data[start:] + file.read(BLOCK_BYTES), 0
        space = data.find(b" ", start, start + _MAX_KEY_BYTES)
        if space < 0 or space + size >= len(data):
            raise InputError(f"{path}: cut short or damaged after {seen:,} of {count:,} vectors")
        if key := _wanted_key(data[start:space], wanted):
            yield key, np.frombuffer(data, "<f4", dimensions, space + 1).copy()
        start = space + 1 + size
