"""Dictionaries of word pairs, and the translation tables of Moses and fast_align."""

from array import array
from math import nan
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sensedb.errors import InputError
from sensedb_build.sources.lines import OnBadLine, excerpt, line_error
from sensedb_build.sources.links import Links, Side
from sensedb_build.sources.rows import Row, Table, is_number, lacks_cells, parse_number
from sensedb_build.sources.vocabulary import (
    MAX_TERM_LENGTH,
    PROBLEMS,
    TOO_LONG,
    Numbering,
    pos_index,
)
from sensedb_build.tables import UNKNOWN, Ints, Tally

HEADERS = [
    ("english", "foreign"),
    ("phrase", "foreign"),
    ("phrase", "paraphrase"),
]

_EMPTY_WORDS = ("NULL", "<eps>")
_MIN_PROBABILITY = 1e-7  # Moses prints seven decimals; fast_align goes on to e-100.
_ROUNDING = 0.02


def read_translation_table(table: Table, path: Path, tally: Tally, on_bad: OnBadLine) -> Links:
    """Rows of two phrases, perhaps with a number or a part of speech."""
    _refuse_sentences(table.sample, path)
    places = _places(table.header)
    spellings = Numbering(), Numbering()
    first, second, numbers, tags = array("i"), array("i"), array("d"), array("b")
    weighted = 2 * sum(_has_number(row, places) for _, row in table.sample) > len(table.sample)
    for number, row in table.rows:
        tally.read[path.name] += 1
        try:
            if len(row) < 2:
                raise ValueError(lacks_cells((number, row), ("a word", "its translation")))
            one, other, *rest = _arrange(row, places)
            value, pos = _number_and_pos(rest, weighted)
            if len(one) > MAX_TERM_LENGTH or len(other) > MAX_TERM_LENGTH:
                raise ValueError(PROBLEMS[TOO_LONG])
        except ValueError as error:
            on_bad(line_error(path, number, str(error)))
            continue
        first.append(spellings[0][one])
        second.append(spellings[1][other])
        numbers.append(value)
        tags.append(pos)
    if not first:
        raise InputError(f"{path}: no usable row")
    ids = np.asarray(first), np.asarray(second)
    weight, given = (
        _joint(np.asarray(numbers), ids, path) if weighted else (np.ones(len(tags)), None)
    )
    for side, side_ids in zip(spellings, ids, strict=True):
        if weighted:
            weight[np.isin(side_ids, [side.get(word, -1) for word in _EMPTY_WORDS])] = 0
    english: Side | None = 0 if "english" in (table.header or ()) else None
    texts = list(spellings[0]), list(spellings[1])
    return Links(str(path), texts, ids, weight, np.asarray(tags), english, given)


def _places(header: list[str] | None) -> list[int] | None:
    """Where a header puts the two sides, then the number and the part of speech."""
    if header is None:
        return None
    sides = next(names for names in HEADERS if set(names) <= set(header))
    number = [name for name in ("probability", "count", "score") if name in header][:1]
    return [header.index(name) for name in (*sides, *number, "pos") if name in header]


def _arrange(row: list[str], places: list[int] | None) -> list[str]:
    if places is not None:
        return [row[place] if place < len(row) else "" for place in places]
    if len(row) > 2 and " " in row[2] and is_number(first := row[2].split()[0]):
        return [row[0], row[1], first]  # A Moses phrase table: four scores, then more fields.
    return row


def _has_number(row: list[str], places: list[int] | None) -> bool:
    return any(map(is_number, _arrange(row, places)[2:]))


def _number_and_pos(cells: list[str], weighted: bool) -> tuple[float, int]:
    value, pos = None, UNKNOWN
    for cell in filter(None, cells):
        if pos == UNKNOWN and (index := pos_index(cell)) is not None:
            pos = index
        elif weighted and value is None:
            value = parse_number(cell)
        else:
            expected = "one probability" if weighted else "at most a part of speech"
            raise ValueError(
                f"expected {expected} after the two words, but found {excerpt(cell)}; "
                "phrases need tabs between the columns"
            )
    if weighted and value is None:
        raise ValueError("expected a probability after the two words, as on the other lines")
    return nan if value is None else value, pos


def _joint(
    numbers: NDArray[np.float64], ids: tuple[Ints, Ints], path: Path
) -> tuple[NDArray[np.float64], Side | None]:
    """Weights in proportion to p(e, f), from counts, probabilities or their logarithms."""
    if numbers.min() < 0:
        if numbers.max() > _ROUNDING:
            raise InputError(f"{path}: expected probabilities or their logarithms, not a mixture")
        numbers = np.exp(numbers)
    # Probabilities sum to 1 over each word that they are conditioned on, or to less once pruned.
    sums = [np.bincount(side, numbers) for side in ids]
    overfull = [float(np.mean(total > 1 + _ROUNDING)) for total in sums]
    if min(overfull) > _ROUNDING or numbers.max() > 1 + _ROUNDING:
        return numbers / numbers.max(), None
    shortfall = [float(np.mean(abs(1 - total))) for total in sums]
    given: Side = 0 if (overfull[0], shortfall[0]) <= (overfull[1], shortfall[1]) else 1
    numbers = np.where(numbers < _MIN_PROBABILITY, 0, numbers)
    # The table lacks its words' frequencies; how many translations each has stands in for them.
    return numbers * np.bincount(ids[given], numbers > 0)[ids[given]], given


def _refuse_sentences(sample: list[Row], path: Path) -> None:
    def is_sentence(text: str) -> bool:
        return len(text.split()) > 7 or (len(text) > 2 and text.endswith(tuple(".?!。？！")))

    sentences = sum(len(row) > 1 and all(map(is_sentence, row[:2])) for _, row in sample)
    if 2 * sentences > len(sample):
        raise InputError(
            f"{path}: holds sentences without word links; align them first, with fast_align or "
            "eflomal, and give the text and the links together, joined by a comma"
        )
