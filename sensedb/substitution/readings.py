"""Which entry and inflection a written word stands for: `saw` is a tool, or the past of `see`."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from sensedb.connection import Connection
from sensedb.queries import EntryRow, find_entries
from sensedb.substitution import queries
from sensedb.substitution.context import TAGS
from sensedb.substitution.grammar import grammar

_UNINFLECTED = {"n": "NN", "v": "VB", "a": "JJ", "r": "RB", "x": "X"}
_COMPARED = ("JJR", "JJS", "RBR", "RBS")
_UNLISTED_USES = 0.3  # Added to each entry's count of uses.
_LEAST_TAG_PROBABILITY = 1e-4


class Reading(NamedTuple):
    entry: EntryRow
    tag: str  # a Penn tag; empty if the form is not inflected
    column: int  # the place in `TAGS` of the tag that the tagger would give it
    weight: float  # its share of the form's uses with that tag; in context, its probability


def readings_by_form(
    connection: Connection, word: str, pos: str | None
) -> dict[str, list[Reading]]:
    """For each form of the entries that `word` may stand for, its readings before any context."""
    found = defaultdict(list)
    for place, entry in enumerate(find_entries(connection, word, pos, exact=False)):
        uses = 1 / (place + 1) if entry.uses is None else entry.uses + _UNLISTED_USES
        for form, listed in queries.forms(connection, entry) if entry.k else ():
            tags = listed.replace("VBP", "").split()
            is_plural = entry.pos == "n" and form.rpartition(" ")[2] in grammar().plural
            for tag in dict.fromkeys(
                [""] * (form == entry.word) + ["NNS"] * is_plural + tags or [""]
            ):
                column = TAGS.index(tag if tag in TAGS else _UNINFLECTED[entry.pos])
                found[form].append(Reading(entry, "NNS" if is_plural else tag, column, uses))
    return {form: _as_shares(readings) for form, readings in found.items()}


def _as_shares(readings: list[Reading]) -> list[Reading]:
    # WordNet lists `faster` as a lemma, but its substitutes should be comparatives. One that is
    # commoner than its base, as `later` is, has a meaning of its own.
    compared = {r.entry.pos: r.weight for r in reversed(readings) if r.tag in _COMPARED}
    readings = [r for r in readings if r.tag or r.weight > compared.get(r.entry.pos, 0)]
    totals: dict[int, float] = defaultdict(float)
    for reading in readings:
        totals[reading.column] += reading.weight
    return [Reading(*reading[:3], reading.weight / totals[reading.column]) for reading in readings]


def likeliest(readings: list[Reading], tags: Sequence[float]) -> list[tuple[Reading, float]]:
    """The readings with their probabilities, given those of the `TAGS`. The likeliest is first.

    Each comes with the probability of its entry, in any inflection.
    """
    if len(readings) == 1:
        return [(readings[0], readings[0].weight)]
    weights = [(tags[column] + _LEAST_TAG_PROBABILITY) * share for _, _, column, share in readings]
    total, weighed = sum(weights), []
    of_entry: dict[int, float] = defaultdict(float)
    for (entry, tag, column, _), weight in zip(readings, weights, strict=True):
        weighed.append(Reading(entry, tag, column, weight / total))
        of_entry[entry.id] += weight / total
    weighed.sort(key=attrgetter("weight"), reverse=True)
    return [(one, of_entry[one.entry.id]) for one in weighed]
