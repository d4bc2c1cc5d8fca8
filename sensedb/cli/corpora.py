"""The corpora that `sensedb augment` reads and prints again: lines, JSON lines and tables."""

import csv
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from sensedb import Rewrite, UsageError
from sensedb.cli import batch
from sensedb.cli.output import print_json, printable, warn
from sensedb.substitution.augmentation import Augmenter, check_text
from sensedb.substitution.ranking import batches

# A text, and a function that prints its record with its rewrites.
Record = tuple[str, Callable[[list[Rewrite]], None]]


def rewrite_corpus(augmenter: Augmenter, groups: Iterable[list[Record]]) -> None:
    """Print every record with its rewrites, and then how many had any."""
    texts = rewritten = 0
    for group in groups:
        answers = augmenter.rewrite([text for text, _ in group])
        for (text, show), rewrites in zip(group, answers, strict=True):
            show(rewrites)
            texts += bool(text.strip())
            rewritten += bool(rewrites)
    warn(f"Texts rewritten: {rewritten:,} of {texts:,}")


def read_records(
    path: Path, format: str | None, column: str | None, json: bool, skip: bool
) -> Iterator[list[Record]]:
    """Without a format, a first line that opens an object means JSON, and a column means CSV."""
    groups = filter(None, batch.line_groups(path))
    first = next(groups, [])
    lines = chain([first], groups)
    if not format:
        is_json = b"".join(line for _, line in first).lstrip().startswith(b'{"')
        format = "jsonl" if is_json else "csv" if column else "lines"
    if format == "csv":
        return _table_records(path, chain.from_iterable(lines), column or "text", json, skip)
    if format == "jsonl":
        return batch.parsed_groups(
            path, lines, lambda one: _json_record(one, column or "text"), skip
        )
    if column:
        raise UsageError("plain lines have no column: give --format csv or --format jsonl")
    return batch.parsed_groups(path, lines, lambda line: _line_record(line, json), skip)


def _line_record(line: bytes, json: bool) -> Record:
    text = check_text(batch.decode(line).rstrip("\r\n"))

    def show(rewrites: list[Rewrite]) -> None:
        if json:
            print_json({"text": text, "rewrites": rewrites})
        else:
            print(*[shown(one.text) for one in rewrites] or [shown(text)], sep="\n")

    return text, show


def _json_record(line: bytes, key: str) -> Record | None:
    if not line.strip():
        return None
    record = batch.parse_json(line, f'{{"{key}": "..."}}')
    if not isinstance(record, dict) or (found := _find(key, list(record))) is None:
        raise UsageError(f"expected an object with the key {key!r}; --field names another key")
    text = list(record.values())[found]
    text = check_text("" if text is None else text, f"the value of {key!r}")
    return text, lambda rewrites: print_json(record | {"rewrites": rewrites})


def _table_records(
    path: Path, lines: Iterator[tuple[int, bytes]], column: str, json: bool, skip: bool
) -> Iterator[list[Record]]:
    """The separator is the one under which the first row has the column."""
    texts = _decoded(path, lines)
    leading = []  # blank lines, or Excel's `sep=;`
    while (first := next(texts, "")) and (not first.strip() or first.startswith("sep=")):
        leading.append(first)
    try:
        headers = {mark: next(csv.reader([first], delimiter=mark), []) for mark in ",;\t"}
    except csv.Error as error:
        raise batch.line_error(path, len(leading) + 1, error) from None
    places = {mark: _find(column, header) for mark, header in headers.items()}
    mark = max(headers, key=lambda mark: (places[mark] is not None, len(headers[mark])))
    header, place = headers[mark], places[mark]
    if place is None:
        problem = f"expected a column {column!r} among {header[:20]}; --column names another"
        raise batch.line_error(path, len(leading) + 1, problem)
    # Between tabs, quotation marks are usually the text's own. They pass through either way.
    dialect: dict[str, Any] = {"delimiter": mark, "quotechar": None if mark == "\t" else '"'}
    writer = csv.writer(
        sys.stdout, lineterminator="\r\n" if first.endswith("\r\n") else "\n", **dialect
    )

    def parse(row: list[str]) -> Record | None:
        if not "".join(row).strip():
            return None
        if len(row) <= place or any(row[len(header) :]):
            raise UsageError(f"expected {len(header)} cells, but found {len(row)}")

        def show(rewrites: list[Rewrite]) -> None:
            if json:
                print_json(dict(zip(header, row, strict=False)) | {"rewrites": rewrites})
            else:
                cells = [one.text for one in rewrites] or [row[place]]
                writer.writerows([*row[:place], cell, *row[place + 1 :]] for cell in cells)

        return check_text(row[place]), show

    if not json:
        writer.writerow(header)
    rows = _numbered_rows(path, csv.reader(texts, strict=True, **dialect), len(leading) + 2)
    return batch.parsed_groups(path, batches(rows), parse, skip)


def _decoded(path: Path, lines: Iterable[tuple[int, bytes]]) -> Iterator[str]:
    for number, line in lines:
        try:
            yield batch.decode(line)
        except UsageError as error:
            raise batch.line_error(path, number, error) from None


def _numbered_rows(path: Path, reader: Any, first: int) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of the line that it begins on."""
    number = first
    try:
        for row in reader:
            yield number, row
            number = first + reader.line_num
    except csv.Error as error:
        raise batch.line_error(path, number, f"{error}; check its quotation marks") from None


def _find(name: str, names: list[str]) -> int | None:
    """The place of `name`, or else of the same name in other capitals."""
    folded = [one.strip().lower() for one in names]
    if name in names:
        return names.index(name)
    return folded.index(name.strip().lower()) if name.strip().lower() in folded else None


def shown(text: str) -> str:
    """A text to print. Only a terminal has its control characters escaped."""
    return printable(text) if sys.stdout.isatty() else text
