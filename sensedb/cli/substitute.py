"""`sensedb substitute`: for one word, or for a stream of JSON lines."""

import json as json_module
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from sensedb import Database, InputError, Substitute, UsageError
from sensedb.cli.options import Context, Db, Json, Offset, Pos, Relations, Style, open_database
from sensedb.cli.output import print_json, print_table, report_unknown, warn

MAX_LINE_BYTES = 1 << 20

Ranker = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="static, neural, or neural:MODEL for a name on huggingface.co or a folder.",
    ),
]


def substitute(
    word: Annotated[
        str | None,
        typer.Argument(metavar="WORD", help="A word or phrase, or - for --batch -."),
    ] = None,
    pos: Pos = None,
    context: Context = None,
    offset: Offset = None,
    relations: Relations = None,
    style: Style = None,
    limit: Annotated[
        int, typer.Option("--limit", "-n", metavar="N", help="Show at most this many.")
    ] = 10,
    ranker: Ranker = "static",
    batch: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Answer each JSON line of this file; - is the input."),
    ] = None,
    skip_bad_lines: Annotated[
        bool, typer.Option("--skip-bad-lines", help="In a batch, report a bad line and go on.")
    ] = False,
    db: Db = None,
    json: Json = False,
) -> None:
    """Rank the words that can replace a word, inflected to fit.

    A line of a batch is an object with "word", and perhaps "pos", "context" and "offset".
    It is printed again with "substitutes" added.

    Example: sensedb substitute bugs --context "We fixed two bugs."
    """
    if word == "-" and batch is None:
        word, batch = None, Path("-")
    if (word is None) == (batch is None):
        raise UsageError("give either a word or --batch FILE")
    options: dict[str, Any] = {
        "pos": pos, "context": context, "offset": offset,
        "relations": relations or None, "style": style, "limit": limit, "ranker": ranker,
    }  # fmt: skip
    with open_database(db) as database:
        found = database.substitutes(word or "", **options)  # In a batch, this checks the options.
        if batch:
            _answer_batch(database, batch, options, skip_bad_lines)
        elif not found:
            report_unknown(database, word or "", pos)
            raise typer.Exit(1)
        elif json:
            for one in found:
                print_json(one)
        else:
            print_table(Substitute._fields, found)


def _answer_batch(database: Database, path: Path, options: dict[str, Any], skip: bool) -> None:
    from sensedb.substitution.ranking import answer  # Loads numpy.

    is_input = path == Path("-")
    name, skipped = "standard input" if is_input else path, 0
    with nullcontext(sys.stdin.buffer) if is_input else path.open("rb") as file:
        for number, line in _lines(file, name):
            try:
                query = _parse(line)
                found = answer(database.connection, query, options)
            except UsageError as error:
                message = f"{name}, line {number}: {error}"
                if not skip:
                    raise InputError(f"{message} (--skip-bad-lines skips such lines)") from None
                warn(message)
                skipped += 1
            else:
                print_json(query | {"substitutes": found})
                sys.stdout.flush()  # A program may be waiting for this answer to send the next.
    if skipped:
        warn(f"Bad lines skipped: {skipped:,}")


def _lines(file: BinaryIO, name: object) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
        if len(line) > MAX_LINE_BYTES:
            raise InputError(f"{name}, line {number}: over the limit of {MAX_LINE_BYTES:,} bytes")
        if line.removeprefix(b"\xef\xbb\xbf").strip():
            yield number, line


def _parse(line: bytes) -> Any:
    try:
        return json_module.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError("expected UTF-8 text") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f'expected one JSON object, such as {{"word": "bug"}} ({error})') from None
