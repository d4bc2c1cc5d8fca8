"""Scoring ranked substitutes (McCarthy and Navigli 2007; GAP from Kishida 2005)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from sensedb.database import Database
from sensedb.errors import UsageError
from sensedb.substitution.reader import reader_of
from sensedb.values import Substitute
from sensedb_build.evaluate.substitutes_data import Item, spelling


class Scores(NamedTuple):
    """Percentages over all items: one without a guess scores 0."""

    items: int
    best: float  # the first guess's share of the item's answers
    best_mode: float  # whether it is the commonest answer, where one answer is
    oot: float  # the share of the first ten guesses
    oot_mode: float
    p_at_1: float  # whether anyone gave the first guess
    gap: float  # of the guesses that are an answer for some sentence with the same word
    recall: float  # the share of all the guesses


def score_rankings(items: Sequence[Item], rankings: Iterable[Iterable[str]]) -> Scores:
    """Score each item's guesses, best first. A repeated guess counts once."""
    pools = defaultdict[tuple[str, str], set[str]](set)
    for item in items:
        pools[item.word, item.pos].update(item.gold)
    columns = defaultdict[str, list[float]](list)
    for item, ranking in zip(items, rankings, strict=True):
        guesses = list(dict.fromkeys(map(spelling, ranking)))
        shares = [item.gold[guess] / item.gold.total() for guess in guesses]
        pool = pools[item.word, item.pos]
        columns["best"].append(sum(shares[:1]))
        columns["oot"].append(sum(shares[:10]))
        columns["p_at_1"].append(any(shares[:1]))
        columns["gap"].append(gap(item.gold, [guess for guess in guesses if guess in pool]))
        columns["recall"].append(sum(shares))
        if mode := _mode(item.gold):
            columns["best_mode"].append(mode in guesses[:1])
            columns["oot_mode"].append(mode in guesses[:10])
    means = (round(100 * fmean(columns[name] or [0]), 2) for name in Scores._fields[1:])
    return Scores(len(items), *means)


def gap(gold: Counter[str], guesses: Iterable[str]) -> float:
    """Generalised average precision: 1 for the gold answers in order of their counts."""

    def summed_precision(counts: list[int]) -> float:
        ranked = enumerate(zip(counts, accumulate(counts), strict=True), 1)
        return sum(total / rank for rank, (count, total) in ranked if count)

    ideal = summed_precision(sorted(gold.values(), reverse=True))
    return summed_precision([gold[guess] for guess in guesses]) / ideal


def _mode(gold: Counter[str]) -> str | None:
    (first, count), *rest = gold.most_common(2)
    return None if rest and rest[0][1] == count else first


def offset_in(db: Database, item: Item) -> int | None:
    """Where the item's word is. Some of CoInCo's indices are a token out, and some miss it."""
    starts = [token.start() for token in re.finditer(r"\S+", item.context)]
    for offset in sorted(starts, key=lambda start: abs(start - item.offset)):
        with suppress(UsageError):
            reader_of(db.connection).locate(item.word, item.pos, item.context, offset)
            return offset
    return None


def ranked(db: Database, items: Sequence[Item], ranker: str) -> list[list[Substitute]]:
    """All of each item's substitutes, best first."""
    queries = (
        {"word": item.word, "pos": item.pos}
        | ({} if (at := offset_in(db, item)) is None else {"context": item.context, "offset": at})
        for item in items
    )
    return list(db.substitutes_many(queries, limit=None, ranker=ranker))
