"""Which entry and inflection a written word stands for: `saw` is a tool, or the past of `see`."""

from collections import defaultdict
from math import exp
from typing import NamedTuple

from sensedb.connection import Connection
from sensedb.queries import EntryRow, find_entries
from sensedb.substitution import queries
from sensedb.substitution.vectors import WORD_CLASSES, Surroundings

# Roughly each form's share of a word's occurrences. The uninflected form has no tag.
_SHARES = {"": 0.7, "NNS": 0.28, "VBD": 0.25, "VBN": 0.22, "VBG": 0.15, "VBZ": 0.1, "VBP": 0.1}
_UNINFLECTED_VERB, _COMPARATIVE = 0.33, 0.04
_NAMED_BONUS = 4  # for the entry that the caller spelled out
_UNLISTED_USES = 0.3
# WordNet lists `bigger` as a lemma, but its substitutes should be comparatives.
_LISTED_COMPARATIVE = 0.02
_CONTEXT_POWER = 1.5


class Reading(NamedTuple):
    entry: EntryRow
    tag: str
    weight: float


def readings_by_form(
    connection: Connection, word: str, pos: str | None
) -> dict[str, list[Reading]]:
    """For each form of the entries that `word` may stand for, its readings before any context."""
    found = defaultdict(list)
    for place, entry in enumerate(find_entries(connection, word, pos, exact=False)):
        if not entry.k:
            continue
        weight = 1 / (place + 1) if entry.uses is None else entry.uses + _UNLISTED_USES
        weight *= _NAMED_BONUS if entry.word == word else 1
        for form, tags in queries.forms(connection, entry):
            for tag in [""] * (form == entry.word) + tags.split() or [""]:
                found[form].append(Reading(entry, tag, weight * _share(entry.pos, tag)))
    return {form: _preferring_comparatives(readings) for form, readings in found.items()}


def _preferring_comparatives(readings: list[Reading]) -> list[Reading]:
    if not any(reading.tag in ("JJR", "JJS") for reading in readings):
        return readings
    return [
        Reading(entry, tag, weight * (_LISTED_COMPARATIVE if (entry.pos, tag) == ("a", "") else 1))
        for entry, tag, weight in readings
    ]


def likeliest(readings: list[Reading], surroundings: Surroundings | None) -> list[Reading]:
    """The readings with weights that sum to 1, given the context. The likeliest comes first."""
    if len(readings) == 1:
        return [Reading(readings[0].entry, readings[0].tag, 1.0)]
    weights = [reading.weight for reading in readings]
    if surroundings:
        fit = dict(zip(WORD_CLASSES, (_CONTEXT_POWER * surroundings.classes).tolist(), strict=True))
        weights = [weight * exp(fit.get(tag, fit[entry.pos])) for entry, tag, weight in readings]
    total = sum(weights)
    weighed = (Reading(r.entry, r.tag, w / total) for r, w in zip(readings, weights, strict=True))
    return sorted(weighed, key=lambda reading: -reading.weight)


def _share(pos: str, tag: str) -> float:
    return _UNINFLECTED_VERB if (pos, tag) == ("v", "") else _SHARES.get(tag, _COMPARATIVE)
