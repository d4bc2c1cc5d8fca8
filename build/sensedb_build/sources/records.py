"""The records that every reader of pairs produces, a batch at a time, and the words in them."""

import re
from math import nan

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from sensedb_build.sources.texts import Texts, distinct, joined, matching, take, texts_of, to_numpy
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
    """Numbers the sides of pairs as they are read, and in the end finds the term of each."""

    def __init__(self) -> None:
        self._parts = [texts_of([])]
        self.count = 0

    def add(self, texts: Texts) -> Ints:
        """A number for each text. The same spelling may get another in a later call."""
        found, places = distinct(texts)
        self._parts.append(found)
        self.count += len(found)
        return places + np.int32(self.count - len(found))

    def terms(self) -> tuple[Texts, Ints]:
        """The sorted terms, and for each number its term's place, or else `Vocabulary`'s code.

        An acronym is a term of its own, in capitals.
        """
        spellings, numbers = distinct(joined(self._parts))
        self._parts.clear()
        odd = np.flatnonzero(~matching(spellings, f"^{PLAIN}$"))
        vocabulary, texts = Vocabulary(), take(spellings, odd).to_pylist()
        codes = np.fromiter(map(vocabulary.__getitem__, texts), np.int32, len(texts))
        respelled = texts_of(
            text.upper()
            if _ACRONYM.fullmatch(text)
            else vocabulary.terms[code]
            if code >= 0
            else ""
            for text, code in zip(texts, codes.tolist(), strict=True)
        )
        places = np.arange(len(spellings))
        places[odd] = len(spellings) + np.arange(len(odd))
        terms = take(joined([spellings, respelled]), places)
        ranks = to_numpy(pc.rank(terms, tiebreaker="dense")).astype(np.int32) - 1
        firsts = np.empty(ranks.max(initial=-1) + 1, np.int64)
        firsts[ranks] = np.arange(len(ranks))
        ranks[odd[codes < 0]] = codes[codes < 0]
        return take(terms, firsts), ranks[numbers]
