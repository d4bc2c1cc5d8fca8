"""One database as the rankers see it, with what they have already read from it."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from sensedb.connection import Connection
from sensedb.errors import UsageError
from sensedb.labels import parse_pos
from sensedb.network import Floats
from sensedb.queries import EntryRow
from sensedb.substitution.candidates import read_candidates
from sensedb.substitution.fitting import Form, inflect
from sensedb.substitution.readings import Reading, likeliest, readings_by_form
from sensedb.substitution.slots import Slot, check_context, find_slot
from sensedb.substitution.static import Prepared, features_in_context, prepare, static_network
from sensedb.substitution.vectors import (
    TOPIC_SIZE,
    UNKNOWN_ROW,
    Surroundings,
    load_words,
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
        self.words = load_words()
        self.candidates = lru_cache(_CACHED_ENTRIES)(partial(read_candidates, connection))
        self.inflect = lru_cache(_CACHED_FORMS)(partial(inflect, connection))
        self._forms = lru_cache(_CACHED_FORMS)(partial(readings_by_form, connection))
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
            surroundings = self.words.read(slot.left, slot.right)
        readings = likeliest(
            forms.get(slot.form) or forms.get(spelling) or next(iter(forms.values())), surroundings
        )
        return Occurrence(slot, surroundings, readings, forms)

    def features(self, reading: Reading, surroundings: Surroundings | None) -> Floats:
        """The static ranker's features for each candidate."""
        return features_in_context(
            self.words, self._prepared(reading.entry), reading.tag, surroundings
        )

    def logits(self, reading: Reading, surroundings: Surroundings | None) -> Floats:
        """The static ranker's opinion of each candidate."""
        return static_network()(self.features(reading, surroundings))[:, 0]

    def forms(self, reading: Reading) -> list[Form]:
        """Every candidate, inflected."""
        entry, tag, _ = reading
        return [self.inflect(text, entry.pos, tag) for text in self.candidates(entry).texts]

    def _prepare(self, entry: EntryRow) -> Prepared:
        return prepare(self.words, self.candidates(entry))


def reader_of(connection: Connection) -> Reader:
    """The file's reader. Threads that race to make it get the same one."""
    cache = connection.cache
    reader: Reader = cache.get("reader") or cache.setdefault("reader", Reader(connection))
    return reader


def meanings(texts: Sequence[str]) -> Floats:
    """The topic vectors of texts: of about unit length, or zero for one that has none."""
    rows = load_words().rows(texts)
    topics = load_words()[rows][:, :TOPIC_SIZE]
    topics[rows == UNKNOWN_ROW] = 0
    return topics
