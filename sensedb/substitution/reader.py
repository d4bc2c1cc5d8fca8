"""One database as the rankers see it, with what they have already read from it."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from sensedb.connection import Connection
from sensedb.database import Database
from sensedb.errors import UsageError
from sensedb.labels import parse_pos
from sensedb.network import Floats
from sensedb.queries import EntryRow
from sensedb.substitution import queries
from sensedb.substitution.candidates import read_candidates
from sensedb.substitution.fitting import Form, inflect
from sensedb.substitution.readings import Reading, likeliest, readings_by_form
from sensedb.substitution.slots import Slot, check_context, find_slot
from sensedb.substitution.static import Prepared, features_in_context, prepare, static_network
from sensedb.substitution.vectors import (
    TOPIC_SIZE,
    UNKNOWN_ROW,
    Surroundings,
    TermFacts,
    WordVectors,
    unpack_vectors,
)
from sensedb.text import normalize

_CACHED_ENTRIES = 2048  # About 25 KB each, for common words.
_CACHED_FORMS = 32_768


class Occurrence(NamedTuple):
    """A word as a caller used it. Without a context, it is a slot with nothing around it."""

    slot: Slot
    surroundings: Surroundings | None
    readings: list[Reading]  # the likeliest first
    forms: dict[str, list[Reading]]  # every spelling of every entry that it might have been


class Reader:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        blob = queries.vectors(connection)
        self.words: WordVectors | None
        self.facts: TermFacts | None
        self.words, self.facts = unpack_vectors(blob) if blob else (None, None)
        self.candidates = lru_cache(_CACHED_ENTRIES)(partial(read_candidates, connection))
        self.inflect = lru_cache(_CACHED_FORMS)(partial(inflect, connection))
        self._forms = lru_cache(_CACHED_FORMS)(partial(readings_by_form, connection, self.facts))
        self._prepared = lru_cache(_CACHED_ENTRIES)(self._prepare)

    def locate(
        self, word: str, pos: str | None, context: str | None, offset: int | None
    ) -> Occurrence | None:
        """Find `word` and work out how it is used. None if the file has no senses for it."""
        check_context(context, offset)
        if not isinstance(word, str):
            raise UsageError(f"a word must be a string, not {type(word).__name__}")
        spelling = normalize(word)
        if not (forms := self._forms(spelling, None if pos is None else parse_pos(pos))):
            return None
        surroundings = None
        if context is None:
            slot = Slot("", word.strip(), "", spelling)
        else:
            slot = find_slot(context, offset, spelling, forms)
            surroundings = self.words.read(slot.left, slot.right) if self.words else None
        readings = likeliest(forms.get(slot.form) or forms[spelling], surroundings)
        return Occurrence(slot, surroundings, readings, forms)

    def features(self, reading: Reading, surroundings: Surroundings | None) -> Floats:
        """The static ranker's features for each candidate."""
        words, prepared = self._prepared(reading.entry)
        return features_in_context(words, prepared, reading.tag, surroundings)

    def logits(self, reading: Reading, surroundings: Surroundings | None) -> Floats:
        """The static ranker's opinion of each candidate; in a file without vectors, its score."""
        if not self.words:
            return self.candidates(reading.entry).scores
        return static_network()(self.features(reading, surroundings))[:, 0]

    def forms(self, reading: Reading) -> list[Form]:
        """Every candidate, inflected."""
        entry, tag, _ = reading
        return [
            self.inflect(term, entry.pos, tag) for term in self.candidates(entry).terms.tolist()
        ]

    def _prepare(self, entry: EntryRow) -> tuple[WordVectors, Prepared]:
        if not (self.words and self.facts):
            raise UsageError(f"{self.connection.path} has no vectors")
        return self.words, prepare(self.words, self.facts, self.candidates(entry))


def reader_of(db: Database) -> Reader:
    """The database's reader. Threads that race to make it get the same one."""
    reader: Reader = db.cache.get("reader") or db.cache.setdefault("reader", Reader(db.connection))
    return reader


def meanings(db: Database, terms: Sequence[int]) -> Floats:
    """The topic vectors of terms, by id: of about unit length, or zero for one that has none."""
    reader = reader_of(db)
    if not (reader.words and reader.facts):
        return np.zeros((len(terms), TOPIC_SIZE), np.float32)
    rows = reader.facts.row.take(terms)
    topics = reader.words[rows][:, :TOPIC_SIZE]
    topics[rows == UNKNOWN_ROW] = 0
    return topics
