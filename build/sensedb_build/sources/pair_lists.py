"""Plain lists of pairs, each perhaps with a part of speech, a score and a relation."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, zip_longest
from math import nan
from pathlib import Path

import numpy as np

from sensedb.labels import RELATIONS
from sensedb_build.sources.lines import Line, OnBadLine, excerpt, line_error
from sensedb_build.sources.records import MAX_SCORE, RECORD, Records
from sensedb_build.sources.rows import Row, Table, is_number, lacks_cells, parse_number, parse_table
from sensedb_build.sources.vocabulary import (
    PROBLEMS,
    Numbering,
    Vocabulary,
    pos_index,
    relation_index,
)
from sensedb_build.tables import UNKNOWN, Tally

MAX_SOURCES = 10_000

_SIDES = ("phrase", "paraphrase")
_BATCH_ROWS = 256
_UNANNOTATED = np.array((0, 0, UNKNOWN, nan, UNKNOWN, nan, nan, nan, 0, False), dtype=RECORD)

Column = Sequence[str]


def read_pair_list(
    lines: Iterator[Line],
    path: Path,
    vocabulary: Vocabulary,
    sources: Numbering,
    tally: Tally,
    on_bad: OnBadLine,
) -> Iterator[Records]:
    """The rows of a pair list, in batches."""
    table = parse_table(lines, path, [_SIDES], on_bad)
    if not table.header:
        _refuse_scored_words(table, path)
    stem = Path(path.name.removesuffix(".gz")).stem

    def convert(rows: list[Row]) -> Iterator[Records]:
        # Whole columns convert fastest. A batch that fails is halved until the bad row is alone.
        try:
            records = _records(_columns(rows, table.header), vocabulary, sources, stem)
        except ValueError as error:
            if len(rows) == 1:
                on_bad(line_error(path, rows[0][0], str(error)))
            else:
                yield from convert(rows[: len(rows) // 2])
                yield from convert(rows[len(rows) // 2 :])
        else:
            yield records

    while batch := list(islice(table.rows, _BATCH_ROWS)):
        tally.read[path.name] += len(batch)
        yield from convert(batch)


def _columns(rows: list[Row], header: list[str] | None) -> dict[str, Column]:
    """The rows' cells, by the name of their column."""
    cells = [row_cells for _, row_cells in rows]
    needed = max(map(header.index, _SIDES)) + 1 if header else len(_SIDES)
    if min(map(len, cells)) < needed:
        raise ValueError(lacks_cells(rows[0], _SIDES))
    columns = list(zip_longest(*cells, fillvalue=""))
    if header:
        if any(map(any, columns[len(header) :])):
            raise ValueError(
                f"expected the header's {len(header)} columns, but found {len(columns)}; "
                "a cell that holds the delimiter needs quotes"
            )
        return dict(zip(header, columns, strict=False))
    named: dict[str, Column] = dict(zip(_SIDES, columns, strict=False))
    for column in filter(any, columns[len(_SIDES) :]):
        name = _name_by_content(next(filter(None, column)))
        if name in named:
            raise ValueError(
                f"expected one {name}, but found {excerpt(named[name][0])} and "
                f"{excerpt(column[0])}; add a header, and quote any cell that holds the delimiter"
            )
        named[name] = column
    return named


def _name_by_content(cell: str) -> str:
    if is_number(cell):
        return "score"
    if pos_index(cell) is not None:
        return "pos"
    if relation_index(cell) is not None:
        return "relation"
    raise ValueError(
        "expected a part of speech, a number as score or a relation after the pair, but found "
        f"{excerpt(cell)}; other layouts need a header with phrase and paraphrase"
    )


def _records(
    columns: dict[str, Column], vocabulary: Vocabulary, sources: Numbering, stem: str
) -> Records:
    records = np.full(len(columns["phrase"]), _UNANNOTATED)
    for field, side in zip(("left", "right"), _SIDES, strict=True):
        ids = records[field] = np.fromiter(map(vocabulary.__getitem__, columns[side]), np.int32)
        if problem := PROBLEMS.get(int(ids.min())):
            raise ValueError(problem)
    for name, parse in _PARSERS.items():
        if name in columns:
            unknown = _UNANNOTATED[name].item()
            records[name] = [parse(cell) if cell else unknown for cell in columns[name]]
    names = columns.get("source", [""])
    if len(sources) + len({name for name in names if name not in sources}) > MAX_SOURCES:
        raise ValueError(f"the inputs name more sources than the limit of {MAX_SOURCES:,}")
    records["source"] = [sources[name or stem] for name in names]
    return records


def _pos(cell: str) -> int:
    if (pos := pos_index(cell)) is None:
        raise ValueError(f"expected a part of speech such as n or NN, but found {excerpt(cell)}")
    return pos


def _relation(cell: str) -> int:
    if (relation := relation_index(cell)) is None:
        raise ValueError(f"expected a relation ({', '.join(RELATIONS)}), but found {excerpt(cell)}")
    return relation


def _score(cell: str) -> float:
    if abs(score := parse_number(cell)) > MAX_SCORE:
        raise ValueError(f"expected a score of about 1 to 5, but found {excerpt(cell)}")
    return score


def _probability(cell: str) -> float:
    if not 0 <= (probability := parse_number(cell)) <= 1:
        raise ValueError(f"expected a probability from 0 to 1, but found {excerpt(cell)}")
    return probability


_PARSERS: dict[str, Callable[[str], float]] = {
    "pos": _pos,
    "score": _score,
    "relation": _relation,
    "probability": _probability,
}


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
