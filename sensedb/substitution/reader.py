"""One database as the rankers see it: words found in their sentences, and what was read before."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from sensedb.connection import Connection
from sensedb.errors import UsageError
from sensedb.labels import parse_pos
from sensedb.metadata import require_english
from sensedb.queries import EntryRow
from sensedb.substitution import queries
from sensedb.substitution.candidates import Candidates, describe_candidates
from sensedb.substitution.context import NEAR, Ints, context_model
from sensedb.substitution.grammar import grammar
from sensedb.substitution.lemmas import Lemma, read_lemma
from sensedb.substitution.readings import Reading, likeliest, readings_by_form
from sensedb.substitution.selection import select
from sensedb.substitution.slots import Slot, check_context, find_slot
from sensedb.substitution.tokens import EDGE, TOKEN, detokenize, key
from sensedb.text import normalize

WIDE = 14  # The tokens on each side whose topics count.
LONGEST_PHRASE = 5  # words
_FEWEST_LETTERS = 3
_LEAST_SYNONYM_SHARE = 0.25  # A rarer sense is seldom certain enough for `augment`.
_WORDS = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+)*")
_CACHED_ENTRIES = 5120  # About 50 KB each, for common words.
_CACHED_WORDS = 65_536
_EDGES = [EDGE] * WIDE


class Target(NamedTuple):
    """A word as a caller used it. Without a context, it is a slot with nothing around it."""

    slot: Slot
    readings: list[Reading]
    window: list[str]  # `WIDE` tokens on each side of the word
    has_context: bool
    pos_tag: str | None  # as the caller gave it


class Occurrence(NamedTuple):
    """A target in one reading, with what the tagger makes of its sentence."""

    target: Target
    reading: Reading
    certainty: float  # the probability of the reading's entry, in any inflection
    tokens: list[str]  # `WIDE` on each side of the word
    tags: list[float]  # the probability of each of `TAGS`
    codes: Ints  # of the tokens


class Reader:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.lemma = lru_cache(_CACHED_WORDS)(partial(read_lemma, connection))
        self._holder = lru_cache(_CACHED_ENTRIES)(lambda entry: list[Candidates]())
        self.forms = lru_cache(_CACHED_WORDS)(partial(readings_by_form, connection))
        self.written = lru_cache(_CACHED_WORDS)(self._written)
        self.replaceable = lru_cache(_CACHED_WORDS)(self._replaceable)
        self.with_synonyms = lru_cache(_CACHED_WORDS)(self._with_synonyms)
        self.particles = lru_cache(_CACHED_WORDS)(self._particles)
        self._phrases = lru_cache(_CACHED_WORDS)(self._read_phrases)

    def locate(
        self, word: str, pos: str | None, context: str | None, offset: int | None
    ) -> Target | None:
        """Find `word` in its context. None if the file has no senses for it."""
        check_context(context, offset)
        if not isinstance(word, str):
            raise UsageError(f"a word must be a string, not {type(word).__name__}")
        spelling = normalize(word)
        if not (forms := self.forms(spelling, None if pos is None else parse_pos(pos))):
            return None
        if context is None:
            slot = Slot("", word.strip(), "", spelling)
        else:
            slot = find_slot(context, offset, spelling, forms)
        readings = forms.get(slot.form) or forms.get(spelling) or next(iter(forms.values()))
        return Target(slot, readings, _window(slot, readings), context is not None, pos)

    def candidates(self, entry: EntryRow) -> Candidates:
        return self.all_candidates([entry])[0]

    def all_candidates(self, entries: Sequence[EntryRow]) -> list[Candidates]:
        """Those that are not in the cache are read together, each into its empty holder there."""
        holders = {entry: self._holder(entry) for entry in entries}
        if new := [entry for entry, holder in holders.items() if not holder]:
            selected = [select(self.connection, self.lemma(e.word, e.pos), e) for e in new]
            for entry, candidates in zip(new, describe_candidates(selected), strict=True):
                holders[entry].append(candidates)
        return [holders[entry][0] for entry in entries]

    def phrase_at(self, words: Sequence[str], start: int) -> tuple[int, set[str]]:
        """The length of the longest phrase that starts at `start`, and its parts of speech."""
        if phrases := self._phrases(words[start]).get(words[start + 1]):
            for length in range(LONGEST_PHRASE, 1, -1):
                if parts := phrases.get(tuple(words[start : start + length])):
                    return length, parts
        return 0, set()

    def _replaceable(self, form: str, needs_synonym: bool) -> list[Reading]:
        """The readings of a form of a word that `augment` may change, or else none."""
        kept = grammar().kept
        if len(form) < _FEWEST_LETTERS or form in kept or not _WORDS.fullmatch(form):
            return []
        if needs_synonym and not self.with_synonyms(form):
            return []
        readings = self.forms(form, None).get(form, [])
        return readings if kept.isdisjoint(one.entry.word for one in readings) else []

    def _with_synonyms(self, form: str) -> tuple[int, ...]:
        """The ids of a form's entries that have a given synonym in a fair share of their uses."""
        shares = queries.synonym_shares(self.connection, form)
        return tuple(entry for entry, share in shares if share >= _LEAST_SYNONYM_SHARE)

    def _particles(self, form: str) -> frozenset[str]:
        """Those with which a form makes a phrasal verb."""
        return grammar().particles.intersection(self._phrases(form))

    def _read_phrases(self, first: str) -> dict[str, dict[tuple[str, ...], set[str]]]:
        """By their second word."""
        found: dict[str, dict[tuple[str, ...], set[str]]] = defaultdict(dict)
        for form, pos in queries.phrases(self.connection, first):
            words = tuple(map(key, form.split()))
            found[words[1]].setdefault(words, set()).add(pos)
        return found

    def _written(self, text: str, pos: str, tag: str) -> tuple[str, Lemma]:
        lemma = self.lemma(text, pos)
        return lemma.written(tag), lemma


def reader_of(connection: Connection) -> Reader:
    """The file's reader. Threads that race to make it get the same one."""
    connection.query("")  # Refuses a closed file, and empties the cache of one that has changed.
    require_english(connection, "reading or rewriting a sentence")
    cache = connection.cache
    reader: Reader = cache.get("reader") or cache.setdefault("reader", Reader(connection))
    return reader


def read_contexts(targets: Sequence[Target]) -> list[list[Occurrence]]:
    """Each target in each of its readings, the likeliest first."""
    if not targets:
        return []
    model = context_model()
    codes = model.codes([token for one in targets for token in one.window]).reshape(
        len(targets), -1
    )
    tags = model.tag(codes[:, WIDE - NEAR : WIDE + NEAR + 1])
    return [
        [
            Occurrence(target, one, certainty, target.window, its_tags, its_codes)
            for one, certainty in likeliest(target.readings, its_tags)
        ]
        for target, its_tags, its_codes in zip(targets, tags.tolist(), codes, strict=True)
    ]


def _window(slot: Slot, readings: list[Reading]) -> list[str]:
    """The tokens around a slot. A phrase stands in the middle as its head."""
    left, text, right, _ = slot
    if " " in text:
        text = text.split()[0 if readings[0].entry.pos == "v" else -1]
    if " '" in left or " '" in right or " n't" in left or " n't" in right:
        left, right = detokenize(left), detokenize(right)
    return [*(_EDGES + TOKEN.findall(left))[-WIDE:], text, *(TOKEN.findall(right) + _EDGES)[:WIDE]]
