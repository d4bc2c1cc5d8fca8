"""`disambiguate` and `substitutes`: see the methods of `Database`."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from sensedb import filters
from sensedb.connection import Connection
from sensedb.default_senses import default_senses
from sensedb.errors import UsageError
from sensedb.network import Floats
from sensedb.queries import EntryRow, pairs
from sensedb.substitution.features import CANDIDATE_FEATURES, Batch
from sensedb.substitution.fitting import fitted, is_replaceable
from sensedb.substitution.reader import Occurrence, Reader, Target, read_contexts, reader_of
from sensedb.substitution.runs import Runs
from sensedb.substitution.scoring import Ranker, Scores, load_ranker, ranker_named
from sensedb.values import Sense, Substitute

Item = TypeVar("Item")

QUERY_KEYS = ("word", "pos", "context", "offset")
LEAST_CONFIDENCE = 0.05  # A substitute that fewer readers than this accept is not offered.
BATCH_SIZE = 128
DECIMALS = 3  # Later ones are noise, which differs between a batch and a single call.
_WHOLE_NUMBER = re.compile(r"\s*([0-9]{1,9})(?:\.0*)?\s*")
STYLE_STRENGTH = 1.5  # in logits, for a standard deviation among the candidates
_STYLE_STEP = 0.01  # Styles are stored to this precision, so a smaller deviation is noise.
_new = tuple.__new__  # Skips a named tuple's own constructor, which is Python and twice as slow.


def disambiguate(
    connection: Connection,
    word: str,
    pos: str | None = None,
    *,
    context: str,
    offset: int | None = None,
    ranker: str = "static",
) -> list[tuple[Sense, float]]:
    """A sense's probability is that of its entry, by the tagger, times its own within the entry."""
    model, reader = ranker_named(ranker), reader_of(connection)
    if context is None:
        raise UsageError("disambiguate needs a context: a sentence that holds the word")
    if not (target := reader.locate(word, pos, context, offset)):
        return []
    (occurrences,) = read_contexts([target])
    batch = Batch(reader, occurrences, model.evidence)
    by_entry: dict[EntryRow, Any] = {}
    for one, shares in zip(
        occurrences, batch.senses.split(model.sense_probabilities(batch)), strict=True
    ):
        entry = one.reading.entry
        by_entry[entry] = by_entry.get(entry, 0) + one.reading.weight * shares
    found = [
        pair
        for entry, shares in by_entry.items()
        for pair in zip(
            default_senses(connection, entry.word, entry.pos, True), shares.tolist(), strict=True
        )
    ]
    return sorted(found, key=lambda pair: -pair[1])


class Substituter:
    """Answers queries under one set of options, which it checks once."""

    def __init__(
        self,
        connection: Connection,
        *,
        relations: str | Iterable[str] | None = None,
        style: str | None = None,
        limit: int | None = 10,
        ranker: str = "static",
        **defaults: Any,
    ) -> None:
        """`defaults` stand in for those of `QUERY_KEYS` that a query lacks."""
        if unknown := defaults.keys() - QUERY_KEYS:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        filters.check_style(style)
        filters.check_count("limit", limit, 0)
        self._relations = filters.relation_set(relations) if relations is not None else None
        self._style, self._defaults = style, defaults
        self._limit = None if limit is None else min(limit, sys.maxsize)
        self._ranker, self._connection = ranker_named(ranker), connection
        self._reader = reader_of(connection)

    def locate(self, query: object) -> Target | None:
        """A query's word in its context. Other keys are ignored, so a corpus's records will do."""
        fields = query if isinstance(query, dict | Mapping) else {}
        folded = {str(key).strip().lower(): value for key, value in fields.items()}
        named = {**self._defaults, **folded, **fields}  # A table's headings may have capitals.
        if "word" not in folded:
            raise UsageError(
                f"expected a mapping of {', '.join(QUERY_KEYS)}, with at least the word"
            )
        word, pos, context, offset = named["word"], *map(named.get, QUERY_KEYS[1:])
        if isinstance(offset, str | float) and (whole := _WHOLE_NUMBER.fullmatch(str(offset))):
            offset = int(whole[1])  # Spreadsheets and data frames write `4.0` and "4".
        return self._reader.locate(word, pos, context, offset)

    def answer(self, targets: Sequence[Target | None]) -> list[list[Substitute]]:
        self._reader = reader_of(self._connection)
        answers: list[list[Substitute]] = [[] for _ in targets]
        known = {number: target for number, target in enumerate(targets) if target}
        read = zip(known, read_contexts(list(known.values())), strict=True)
        chosen = {number: found[0] for number, found in read if is_replaceable(found[0])}
        # A language model has nothing to read where there is no context.
        groups: dict[bool, list[int]] = {}
        for number, occurrence in chosen.items():
            groups.setdefault(occurrence.target.has_context, []).append(number)
        for has_context, numbers in groups.items():
            ranker: Ranker = self._ranker if has_context else load_ranker("static")
            scores = ranker.score(self._reader, [chosen[number] for number in numbers])
            for number, found in zip(numbers, self._best(scores), strict=True):
                answers[number] = found
        return answers

    def _best(self, scores: Scores) -> Iterator[list[Substitute]]:
        batch, runs, chances = scores.batch, scores.batch.candidates, scores.log_probabilities
        if self._style:
            leanings = [leaning(self._reader, one, self._style) for one in batch.occurrences]
            chances = runs.log_softmax(chances + STYLE_STRENGTH * np.concatenate(leanings))
        # The rows that are offered: by occurrence, and then by falling probability.
        owners = runs.spread(np.arange(len(runs.sizes)))
        is_offered = scores.confidences >= LEAST_CONFIDENCE
        if not batch.occurrences[0].target.has_context:  # Each member fits some sentence.
            is_offered |= scores.features[:, CANDIDATE_FEATURES.index("share")] > 0
        order = np.flatnonzero(is_offered)
        order = order[np.lexsort((-chances[order], owners[order]))]
        offered = Runs.of(np.bincount(owners[order], minlength=len(runs.sizes)).tolist())
        columns = (
            order - runs.starts[owners[order]],
            np.exp(chances[order], dtype=float).round(DECIMALS + 1),
            scores.confidences[order].astype(float).round(DECIMALS),
        )
        values = list(zip(*(column.tolist() for column in columns), strict=True))
        for occurrence, entry, senses, ranked in zip(
            batch.occurrences,
            batch.entries,
            batch.senses.split(scores.senses),
            offered.split(values),
            strict=True,
        ):
            of_row = {
                one[0]: one
                for one in ranked
                if self._relations is None or entry.kinds[one[0]].relation in self._relations
            }
            numbers = (entry.memberships.T * senses).argmax(axis=1).tolist()
            ids, fitting = entry.senses.ids, fitted(self._reader, occurrence, entry, of_row)
            yield [
                _new(Substitute, (text, lemma.text, score, ids[numbers[row]], confidence))
                for row, text, lemma in islice(fitting, self._limit)
                for _, score, confidence in (of_row[row],)
            ]


def substitutes_many(
    connection: Connection, queries: Iterable[Mapping[str, Any]], **options: Any
) -> Iterator[list[Substitute]]:
    substituter = Substituter(connection, **options)

    def targets() -> Iterator[Target | None]:
        for number, query in enumerate(queries, 1):
            try:
                yield substituter.locate(query)
            except UsageError as error:
                raise UsageError(f"query {number}: {error}") from None

    for batch in batches(targets()):
        yield from substituter.answer(batch)


def batches(items: Iterable[Item], size: int = BATCH_SIZE) -> Iterator[list[Item]]:
    """Runs of items. If reading one fails, those before it are still given."""
    batch: list[Item] = []
    try:
        for item in items:
            batch.append(item)
            if len(batch) == size:
                full, batch = batch, []
                yield full
    except Exception:
        yield batch
        raise
    yield batch


def leaning(reader: Reader, occurrence: Occurrence, style: str) -> Floats:
    """How far each candidate leans to `style`, in standard deviations."""
    field, direction = filters.STYLES[style]
    entry = occurrence.reading.entry
    rows, ranks = pairs(reader.connection, entry), reader.candidates(entry).ranks
    values = np.array([getattr(rows[rank], field) for rank in ranks], np.float32)
    known = values[~np.isnan(values)]
    if not len(known):
        return np.zeros_like(values)
    standard: Floats = direction * (values - known.mean()) / (known.std() + _STYLE_STEP)
    return np.nan_to_num(standard)
