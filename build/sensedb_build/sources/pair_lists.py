"""Plain lists of pairs, each perhaps with a part of speech, a score and a relation."""

from collections.abc import Callable, Iterator
from itertools import islice
from math import nan
from pathlib import Path

import numpy as np

from sensedb.errors import InputError
from sensedb.labels import RELATIONS
from sensedb_build.sources.lines import Line, OnBadLine, excerpt, line_error
from sensedb_build.sources.records import MAX_SCORE, RECORD, Records
from sensedb_build.sources.rows import Table, is_number, missing_cells, parse_number, parse_table
from sensedb_build.sources.vocabulary import PROBLEMS, Vocabulary, pos_index, relation_index
from sensedb_build.tables import UNKNOWN, Tally

MAX_SOURCES = 10_000

_SIDES = ("phrase", "paraphrase")
_BATCH_ROWS = 4096

Cells = dict[str, str]


class Sources(dict[str, int]):
    """Numbers the names of sources as they come."""

    def __missing__(self, name: str) -> int:
        if len(self) == MAX_SOURCES:
            raise InputError(f"the inputs name more sources than the limit of {MAX_SOURCES:,}")
        self[name] = len(self)
        return self[name]


def read_pair_list(
    lines: Iterator[Line],
    path: Path,
    vocabulary: Vocabulary,
    sources: Sources,
    tally: Tally,
    on_bad: OnBadLine,
) -> Iterator[Records]:
    """The rows of a pair list, in batches."""
    table = parse_table(lines, path, [_SIDES], on_bad)
    name_cells = _by_header(table.header) if table.header else _by_content
    if not table.header:
        _refuse_scored_words(table, path)
    stem = Path(path.name.removesuffix(".gz")).stem

    def records() -> Iterator[tuple[float, ...]]:
        for number, row in table.rows:
            tally.read[path.name] += 1
            try:
                if len(row) < 2:
                    on_bad(missing_cells(path, (number, row), _SIDES))
                    continue
                cells = name_cells(row)
                left, right = vocabulary[cells["phrase"]], vocabulary[cells["paraphrase"]]
                if left in PROBLEMS or right in PROBLEMS:
                    raise ValueError(PROBLEMS[min(left, right)])
                yield left, right, *_values(cells), sources[cells.get("source") or stem], False
            except ValueError as error:
                on_bad(line_error(path, number, str(error)))

    remaining = records()
    while batch := list(islice(remaining, _BATCH_ROWS)):
        yield np.array(batch, dtype=RECORD)


def _by_header(header: list[str]) -> Callable[[list[str]], Cells]:
    def name_cells(row: list[str]) -> Cells:
        if any(row[len(header) :]):
            raise ValueError(
                f"expected the header's {len(header)} columns, but found {len(row)}; "
                "a cell that holds the delimiter needs quotes"
            )
        return {"phrase": "", "paraphrase": "", **dict(zip(header, row, strict=False))}

    return name_cells


def _by_content(row: list[str]) -> Cells:
    """Tags, numbers and relations cannot be mistaken for each other, so any order will do."""
    cells = {"phrase": row[0], "paraphrase": row[1]}
    for cell in filter(None, row[2:]):
        if is_number(cell):
            name = "score"
        elif pos_index(cell) is not None:
            name = "pos"
        elif relation_index(cell) is not None:
            name = "relation"
        else:
            raise ValueError(
                "expected a part of speech, a number as score or a relation after the pair, but "
                f"found {excerpt(cell)}; other layouts need a header with phrase and paraphrase"
            )
        if name in cells:
            raise ValueError(
                f"expected one {name}, but found {cells[name]!r} and {cell!r}; "
                "add a header, and quote any cell that holds the delimiter"
            )
        cells[name] = cell
    return cells


def _values(cells: Cells) -> tuple[int, float, int, float, float, float]:
    """The record's fields from `pos` to `cost`."""
    pos = pos_index(tag) if (tag := cells.get("pos")) else UNKNOWN
    if pos is None:
        raise ValueError(f"expected a part of speech such as n or NN, but found {tag!r:.60}")
    relation = relation_index(label) if (label := cells.get("relation")) else UNKNOWN
    if relation is None:
        raise ValueError(f"expected a relation ({', '.join(RELATIONS)}), but found {label!r:.60}")
    score = parse_number(text) if (text := cells.get("score")) else nan
    if abs(score) > MAX_SCORE:
        raise ValueError(f"expected a score of about 1 to 5, but found {text!r:.60}")
    probability = parse_number(text) if (text := cells.get("probability")) else nan
    if probability < 0 or probability > 1:
        raise ValueError(f"expected a probability from 0 to 1, but found {text!r:.60}")
    return pos, score, relation, nan, probability, nan


def _refuse_scored_words(table: Table, path: Path) -> None:
    """A list of words and their numbers would otherwise pass for pairs."""
    lopsided = [
        number
        for number, row in table.sample
        if len(row) > 1 and is_number(row[0]) != is_number(row[1])
    ]
    if len(lopsided) > max(0.9 * len(table.sample), 2):
        raise line_error(
            path,
            lopsided[0],
            "expected a phrase and a paraphrase first, but one of those columns holds numbers; "
            "add a header that names the columns",
        )
