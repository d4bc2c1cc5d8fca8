"""The SWORDS benchmark (Lee et al. 2021): people's yes or no for many substitutes of each word."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from sensedb.errors import InputError, UsageError
from sensedb.labels import parse_pos
from sensedb.text import normalize
from sensedb.values import Substitute
from sensedb_build.evaluate.substitutes_data import Item, spelling
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.sources.lines import open_bytes

GUESSES = 10


class Judged(NamedTuple):
    """An item whose `gold` counts the votes in favour of each substitute, out of its `votes`."""

    item: Item
    votes: Counter[str]

    def accepts(self, substitute: str) -> bool:
        return 2 * self.item.gold[substitute] > self.votes[substitute]


class SwordsScores(NamedTuple):
    """Percentages."""

    items: int
    f_lenient: float  # F at 10, without the guesses that nobody judged
    f_strict: float  # with those as wrong
    first: float  # the items whose first guess is acceptable
    surest: float  # the same, in the quarter of the items whose first guess has most confidence
    expected: float  # the mean confidence of the judged guesses among each first ten
    accepted: float  # the share of those that are acceptable


def read_swords(path: Path) -> list[Judged]:
    """Substitutes are lemmatised and merged, without the target's lemma and the unsure votes."""
    try:
        with open_bytes(path) as file:
            data = json.load(file)
        labels = defaultdict(list)
        for name, substitute in data["substitutes"].items():
            labels[substitute["target_id"]].append(
                (substitute["substitute"], data["substitute_labels"][name])
            )
        return [
            _judged(target, data["contexts"][target["context_id"]]["context"], labels[name])
            for name, target in data["targets"].items()
        ]
    except (AttributeError, ValueError, KeyError, TypeError, UsageError) as error:
        raise InputError(f"{path}: expected SWORDS's JSON ({error})") from None


def _judged(target: dict[str, str], context: str, labels: list[tuple[str, list[str]]]) -> Judged:
    pos, word = parse_pos(target["pos"]), normalize(target["target"])
    judged = Judged(Item(word, pos, context, int(target["offset"]), Counter()), Counter())
    for text, votes in labels:
        if (lemma := lemma_of(text, pos)) != lemma_of(word, pos):
            judged.item.gold[lemma] += sum(vote.startswith("TRUE") for vote in votes)
            judged.votes[lemma] += sum(vote != "UNSURE" for vote in votes)
    return judged


def lemma_of(text: str, pos: str) -> str:
    return spelling(load_lexicon().lemma(normalize(text), pos))


def score_swords(items: Sequence[Judged], rankings: Sequence[Sequence[Substitute]]) -> SwordsScores:
    """F is twice the acceptable guesses, over the guesses plus the most that could be right."""
    possible = sum(min(GUESSES, sum(map(one.accepts, one.votes))) for one in items)
    strict: list[bool] = []
    lenient, firsts, judged = [], [], []
    for one, ranking in zip(items, rankings, strict=True):
        confidences: dict[str, float] = {}
        for guess in ranking:
            confidences.setdefault(lemma_of(guess.lemma, one.item.pos), guess.confidence)
        guesses = list(confidences)
        strict += map(one.accepts, guesses[:GUESSES])
        lenient += [one.accepts(guess) for guess in guesses if one.votes[guess]][:GUESSES]
        firsts += [(confidences[guess], one.accepts(guess)) for guess in guesses[:1]] or [
            (0, False)
        ]
        judged += [(confidences[g], one.accepts(g)) for g in guesses[:GUESSES] if one.votes[g]]
    firsts.sort(key=lambda first: -first[0])
    shares = (
        *(2 * sum(right) / max(len(right) + possible, 1) for right in (lenient, strict)),
        *(fmean(right for _, right in firsts[:n]) for n in (len(items), -(-len(items) // 4))),
        *(fmean(column) for column in zip(*judged or [(0, False)], strict=True)),
    )
    return SwordsScores(len(items), *(round(100 * share, 2) for share in shares))
