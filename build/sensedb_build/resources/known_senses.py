"""The English sheet's senses, which ship with the builder as evidence for its models.

`build/training/known_senses.py` writes the file. It holds words and numbers, and no definition.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from sensedb.labels import PARTS_OF_SPEECH
from sensedb.vectors import load_vectors, unit
from sensedb_build.resources.language import english_only
from sensedb_build.resources.packing import pack_lines, unpack_lines
from sensedb_build.tables import UNKNOWN, Floats, Ints

KNOWN_SENSES_FILE = Path(__file__).parents[1] / "data" / "known_senses.npz"
_TOPIC_WEIGHT = 0.3  # of a topic word in its sense's vector, where a synonym has 1


@dataclass(frozen=True, eq=False)
class KnownSenses:
    """A *key* is a word with a part of speech: `5 * word + pos`. One more key stands for none."""

    words: list[str]
    head: Ints  # (senses,) the key that each is a sense of; sorted, and then by falling share
    share: Floats  # (senses,) of the head's uses
    fits: csr_array  # (keys, senses), from 0 to 1: `GivenSense.fits`, and 1 for the head
    topics: csr_array  # (senses, words)

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    def word_ids(self, texts: Iterable[str]) -> Ints:
        """Each text's place in `words`, or UNKNOWN."""
        return np.array([self._word_ids.get(text, UNKNOWN) for text in texts], np.int32)

    def keys(self, word_ids: Ints, pos: Ints) -> Ints:
        """Rows of `fits`. That of an unknown word is empty."""
        keys = word_ids * len(PARTS_OF_SPEECH) + pos
        return np.where(word_ids == UNKNOWN, self.no_key, keys)

    @cached_property
    def no_key(self) -> int:
        return int(self.fits.shape[0]) - 1

    @cached_property
    def key_of(self) -> list[dict[str, int]]:
        """For each part of speech, the key of each word that some sense has."""
        keys = np.flatnonzero(np.diff(self.fits.indptr))
        found: list[dict[str, int]] = [{} for _ in PARTS_OF_SPEECH]
        for key in keys.tolist():
            found[key % len(found)][self.words[key // len(found)]] = key
        return found

    @cached_property
    def vectors(self) -> Floats:
        """(senses, d) unit rows: the sum of the vectors of a sense's members and topic words."""
        table = load_vectors()
        cells = self.fits.tocoo()
        is_member = cells.row != self.head[cells.col]
        places = cells.col[is_member], cells.row[is_member] // len(PARTS_OF_SPEECH)
        members = csr_array((cells.data[is_member], places), self.topics.shape)
        return unit((members + _TOPIC_WEIGHT * self.topics) @ table[table.rows(self.words)])

    def save(self) -> None:
        fits = self.fits.T.tocsr()
        np.savez_compressed(
            KNOWN_SENSES_FILE,
            words=pack_lines(self.words),
            head=self.head,
            share=self.share.astype(np.float16),
            fits=fits.data.astype(np.float16),
            fit_keys=fits.indices,
            fit_starts=fits.indptr,
            topics=self.topics.indices,
            topic_starts=self.topics.indptr,
        )
        _read.cache_clear()


@cache
def _nothing_known() -> KnownSenses:
    """One sense of no word, so that there is a vector to index."""
    fits, topics = (csr_array(shape, dtype=np.float32) for shape in ((1, 1), (1, 0)))
    return KnownSenses([], np.array([UNKNOWN]), np.zeros(1, np.float32), fits, topics)


@english_only(_nothing_known)
def load_known_senses() -> KnownSenses:
    return _read()


@cache
def _read() -> KnownSenses:
    with np.load(KNOWN_SENSES_FILE) as file:
        words, head = unpack_lines(file["words"]), file["head"]
        fits = file["fits"].astype(np.float32), file["fit_keys"], file["fit_starts"]
        topics = np.ones(len(file["topics"]), np.float32), file["topics"], file["topic_starts"]
        return KnownSenses(
            words,
            head,
            file["share"].astype(np.float32),
            csr_array(fits, (len(head), len(words) * len(PARTS_OF_SPEECH) + 1)).T.tocsr(),
            csr_array(topics, (len(head), len(words))),
        )
