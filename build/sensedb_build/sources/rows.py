"""The one reader of tables: delimited text and workbooks, with their titles and header."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from sensedb.errors import InputError
from sensedb_build.sources.delimiters import DELIMITERS, LINE_BREAK, as_tabs, choose_delimiter
from sensedb_build.sources.headings import (
    Headers,
    column_names,
    is_header,
    looks_like_header,
    place_of,
)
from sensedb_build.sources.lines import Block, OnBadLine, excerpt, fail, line_error, read_blocks
from sensedb_build.sources.texts import Texts, cut, sizes, take
from sensedb_build.sources.workbooks import is_workbook, read_workbook
from sensedb_build.tables import Bools, Ints

Row = tuple[int, list[str]]  # a line's number and its cells, of which the last is not empty

SAMPLE_LINES = 1000
MAX_TITLE_ROWS = 10
MAX_CELLS = 10_000  # in a row

_TAB, _NEWLINE, _HASH = b"\t\n#"
_OTHER_TEXT = {
    "a web page or XML": re.compile(r"(?i)\s*<(!doctype|\?xml|html|!--|.{0,2000}</\w+>)"),
    "JSON": re.compile(r'\s*(\[\s*)*(\{\s*"|\[\s*")'),
    "an RTF document": re.compile(r"\{\\rtf"),
}


@dataclass(frozen=True)
class Batch:
    """Some rows of a table. Row `i` is `cells[starts[i]:starts[i] + widths[i]]`."""

    numbers: Ints  # the line on which each row starts
    starts: Ints
    widths: Ints  # up to the last cell that is not empty
    spans: Ints  # the same with the empty cells that follow
    cells: Texts  # stripped; the very last is empty, and belongs to no row

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: slice | Ints | Bools) -> "Batch":
        per_row = self.numbers, self.starts, self.widths, self.spans
        numbers, starts, widths, spans = (values[rows] for values in per_row)
        return Batch(numbers, starts, widths, spans, self.cells)

    def column(self, place: int) -> Texts:
        """Each row's cell at `place`, which is empty where the row ends before."""
        blank = len(self.cells) - 1
        return take(self.cells, np.where(place < self.widths, self.starts + place, blank))

    def rows(self) -> list[Row]:
        if not len(self):
            return []
        first, ends = self.starts[0], self.starts + self.widths
        cells = self.cells[first : ends[-1]].to_pylist()
        spans = map(slice, (self.starts - first).tolist(), (ends - first).tolist())
        return list(zip(self.numbers.tolist(), map(cells.__getitem__, spans), strict=True))


@dataclass
class Table:
    """A table that is being read."""

    path: Path
    delimiter: str | None  # None in a workbook
    layout: list[str]  # how it was understood, in words for the user
    headings: list[str]  # as spelled; none without a header
    header: list[str]  # the usual names of those columns
    head: Batch  # the first rows of data, for telling what the columns hold
    rest: Iterator[Batch]
    header_line: int = 0
    comments: int = 0  # so far

    @property
    def sample(self) -> list[Row]:
        return self.head[:SAMPLE_LINES].rows()

    @property
    def batches(self) -> Iterator[Batch]:
        return chain([self.head], self.rest)

    @property
    def rows(self) -> Iterator[Row]:
        return chain.from_iterable(batch.rows() for batch in self.batches)

    def describe(self, contents: str, used: Iterable[int] = ()) -> str:
        """How the file was understood, given what it holds and the places of the columns used."""
        ignored = [self.headings[at] for at in sorted({*range(len(self.header))} - {*used})]
        return "; ".join([
            contents,
            *self.layout,
            *[f"{self.comments:,} comment(s)"] * bool(self.comments),
            *[f"column {excerpt(heading)} ignored" for heading in ignored if heading],
        ])  # fmt: skip

    def refuse_unknown_header(self, columns: str, line: int = 0) -> None:
        """Stop if no header is known, but its first row from `line` on looks like one."""
        rows = self.head[self.head.numbers >= line][:20].rows()
        if rows and not self.header and looks_like_header([cells for _, cells in rows]):
            raise line_error(
                self.path,
                rows[0][0],
                f"{excerpt(' | '.join(rows[0][1]))} may be a header or data; if a header, "
                f"name the columns {columns}, and if data, put such a header above it",
            )


def read_rows(path: Path, columns: Sequence[str], on_bad: OnBadLine = fail) -> Iterator[Row]:
    """The line number and the cells of each row, one for each of `columns`, none empty.

    A header that names the columns may put them in any order; without one they are the first.
    """
    table = read_table(path, [columns], on_bad)
    places = [place_of(column, table.header or column_names(columns)) or 0 for column in columns]
    for number, cells in table.rows:
        if len(cells) > max(places) and all(chosen := [cells[place] for place in places]):
            yield number, chosen
        else:
            on_bad(line_error(path, number, lacks_cells(cells, columns)))


def lacks_cells(cells: Sequence[str], columns: Sequence[str]) -> str:
    """What to say of a row that lacks some of `columns`."""
    return (
        f"expected {', '.join(columns[:-1])} and {columns[-1]}, separated as on the other lines "
        f"by tabs, commas or semicolons, but found {excerpt(' | '.join(cells))}"
    )


def read_table(
    path: Path,
    headers: Headers,
    on_bad: OnBadLine = fail,
    *,
    spaces: bool = False,
    blocks: Iterator[Block] | None = None,
) -> Table:
    """Open a table. One of its first rows that has one of `headers` is its header.

    With `spaces`, text that has no other delimiter is split at white space. A caller that has
    opened the file passes its `blocks`.
    """
    if blocks is None and is_workbook(path):
        return _best_sheet(path, headers)
    blocks = blocks or read_blocks(path)
    first = list(islice(blocks, 1))
    start = first[0][1].decode(errors="replace").replace("\ufeff", "") if first else ""
    for kind, pattern in _OTHER_TEXT.items():
        if pattern.match(start[:10_000]):
            raise InputError(f"{path}: expected a table, but the file is {kind}")
    lines = (line for line in start.split("\n") if line.strip() and not line.startswith("#"))
    sample = "\n".join(islice(lines, SAMPLE_LINES))
    delimiter = choose_delimiter(sample, lambda cells: is_header(cells, headers), spaces)
    tabbed = as_tabs(chain(first, blocks), delimiter, path, on_bad)
    return _table(tabbed, path, delimiter, f"split at {DELIMITERS[delimiter]}", headers)


def _best_sheet(path: Path, headers: Headers) -> Table:
    """A workbook's only sheet, or its only one with a header."""
    sheets = read_workbook(path)
    names = list(sheets)
    if len(names) > 1:
        names = [name for name in names if _header_row(_batch(1, sheets[name])[0], headers)]
    if len(names) != 1:
        raise InputError(
            f"{path}: expected one sheet of data, or one with a header, but found "
            f"{', '.join(map(excerpt, sheets)) or 'none'}; save each as a file of its own"
        )
    others = [f", not {excerpt(name)}" for name in sheets if name not in names]
    layout = f"sheet {excerpt(names[0])}{''.join(others)}"
    return _table(iter([(1, sheets[names[0]])]), path, None, layout, headers)


def _table(
    blocks: Iterator[Block], path: Path, delimiter: str | None, layout: str, headers: Headers
) -> Table:
    def batches() -> Iterator[Batch]:
        for block in blocks:
            batch, comments = _batch(*block)
            table.comments += comments
            for number in batch.numbers[batch.widths > MAX_CELLS][:1]:
                raise line_error(path, number, f"more cells than the limit of {MAX_CELLS:,}")
            if len(batch := _without_row(batch, table.headings)):
                yield batch

    table = Table(path, delimiter, [layout], [], [], _batch(1, b"\n")[0], batches())
    table.head = next(table.rest, table.head)
    if not len(table.head):
        raise InputError(f"{path}: the file is empty")
    rows = table.head[: MAX_TITLE_ROWS + 1].rows()
    if found := _header_row(table.head, headers):
        titles, table.headings = found
        table.header = column_names(table.headings)
        _check_header(table, rows[: titles + 1])
        table.header_line = rows[titles][0]
        table.layout.append(f"header on line {table.header_line}")
    else:
        titles = next((at for at, (_, cells) in enumerate(rows) if not _is_title(cells)), 0)
        titles *= bool(table.head.widths.max() > 1)
    table.layout += [f"title {excerpt(' '.join(cells).strip())}" for _, cells in rows[:titles]]
    table.head = _without_row(table.head[titles + bool(found) :], table.headings)
    table.head = table.head if len(table.head) else next(table.rest, table.head)
    if not len(table.head):
        raise InputError(f"{path}: the file has no rows of data")
    # A table may start in a spreadsheet's second column.
    if not found and (margin := min(_margin(cells) for _, cells in table.sample)):
        table.head = _shifted(table.head, margin)
        table.rest = (_shifted(batch, margin) for batch in table.rest)
    return table


def _batch(first: int, block: bytes) -> tuple[Batch, int]:
    """The rows of lines with tabs between their cells, and how many comments stood among them."""
    data = np.frombuffer(block, np.uint8)
    ends = np.flatnonzero((data == _TAB) | (data == _NEWLINE))
    bounds = np.concatenate([[0], ends + 1, [len(data)]])
    starts = np.append(0, np.flatnonzero(data[ends] == _NEWLINE)[:-1] + 1)
    numbers = first + np.arange(len(starts))
    if LINE_BREAK.encode() in block:
        numbers += np.searchsorted(np.flatnonzero(data == ord(LINE_BREAK)), bounds[starts])
        block = block.replace(LINE_BREAK.encode(), b"\n")
    cells = pc.utf8_trim_whitespace(cut(block, bounds))
    size = sizes(cells)
    widths = np.maximum.reduceat((size > 0) * np.arange(1, len(size) + 1), starts) - starts
    # The sign alone in its cell, before others, is a word.
    is_comment = (data[bounds[starts]] == _HASH) & ((size[starts] > 1) | (widths == 1))
    batch = Batch(numbers, starts, widths, np.diff(starts, append=len(ends)), cells)
    return batch[(widths > 0) & ~is_comment], int(is_comment.sum())


def _header_row(batch: Batch, headers: Headers) -> tuple[int, list[str]] | None:
    """The header's index and its headings."""
    for index, (_, cells) in enumerate(batch[: MAX_TITLE_ROWS + 1].rows()):
        # A header that was typed above a program's output may have another delimiter.
        retyped = re.split(r"[\s,;]+", cells[0]) if len(cells) == 1 and not index else []
        if is_header(cells, headers) and (_filled(cells) > 1 or batch.widths[index:].max() == 1):
            return index, cells
        if len(retyped) == 2 and is_header(retyped, [c for c in headers if len(c) == 2]):
            return index, retyped
    return None


def _check_header(table: Table, rows: list[Row]) -> None:
    """The header is the last of `rows`. Titles are narrower than it, or set off by a blank line."""
    (number, headings), titles = rows[-1], rows[:-1]
    is_set_off = not titles or titles[-1][0] + 1 < number
    if not is_set_off and any(_filled(cells) >= max(_filled(headings), 2) for _, cells in titles):
        problem = "looks like a header, but the rows above look like data; start with the header"
        raise line_error(table.path, number, problem)
    names = [name for name in table.header if name not in ("", "synonym", "synonyms", "member")]
    if twice := [name for name in names if names.count(name) > 1 and name != "notes"]:
        raise line_error(table.path, number, f"two columns are headed {excerpt(twice[0])}")


def _without_row(batch: Batch, cells: list[str]) -> Batch:
    """Files that were joined repeat their header."""
    rows = np.flatnonzero(batch.widths == len(cells))
    size = sizes(batch.cells)
    for place, cell in enumerate(cells):
        rows = rows[size[batch.starts[rows] + place] == len(cell.encode())]
    same = [row for row in rows.tolist() if batch[row : row + 1].rows()[0][1] == cells]
    return batch[np.delete(np.arange(len(batch)), same)] if same else batch


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _is_title(cells: list[str]) -> bool:
    """With no header below it, a title is one cell that starts with no small letter."""
    text = "".join(cells)
    return _filled(cells) == 1 and (not text[0].islower() or text.startswith("sep="))


def _margin(cells: list[str]) -> int:
    return next(place for place, cell in enumerate(cells) if cell) if _filled(cells) > 1 else 0


def _shifted(batch: Batch, margin: int) -> Batch:
    """The rows without their first `margin` cells, where those are empty."""
    shift = margin * ~np.any([sizes(batch.column(place)) for place in range(margin)], axis=0)
    starts, widths, spans = batch.starts + shift, batch.widths - shift, batch.spans - shift
    return Batch(batch.numbers, starts, widths, spans, batch.cells)
