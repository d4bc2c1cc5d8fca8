"""Reading a corpus for `substitute` and `augment`: its lines as they arrive, and its bad lines."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from io import BufferedReader
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

import typer

from sensedb import InputError, UsageError
from sensedb.cli.output import warn

Raw = TypeVar("Raw")
Parsed = TypeVar("Parsed")

STANDARD_INPUT = Path("-")
MAX_LINE_BYTES = 1 << 20
_BLOCK_BYTES = 1 << 15
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"

SkipBadLines = Annotated[
    bool, typer.Option("--skip-bad-lines", help="In a file, report a bad line and go on.")
]


def line_error(path: Path, number: int, problem: object) -> InputError:
    name = "standard input" if path == STANDARD_INPUT else path
    return InputError(f"{name}, line {number}: {problem}")


def line_groups(path: Path) -> Iterator[list[tuple[int, bytes]]]:
    """Numbered lines with their endings, in groups of those that are ready to be read.

    So a file is answered in batches, and a program that waits for each answer gets it at once.
    """
    try:
        source = nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    with source as file:
        rest, count = b"", 0
        while block := cast(BufferedReader, file).read1(_BLOCK_BYTES):
            lines = (rest + block).splitlines(keepends=True)
            if len(lines[0]) > MAX_LINE_BYTES:
                raise line_error(path, count + 1, f"over the limit of {MAX_LINE_BYTES:,} bytes")
            if not count:
                lines[0] = lines[0].removeprefix(_BYTE_ORDER_MARK)
            rest = b"" if lines[-1].endswith(b"\n") else lines.pop()
            yield list(enumerate(lines, count + 1))
            count += len(lines)
        if rest:
            yield [(count + 1, rest)]


def parsed_groups(
    path: Path,
    groups: Iterable[Iterable[tuple[int, Raw]]],
    parse: Callable[[Raw], Parsed | None],
    skip_bad_lines: bool,
) -> Iterator[list[Parsed]]:
    """What `parse` makes of each line, other than None. The lines before a bad one are given."""
    skipped = 0
    for group in groups:
        found = []
        for number, line in group:
            try:
                if (one := parse(line)) is not None:
                    found.append(one)
            except UsageError as error:
                if not skip_bad_lines:
                    yield found
                    advice = "--skip-bad-lines skips such lines"
                    raise line_error(path, number, f"{error} ({advice})") from None
                warn(str(line_error(path, number, error)))
                skipped += 1
        yield found
        sys.stdout.flush()  # A program may be waiting for these answers to send more.
    if skipped:
        warn(f"Bad lines skipped: {skipped:,}")


def decode(line: bytes) -> str:
    if b"\0" not in line:  # UTF-16 is full of them.
        with suppress(UnicodeDecodeError):
            return line.decode()
    raise UsageError("expected UTF-8 text: save the file as UTF-8")


def parse_json(line: bytes, example: str) -> Any:
    text = decode(line).lstrip("\ufeff")  # Files that were joined have a mark at each start.
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"expected one JSON object, such as {example} ({error})") from None
