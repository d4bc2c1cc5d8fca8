"""The records that every reader of pairs produces, a batch at a time, and the words in them."""

import re
from math import nan

import numpy as np
from numpy.typing import NDArray

from sensedb_build.sources.texts import (
    Texts,
    distinct,
    joined,
    matching,
    sorted_distinct,
    take,
    texts_of,
)
from sensedb_build.sources.vocabulary import PLAIN, Vocabulary
from sensedb_build.tables import UNKNOWN, Ints

# The fields of `Pairs`, and whether PPDB's tag for the row is implausible.
RECORD = np.dtype(
    [
        ("left", np.int32),
        ("right", np.int32),
        ("pos", np.int8),
        ("score", np.float32),
        ("relation", np.int8),
        ("independent", np.float32),
        ("probability", np.float32),
        ("cost", np.float32),
        ("source", np.int16),
        ("implausible", np.bool_),
    ]
)
Records = NDArray[np.void]

MAX_SCORE = 1e6

_BLANK = np.array((0, 0, UNKNOWN, nan, UNKNOWN, nan, nan, nan, UNKNOWN, False), RECORD).tobytes()
_ACRONYM = re.compile(r"[A-Za-z]+[A-Z]")


def blank_records(count: int) -> Records:
    """Records of which nothing is known yet."""
    return np.frombuffer(bytearray(_BLANK) * count, RECORD)


class Spellings:
    """Numbers the sides of pairs as they are read, and in the end sorts their terms."""

    def __init__(self) -> None:
        self._vocabulary = Vocabulary()
        self._parts = [texts_of([])]
        self.count = 0

    def add(self, texts: Texts) -> Ints:
        """A number for each text's term, or `Vocabulary`'s code for why it has none.

        The same term may get another number in a later call. An acronym keeps its capitals.
        """
        found, places = distinct(texts)
        is_plain = matching(found, f"^{PLAIN}$")
        odd = take(found, np.flatnonzero(~is_plain)).to_pylist()
        codes = np.zeros(len(found), np.int32)
        codes[~is_plain] = [self._vocabulary[text] for text in odd]
        respelled = texts_of(
            text.upper() if _ACRONYM.fullmatch(text) else self._vocabulary.terms[code]
            for text, code in zip(odd, codes[~is_plain].tolist(), strict=True)
            if code >= 0
        )
        plain = np.flatnonzero(is_plain)
        order = np.append(plain, np.flatnonzero(~is_plain & (codes >= 0)))
        codes[order] = self.count + np.arange(len(order))
        self.add_terms(take(found, plain))
        self.add_terms(respelled)
        return codes[places]

    def add_terms(self, terms: Texts) -> None:
        """Give the next numbers, from `count` on, to texts that are terms already."""
        self._parts.append(terms)
        self.count += len(terms)

    def terms(self) -> tuple[Texts, Ints]:
        """The distinct terms in order, and each number's place among them."""
        texts, self._parts = joined(self._parts), []
        return sorted_distinct(texts)
