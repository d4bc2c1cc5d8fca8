"""Terms as tokens. Python sees each distinct word once, however many phrases hold it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sensedb_build.resources.frequencies import listed_english_zipf
from sensedb_build.resources.grammar import GRAMMAR
from sensedb_build.resources.lexicon import FUNCTION_WORDS
from sensedb_build.tables import Floats, Ints

KINDS = ("word", "mark", "number", "negation", "function word")
WORD, MARK, NUMBER, NEGATION, FUNCTION = range(len(KINDS))

_TOKEN = re.compile(r"n't|\w+?(?=n't)|'?\w+(?:[.,]\d+)*|[^\w\s-]")
_KIND_OF = dict.fromkeys([*FUNCTION_WORDS, *GRAMMAR["auxiliaries"]], FUNCTION)
_KIND_OF |= dict.fromkeys(GRAMMAR["negations"], NEGATION)
_SPELLED_OUT: dict[str, list[str]] = GRAMMAR["spelled_out"]
# A token's weight is that of its kind, times a rarity that rises in a line between these values.
_ZIPF_RANGE, _RARITY_RANGE = (2.7, 7.1), (1.2, 0.1)
_WEIGHT_OF_KIND = np.array([1, 0.02, 1, 0.5, 0.4], np.float32)


class Tokens(NamedTuple):
    """Term `i` is the words `ids[starts[i]:starts[i + 1]]`: one or more."""

    words: list[str]
    starts: Ints
    ids: Ints


class Importance(NamedTuple):
    kind: Ints
    zipf: Floats
    weight: Floats  # how much of a phrase's meaning the word carries


def tokenize(terms: Sequence[str]) -> Tokens:
    """Split terms into words, clitics and marks, whether or not PPDB's tokeniser has."""
    split = pc.split_pattern(pa.array(terms, pa.large_string()), " ")
    encoded = split.flatten().dictionary_encode()
    index: dict[str, int] = {}
    parts: list[int] = []
    ends = [0]
    for chunk in encoded.dictionary.to_pylist():
        for word in _SPELLED_OUT.get(chunk) or ([chunk] if chunk.isalpha() else _split(chunk)):
            parts.append(index.setdefault(word, len(index)))
        ends.append(len(parts))

    chunks, part_starts = encoded.indices.to_numpy(), np.array(ends, np.int32)
    counts = np.diff(part_starts)[chunks]
    starts = np.concatenate([[0], counts.cumsum()])
    places = np.repeat(part_starts[chunks] - starts[:-1], counts) + np.arange(starts[-1])
    return Tokens(list(index), starts[split.offsets.to_numpy()], np.array(parts, np.int32)[places])


def importance(words: Sequence[str]) -> Importance:
    zipf = np.fromiter(map(listed_english_zipf, words), np.float32, len(words))
    kind = np.fromiter(map(_kind, words), np.int8, len(words))
    rarity = np.interp(zipf, _ZIPF_RANGE, _RARITY_RANGE).astype(np.float32)
    return Importance(kind, zipf, rarity * _WEIGHT_OF_KIND[kind])


def _split(chunk: str) -> list[str]:
    chunk = chunk.replace("’", "'")
    words = _SPELLED_OUT.get(chunk) or _TOKEN.findall(chunk) or [chunk]
    return [part for word in words for part in _SPELLED_OUT.get(word, [word])]


def _kind(word: str) -> int:
    if word in _KIND_OF:
        return _KIND_OF[word]
    if word[:1].isalpha():
        return WORD
    return NUMBER if word[:1].isdigit() else FUNCTION if word[-1:].isalpha() else MARK
