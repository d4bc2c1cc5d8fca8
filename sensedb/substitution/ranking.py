"""`disambiguate` and `substitutes`: see the methods of `Database`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from sensedb import filters
from sensedb.connection import Connection
from sensedb.default_senses import default_senses
from sensedb.errors import UsageError
from sensedb.ids import sense_id
from sensedb.network import Floats
from sensedb.queries import EntryRow, PairRow, pairs
from sensedb.substitution.fitting import capitals_of, letters
from sensedb.substitution.reader import Occurrence, Reader, reader_of
from sensedb.substitution.readings import Reading
from sensedb.substitution.static import softmax
from sensedb.values import Sense, Substitute

Ranker = Callable[[Reader, Occurrence, Reading], Floats]

QUERY_KEYS = ("word", "pos", "context", "offset")
_STYLE_STRENGTH = 1.5  # in logits, for a standard deviation among the candidates
_UNLIKELY_READING = 0.001
_sense_id = lru_cache(8192)(sense_id)


def disambiguate(
    connection: Connection,
    word: str,
    pos: str | None = None,
    *,
    context: str,
    offset: int | None = None,
    ranker: str = "static",
) -> list[tuple[Sense, float]]:
    """A sense's probability is that of its members being the substitute, through memberships."""
    rank, reader = _ranker(ranker), reader_of(connection)
    if context is None:
        raise UsageError("disambiguate needs a context: a sentence that holds the word")
    if not (occurrence := reader.locate(word, pos, context, offset)):
        return []
    by_entry: dict[EntryRow, Any] = {}
    for reading in occurrence.readings:
        judge = rank if reading.weight > _UNLIKELY_READING else _static
        chances = softmax(judge(reader, occurrence, reading))
        shares = chances @ reader.candidates(reading.entry).memberships
        by_entry[reading.entry] = by_entry.get(reading.entry, 0) + reading.weight * shares
    total = sum(float(shares.sum()) for shares in by_entry.values())
    found = [
        (sense, share / total)
        for entry, shares in by_entry.items()
        for sense, share in zip(
            default_senses(connection, entry.word, entry.pos, True), shares.tolist(), strict=True
        )
    ]
    return sorted(found, key=lambda pair: -pair[1])


def substitutes(
    connection: Connection,
    word: str,
    pos: str | None = None,
    *,
    context: str | None = None,
    offset: int | None = None,
    relations: str | Iterable[str] | None = None,
    style: str | None = None,
    limit: int | None = 10,
    ranker: str = "static",
) -> list[Substitute]:
    """A substitute's score is its probability among all the candidates of the likeliest reading."""
    wanted = filters.relation_set(relations)
    filters.check_style(style)
    filters.check_count("limit", limit, 0)
    rank, reader = _ranker(ranker), reader_of(connection)
    if not (occurrence := reader.locate(word, pos, context, offset)):
        return []
    reading = occurrence.readings[0]
    logits = rank(reader, occurrence, reading)
    rows = (
        pairs(reader.connection, reading.entry, len(logits))
        if style or relations is not None
        else []
    )
    if style:
        logits = logits + _STYLE_STRENGTH * _leaning(rows, style)
    chances = softmax(logits)
    order = (-logits).argsort(kind="stable").tolist()
    if relations is not None:
        order = [place for place in order if rows[place].relation in wanted]
    return list(
        islice(_fitted(reader, occurrence, order, chances), limit and min(limit, len(order)))
    )


def substitutes_many(
    connection: Connection, queries: Iterable[Mapping[str, Any]], **options: Any
) -> Iterator[list[Substitute]]:
    for number, query in enumerate(queries, 1):
        try:
            yield answer(connection, query, options)
        except UsageError as error:
            raise UsageError(f"query {number}: {error}") from None


def answer(connection: Connection, query: object, options: dict[str, Any]) -> list[Substitute]:
    """One query of a batch. Its other keys are ignored, so a corpus's records will do."""
    if not isinstance(query, Mapping) or "word" not in query:
        raise UsageError(f"expected a mapping of {', '.join(QUERY_KEYS)}, with at least the word")
    return substitutes(
        connection, **options | {key: query[key] for key in QUERY_KEYS if key in query}
    )


def _fitted(
    reader: Reader, occurrence: Occurrence, order: list[int], chances: Floats
) -> Iterator[Substitute]:
    """The candidates in `order`, fitted to the slot, but not twice, nor a form of the word."""
    entry, tag, _ = occurrence.readings[0]
    _, _, texts, *_, memberships = reader.candidates(entry)
    senses = (memberships * (chances @ memberships)).argmax(axis=1)
    slot, own = occurrence.slot, occurrence.forms.keys()
    capitalize = capitals_of(slot.text)
    seen = {"", *map(letters, (*own, slot.form)), *slot.form.split()}
    for rank in order:
        lemma, text, key, words = reader.inflect(texts[rank], entry.pos, tag)
        if key not in seen and own.isdisjoint(words):
            seen.add(key)
            sense = _sense_id(entry.word, entry.pos, senses.item(rank))
            yield Substitute(capitalize(text), lemma, chances.item(rank), sense)


def _static(reader: Reader, occurrence: Occurrence, reading: Reading) -> Floats:
    return reader.logits(reading, occurrence.surroundings)


def _ranker(name: str) -> Ranker:
    if name == "static":
        return _static
    kind, _, model = str(name).partition(":")
    if kind != "neural":
        raise UsageError(f"unknown ranker {name!r}: use static, neural or neural:MODEL")
    try:
        from sensedb.substitution.neural import neural_ranker
    except ModuleNotFoundError as error:
        raise UsageError(
            f"the neural ranker needs {error.name}: install it with pip install 'sensedb[neural]'"
        ) from error
    return neural_ranker(model)


def _leaning(rows: list[PairRow], style: str) -> Floats:
    """How far each paraphrase leans to `style`, in standard deviations."""
    field, direction = filters.STYLES[style]
    values = np.array([getattr(row, field) for row in rows], np.float32)
    known = values[~np.isnan(values)]
    if not len(known):
        return np.zeros_like(values)
    leaning: Floats = direction * (values - known.mean()) / (known.std() + 0.01)
    return np.nan_to_num(leaning)
