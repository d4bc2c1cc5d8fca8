"""Tables of pairs, lists or groups, perhaps with parts of speech, scores and relations."""

import re
from collections.abc import Iterator
from math import inf

import numpy as np
import pyarrow.compute as pc

from sensedb.labels import EQUIVALENCE, EXCLUSION
from sensedb_build.sources.cells import LIST_MARK, is_list, split_list
from sensedb_build.sources.lines import OnBadLine, excerpt, line_error
from sensedb_build.sources.pair_layouts import Layout, find_layout
from sensedb_build.sources.pair_values import EXPECTED, UNHEADED, parse_column
from sensedb_build.sources.records import Records, Spellings, blank_records
from sensedb_build.sources.rows import Batch, Table, lacks_cells
from sensedb_build.sources.synonym_lists import Pair, group_pairs, list_pairs
from sensedb_build.sources.texts import Texts, mapped, matching, sizes, take, texts_of
from sensedb_build.sources.vocabulary import (
    MAX_TERM_LENGTH,
    PROBLEMS,
    TOO_LONG,
    Numbering,
    relation_index,
)
from sensedb_build.tables import UNKNOWN, Bools, Ints, Tally

MAX_SOURCES = 10_000

# A fraction, a percentage, a date or a link.
_NO_SYNONYM = re.compile(r"[0-9]\.[0-9]+|[0-9.]+ ?%|[0-9]+([-/.])[0-9]+\1[0-9]+.*|https?://.*")


class _Problems(dict[int, str]):
    """The first thing found wrong with each bad row of a batch, by the row's index."""

    def add(self, bad: Bools, problem: str, cells: Texts | None = None) -> None:
        """`problem` has a `{}` for the row's cell, if `cells` are given."""
        for row in np.flatnonzero(bad).tolist():
            found = "" if cells is None else excerpt(cells[row].as_py())
            self.setdefault(row, problem.format(found))


def read_pair_list(
    table: Table,
    spellings: Spellings,
    sources: Numbering,
    tally: Tally,
    on_bad: OnBadLine,
    *,
    only_pairs: bool = False,
) -> Iterator[Records]:
    """The pairs of a table, in batches."""
    layout, path = find_layout(table, only_pairs=only_pairs), table.path
    # Where everything is in capitals, they mark no acronym.
    words = [cell for _, cells in table.sample for cell in cells[: max([1, *layout.words]) + 1]]
    in_capitals = "".join(words).isupper()
    unheaded: set[str] = set()
    for batch in table.batches:
        tally.read[path.name] += len(batch)
        problems = _Problems()
        if layout.kind == "pairs":
            rows, sides = np.arange(len(batch)), _pairs(batch, layout, problems)
        else:
            rows, sides = _expanded(batch, layout, problems, tally)
        records = _values(batch, layout, len(table.header), sources, problems, unheaded)
        for row, problem in sorted(problems.items()):
            on_bad(line_error(path, batch.numbers[row], problem))
        if layout.kind != "pairs":
            records = records[rows]
            records["relation"][records["relation"] == UNKNOWN] = EQUIVALENCE
        for field, side in zip(("left", "right"), sides, strict=True):
            records[field] = spellings.add(pc.utf8_lower(side) if in_capitals else side)
        yield records[~np.isin(rows, list(problems))] if problems else records
    found = layout._replace(values=layout.values | dict.fromkeys(sorted(unheaded), 0))
    used = [*layout.words, *layout.values.values()]
    tally.understood[path.name] = table.describe(str(found), used)


def _pairs(batch: Batch, layout: Layout, problems: _Problems) -> list[Texts]:
    left, right = sides = [batch.column(place) for place in layout.words]
    # A row that ends early lacks its delimiter, unless a blank cell follows its last.
    for row in np.flatnonzero(batch.spans <= max(layout.words)).tolist():
        problems[row] = lacks_cells(batch[row : row + 1].rows()[0][1], ("phrase", "paraphrase"))
    for side in sides:
        for row in np.flatnonzero(sizes(side) > MAX_TERM_LENGTH).tolist():
            if len(side[row].as_py()) > MAX_TERM_LENGTH:
                problems.setdefault(row, PROBLEMS[TOO_LONG])
    if not layout.commas_are_text:
        rows = np.flatnonzero(matching(right, LIST_MARK))
        cells = zip(*(take(side, rows).to_pylist() for side in sides), strict=True)
        for row, (phrase, cell) in zip(rows.tolist(), cells, strict=True):
            if is_list(cell) and "," not in phrase:
                problems.setdefault(
                    row,
                    f"{excerpt(cell)} may be a list or one phrase; head the columns "
                    "`word,synonyms` for lists, or `phrase,paraphrase` for phrases",
                )
    return [left, right]


def _expanded(
    batch: Batch, layout: Layout, problems: _Problems, tally: Tally
) -> tuple[Ints, list[Texts]]:
    """The pairs that lists or groups stand for, and the row of each."""
    pairs: list[Pair] = []
    counts = np.zeros(len(batch), np.int64)
    for row, (_, cells) in enumerate(batch.rows()):
        try:
            found = _row_pairs(cells, layout)
        except ValueError as error:
            problems[row] = str(error)
        else:
            pairs += found
            counts[row] = len(found)
            tally.skipped.update(["no synonym"] * (not found))
    sides = [texts_of(pair[side] for pair in pairs) for side in (0, 1)]
    return np.repeat(np.arange(len(batch)), counts), sides


def _row_pairs(cells: list[str], layout: Layout) -> list[Pair]:
    chosen = [cells[place] if place < len(cells) else "" for place in layout.words]
    if layout.beyond == "words":
        chosen += cells[max(layout.words, default=-1) + 1 :]
    if any("=>" in cell for cell in chosen):
        raise ValueError("expected no `=>` in a table; save Solr's rules as plain text")
    if layout.kind == "lists":
        return list_pairs(chosen[:1], [word for cell in chosen[1:] for word in split_list(cell)])
    last = cells[-1]
    if not layout.words and (_NO_SYNONYM.fullmatch(last) or relation_index(last) == EXCLUSION):
        raise ValueError(
            f"expected a group of synonyms, as on other lines, but {excerpt(last)} looks like "
            "a score, a relation or a note; add a header"
        )
    return group_pairs([word for cell in chosen for word in split_list(cell)])


def _values(
    batch: Batch,
    layout: Layout,
    headed: int,
    sources: Numbering,
    problems: _Problems,
    unheaded: set[str],
) -> Records:
    """A record for each row, without its pair. Notes in `unheaded` the values that it tells."""
    records = blank_records(len(batch))
    for name, place in layout.values.items():
        cells = batch.column(place)
        if name == "source":
            records[name] = mapped(cells, lambda cell: _source(cell, sources))
            too_many = f"the inputs name more sources than the limit of {MAX_SOURCES:,}"
            problems.add(records[name] == MAX_SOURCES, too_many)
        else:
            values = parse_column(cells, name)
            problems.add(values == inf, f"expected {EXPECTED[name]}, but found {{}}", cells)
            records[name][np.isfinite(values)] = values[np.isfinite(values)]
    if layout.beyond == "values":
        unheaded |= _tell_values(batch, records, problems)
    elif layout.beyond is None:
        problems.add(
            batch.widths > headed,
            f"expected the header's {headed} columns, but found more; "
            "a cell that holds the delimiter needs quotes",
        )
    return records


def _source(name: str, sources: Numbering) -> int:
    if not name:
        return UNKNOWN
    return sources[name] if name in sources or len(sources) < MAX_SOURCES else MAX_SOURCES


def _tell_values(batch: Batch, records: Records, problems: _Problems) -> set[str]:
    """Fill in the cells after the pair, each as what it can be, and return what they were."""
    seen = {name: np.zeros(len(batch), np.bool_) for name in UNHEADED}
    most = 2 + 2 * len(UNHEADED)  # with some cells blank
    for place in range(2, min(batch.widths.max(), most)):
        cells = batch.column(place)
        untold = np.ones(len(batch), np.bool_)
        for name in UNHEADED:
            if untold.any():
                values = parse_column(cells, name)
                told = untold & np.isfinite(values)
                problems.add(
                    told & seen[name],
                    f"expected one {name}, but found {{}} too; add a header, and quote any cell "
                    "that holds the delimiter",
                    cells,
                )
                records[name][told], untold = values[told], untold & (values == inf)
                seen[name] |= told
        problems.add(
            untold,
            "expected a part of speech, a score or a relation after the pair, as on other lines, "
            "but found {}; other layouts need a header, such as `word,synonyms`",
            cells,
        )
    problems.add(batch.widths > most, "expected a pair and at most three values; add a header")
    return {name for name in UNHEADED if seen[name].any()}
