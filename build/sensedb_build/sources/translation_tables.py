"""Dictionaries of word pairs, and the translation tables of Moses and fast_align."""

from array import array
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sensedb.errors import InputError
from sensedb_build.sources.cells import (
    holds_lists,
    is_count,
    is_missing,
    is_number,
    parse_counts,
    split_list,
)
from sensedb_build.sources.delimiters import SPACES
from sensedb_build.sources.headings import IGNORED, place_of
from sensedb_build.sources.lines import OnBadLine, excerpt, line_error
from sensedb_build.sources.links import Links, Side
from sensedb_build.sources.rows import MAX_TITLE_ROWS, Table, lacks_cells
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


def read_translation_table(table: Table, tally: Tally, on_bad: OnBadLine) -> Links:
    """Rows of two phrases, perhaps with a number or a part of speech."""
    path, places = table.path, _places(table)
    sample = [_arrange(row, places, table) for _, row in table.sample]
    later = sample[len(sample) // 2 :]  # past any titles
    weighted = 2 * sum(any(map(is_count, row[2:])) for row in later) >= len(later)
    has_lists = [holds_lists([row[side] for row in sample if len(row) > 1]) for side in (0, 1)]
    spellings = Numbering(), Numbering()
    first, second, tags = array("i"), array("i"), array("b")
    numbers: list[str] = []
    for sides, value, pos in _entries(table, places, weighted, tally, on_bad):
        items = (split_list(text) if has_lists[at] else [text] for at, text in enumerate(sides))
        for one, other in product(*items):
            first.append(spellings[0][one])
            second.append(spellings[1][other])
            numbers.append(value)
            tags.append(pos)
    if not first:
        raise InputError(f"{path}: no usable row")
    ids = np.asarray(first), np.asarray(second)
    weight, given = (
        _joint(_parsed(numbers, path), ids, path) if weighted else (np.ones(len(tags)), None)
    )
    for side, side_ids in zip(spellings, ids, strict=True):
        if weighted:
            weight[np.isin(side_ids, [side.get(word, -1) for word in _EMPTY_WORDS])] = 0
    kind = "a dictionary" if not weighted else "counts" if given is None else "probabilities"
    lists = ", with lists in its cells" if any(has_lists) else ""
    tally.understood[path.name] = table.describe(kind + lists, places)
    english: Side | None = 0 if "english" in table.header else None
    texts = list(spellings[0]), list(spellings[1])
    return Links(path, texts, ids, weight, np.asarray(tags), english, given)


def _entries(
    table: Table, places: list[int], weighted: bool, tally: Tally, on_bad: OnBadLine
) -> Iterator[tuple[list[str], str, int]]:
    """Each good row's two sides, its number as it is spelled, and its part of speech."""
    name, has_begun = table.path.name, bool(table.header)
    for number, row in table.rows:
        try:
            if len(row) < 2:
                raise ValueError(lacks_cells(row, ("a word", "its translation")))
            cells = _arrange(row, places, table)
            value, pos = _number_and_pos(cells[2:], weighted)
            if max(len(cells[0]), len(cells[1])) > MAX_TERM_LENGTH:
                raise ValueError(PROBLEMS[TOO_LONG])
        except ValueError as error:
            if not has_begun and number <= MAX_TITLE_ROWS and _is_split_title(row, table):
                table.layout.append(f"title {excerpt(' '.join(row))}")
                continue
            on_bad(line_error(table.path, number, str(error)))
        else:
            if not (has_begun or weighted):
                table.refuse_unknown_header("`english` and `foreign`", number)
            has_begun = True
            yield cells[:2], value, pos
        tally.read[name] += 1


def _is_split_title(row: list[str], table: Table) -> bool:
    """A title that holds the delimiter, as any does between spaces, has several cells."""
    return row[0][:1].isupper() and (table.delimiter == SPACES or " " in row[0])


def named_sides(header: list[str]) -> list[int]:
    """The places of the two languages' columns, English first if the header names it."""
    for names in HEADERS:
        if len(places := [at for name in names if (at := place_of(name, header)) is not None]) == 2:
            return places
    return []


def _places(table: Table) -> list[int]:
    """Where a header puts the two sides, then the number and the part of speech."""
    header = table.header
    number = [name for name in ("probability", "count", "score") if name in header][:1]
    places = named_sides(header) + [header.index(n) for n in (*number, "pos") if n in header]
    for place, name in enumerate(header):
        cells = [row[place].partition(" ")[0] for _, row in table.sample if place < len(row)]
        is_unknown = place not in places and name not in IGNORED
        if is_unknown and not number and 2 * sum(map(is_count, cells)) > len(cells):
            raise InputError(
                f"{table.path}: {excerpt(table.headings[place])} holds numbers; head it `count`, "
                "`probability` or, to ignore it, `notes`"
            )
    return places


def _arrange(row: list[str], places: list[int], table: Table) -> list[str]:
    """The two sides, and then the cells that may hold a number or a part of speech."""
    if places:
        row = [row[at] if at < len(row) else "" for at in places] + row[len(table.header) :]
    if table.delimiter == "|||" and len(row) > 2 and is_number(score := row[2].partition(" ")[0]):
        return [row[0], row[1], score]  # A Moses phrase table: four scores, then more fields.
    return row


def _number_and_pos(cells: list[str], weighted: bool) -> tuple[str, int]:
    value, pos = "", UNKNOWN
    for cell in cells:
        if pos == UNKNOWN and (index := pos_index(cell)) is not None:
            pos = index
        elif weighted and not value and is_count(cell):
            value = cell
        elif not is_missing(cell):
            expected = "a number, and one only," if weighted else "at most a part of speech"
            raise ValueError(
                f"expected {expected} after the two words, but found {excerpt(cell)}; "
                "phrases need tabs between the columns"
            )
    if weighted and not value:
        raise ValueError("expected a number after the two words, as on the other lines")
    return value, pos


def _parsed(numbers: list[str], path: Path) -> NDArray[np.float64]:
    try:
        return np.array(parse_counts(numbers))
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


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
