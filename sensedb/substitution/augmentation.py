"""`augment`: rewriting whole texts with the substitutes that are safe to use unread."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import exp
from operator import itemgetter
from random import Random
from typing import NamedTuple

import numpy as np

from sensedb import filters
from sensedb.connection import Connection
from sensedb.errors import UsageError
from sensedb.substitution.fitting import fitted
from sensedb.substitution.grammar import article
from sensedb.substitution.ranking import DECIMALS, STYLE_STRENGTH, batches, leaning
from sensedb.substitution.reader import Reader, read_contexts, reader_of
from sensedb.substitution.safety import (
    LOOSE_SHARE,
    free_words,
    is_same_in_each_reading,
    suits,
    trust,
)
from sensedb.substitution.scoring import ranker_named
from sensedb.substitution.sites import Site, find_sites
from sensedb.substitution.slots import MAX_CONTEXT
from sensedb.text import normalize
from sensedb.values import Edit, Rewrite

# By default an edit needs the first. A text with too few rewrites by that measure gets more, each
# with a single edit that reaches the second. Both were chosen on model-labelled edits.
SAFE_CONFIDENCE, FAIR_CONFIDENCE = 0.8, 0.46
MOST_REWRITES = 1000
_TEXTS_PER_BATCH = 64
_PREFERENCE = 12  # An edit is drawn in proportion to this power of its trust.
_LEAST_WEIGHT = 1e-12
_MOST_REPEATS = 10  # After drawing this many known rewrites in a row, no new one is expected.
_ARTICLE = re.compile(r"""(?<![\w'’-])(an?)(\s{1,20}["'“‘(\[*]{0,3})\Z""", re.IGNORECASE)
_ARTICLE_REACH = 25  # characters that `_ARTICLE` needs


class Choice(NamedTuple):
    """An edit that a site allows."""

    site: Site
    edit: Edit
    trust: float  # as `safety.trust` gives it
    weight: float  # It is drawn in proportion to this.


class Augmenter:
    """Rewrites texts under one set of options, which it checks once."""

    def __init__(
        self,
        connection: Connection,
        n: int = 1,
        *,
        rate: float = 0.15,
        min_confidence: float | None = None,
        protect: str | Iterable[str] = (),
        style: str | None = None,
        seed: int | None = None,
        ranker: str = "static",
    ) -> None:
        if not (hasattr(n, "__index__") and 0 <= n <= MOST_REWRITES):
            raise UsageError(f"n must be a whole number from 0 to {MOST_REWRITES:,}, not {n!r}")
        if not (seed is None or hasattr(seed, "__index__")):
            raise UsageError(f"seed must be a whole number, not {seed!r}")
        least = FAIR_CONFIDENCE if min_confidence is None else min_confidence
        for name, share in ("rate", rate), ("min_confidence", least):
            if not (hasattr(share, "__float__") and 0 <= share <= 1):
                raise UsageError(f"{name} must be a number from 0 to 1, not {share!r}")
        filters.check_style(style)
        self._connection, self._ranker = connection, ranker_named(ranker)
        self._n, self._rate, self._least, self._style = n, rate, least, style
        self._safe = SAFE_CONFIDENCE if min_confidence is None else least
        self._needs_synonym = least > LOOSE_SHARE
        self._seed = seed
        self._protected = _pattern(reader_of(connection), protect)

    def rewrite(self, texts: Sequence[str]) -> list[list[Rewrite]]:
        """The rewrites of each text, which `check_text` has passed."""
        reader = reader_of(self._connection)
        choices: list[list[Choice]] = [[] for _ in texts]
        sites = (
            (number, site)
            for number, text in enumerate(texts if self._rate and self._n else ())
            for site in find_sites(reader, text, self._protected, self._needs_synonym)
        )
        for batch in batches(sites):
            for number, choice in self._choices(reader, texts, batch):
                choices[number].append(choice)
        return [self._draw(*one) if one[1] else [] for one in zip(texts, choices, strict=True)]

    def _choices(
        self, reader: Reader, texts: Sequence[str], sites: list[tuple[int, Site]]
    ) -> Iterator[tuple[int, Choice]]:
        read = read_contexts([site.target for _, site in sites])
        marked = zip(sites, read, free_words([readings[0] for readings in read]), strict=True)
        free = [
            (number, site, readings)
            for (number, site), readings, is_free in marked
            if is_free
            and (
                not self._needs_synonym
                or readings[0].reading.entry.id in reader.with_synonyms(site.target.slot.form)
            )
        ]
        if not free:
            return
        scores = self._ranker.score(reader, [readings[0] for *_, readings in free])
        runs, trusted = scores.batch.candidates, trust(scores)
        rows = np.flatnonzero(trusted >= self._least)
        places = runs.starts.searchsorted(rows, "right") - 1
        columns = places, rows - runs.starts[places], trusted[rows], scores.confidences[rows]
        offered = zip(*(column.tolist() for column in columns), strict=True)
        for place, group in groupby(offered, itemgetter(0)):
            number, site, (occurrence, *others) = free[place]
            of_row = {row: values for _, row, *values in group}
            entry, word = scores.batch.entries[place], occurrence.reading.entry
            original = reader.lemma(word.word, word.pos)
            nearby = set(map(str.lower, occurrence.tokens))
            leanings = leaning(reader, occurrence, self._style) if self._style else None
            for row, form, lemma in fitted(reader, occurrence, entry, of_row):
                if (
                    form.lower() not in nearby  # as in `big and large`
                    and is_same_in_each_reading(lemma, occurrence, others)
                    and suits(original, lemma, entry.kinds[row].usage, self._style)
                ):
                    its_trust, confidence = of_row[row]
                    weight = round(its_trust, DECIMALS) ** _PREFERENCE + _LEAST_WEIGHT
                    if leanings is not None:
                        weight *= exp(STYLE_STRENGTH * leanings[row])
                    edit = _edit(texts[number], site, form, confidence)
                    yield number, Choice(site, edit, its_trust, weight)

    def _draw(self, text: str, choices: list[Choice]) -> list[Rewrite]:
        """Rewrites with as many safe edits as the rate asks for; then those with one edit.

        Under a seed, a text's rewrites do not depend on the texts around it.
        """
        random = Random(None if self._seed is None else ascii(f"{self._seed:d} {text}"))
        safe = [choice for choice in choices if choice.trust >= self._safe]
        aim = max(1, round(self._rate * len(text.split())))
        found: dict[str, Rewrite] = {}
        repeats = 0
        while safe and aim > 1 and len(found) < self._n and repeats < _MOST_REPEATS:
            rewrite = _apply(text, _compatible(_shuffled(random, safe), aim))
            repeats = 0 if found.setdefault(rewrite.text, rewrite) is rewrite else repeats + 1
        if len(found) < self._n:
            for choice in sorted(_shuffled(random, choices), key=lambda c: c.trust < self._safe):
                rewrite = _apply(text, [choice.edit])
                found.setdefault(rewrite.text, rewrite)
                if len(found) == self._n:
                    break
        return list(found.values())


def augment_many(
    connection: Connection, texts: Iterable[str], n: int, **options: object
) -> Iterator[list[Rewrite]]:
    """Checks the options at once, and reads the texts as their rewrites are asked for."""
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise UsageError("augment_many takes a list or stream of texts: for one, use augment")
    augmenter = Augmenter(connection, n, **options)  # type: ignore[arg-type]
    checked = (check_text(text, f"text {number}") for number, text in enumerate(texts, 1))
    runs = batches(checked, _TEXTS_PER_BATCH)
    return (rewrites for run in runs for rewrites in augmenter.rewrite(run))


def check_text(text: object, name: str = "the text") -> str:
    """Refuse what is not a string of a usable length."""
    if not isinstance(text, str):
        raise UsageError(f"{name} must be a string, not {type(text).__name__}")
    if len(text) > MAX_CONTEXT:
        raise UsageError(f"{name} has over {MAX_CONTEXT:,} characters: split it into paragraphs")
    return text


def _pattern(reader: Reader, protect: str | Iterable[str]) -> re.Pattern[str] | None:
    """What matches the words and phrases to protect, in any case and inflection."""
    words = list(protect) if isinstance(protect, Iterable) else [protect]
    if not all(isinstance(word, str) for word in words):
        raise UsageError(f"protect must list words, as strings, not {protect!r}")
    forms = {
        form
        for word in ([protect] if isinstance(protect, str) else words)
        for form in (word, *reader.forms(normalize(word), None))
        if form.strip()
    }
    phrases = (r"\s+".join(map(re.escape, form.split())) for form in sorted(forms, key=len)[::-1])
    return re.compile(rf"(?<!\w)(?:{'|'.join(phrases)})(?!\w)", re.IGNORECASE) if forms else None


def _edit(text: str, site: Site, new: str, confidence: float) -> Edit:
    """The edit takes in an `a` or `an` that has to change with the word."""
    start = site.start
    if (match := _ARTICLE.search(text, max(start - _ARTICLE_REACH, 0), start)) and (
        needed := article(new)
    ) != match[1].lower():
        start, new = match.start(), match[1][0] + needed[1:] + match[2] + new
    return Edit(start, site.end, text[start : site.end], new, round(confidence, DECIMALS))


def _shuffled(random: Random, choices: list[Choice]) -> list[Choice]:
    """A draw without replacement, by weight: each is sorted by an exponential variable."""
    return sorted(choices, key=lambda choice: random.expovariate(choice.weight))


def _compatible(choices: list[Choice], count: int) -> list[Edit]:
    """The first `count` edits that go together.

    No two are adjacent, as each was judged beside the other's old word, and no two make different
    words the same.
    """
    edits: list[Edit] = []
    taken: set[int] = set()
    old_of: dict[str, str] = {}
    for site, edit, *_ in choices:
        is_apart = taken.isdisjoint(range(site.place - 1, site.place + site.length + 1))
        if is_apart and old_of.setdefault(edit.new.lower(), edit.old.lower()) == edit.old.lower():
            taken.update(range(site.place, site.place + site.length))
            edits.append(edit)
            if len(edits) == count:
                break
    return sorted(edits)


def _apply(text: str, edits: list[Edit]) -> Rewrite:
    pieces: list[str] = []
    end = 0
    for edit in edits:
        pieces += text[end : edit.start], edit.new
        end = edit.end
    return Rewrite("".join([*pieces, text[end:]]), tuple(edits))
