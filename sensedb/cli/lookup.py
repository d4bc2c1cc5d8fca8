"""The work of `sensedb lookup`, and a way to reach it without typer.

Loading typer and its validators takes four times as long as the rest of the process. So a plain
command line is read here, and typer gets all the others: help, mistakes and rarer spellings.
"""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import sensedb
from sensedb.cli.drawing import sense_lines
from sensedb.cli.output import print_json, report_unknown

MAX_LINE_BYTES = 10_000  # A line holds one word or phrase.

_SWITCHES = {"--json", "--exact"}
_VALUES = {"--pos": str, "--method": str, "--k": int, "--level": int, "--db": str}


def parse_plain_lookup(arguments: Sequence[str]) -> dict[str, Any] | None:
    """The arguments for `show_senses`, or None if this is not a plain lookup."""
    remaining = iter(arguments)
    if next(remaining, None) != "lookup":
        return None
    options: dict[str, Any] = {"words": []}
    for argument in remaining:
        if argument in _SWITCHES:
            options[argument[2:]] = True
        elif argument in _VALUES:
            try:
                options[argument[2:]] = _VALUES[argument](next(remaining))
            except (StopIteration, ValueError):
                return None
        elif argument == "-" or not argument.startswith("-"):
            options["words"].append(argument)
        else:
            return None
    return options if options["words"] else None


def show_senses(
    words: Iterable[str],
    *,
    pos: str | None = None,
    db: str | os.PathLike[str] | None = None,
    json: bool = False,
    **options: Any,
) -> None:
    """Print each word's senses. Exits with status 1 if there were words, and none had any."""
    outcomes = set()
    with sensedb.open(db) as database:
        for word in expand_input(words):
            senses = database.senses(word, pos, **options)
            if not senses:
                report_unknown(database, word, pos)
            elif json:
                for sense in senses:
                    print_json(sense)
            else:
                print("\n".join(sense_lines(senses)))
            sys.stdout.flush()  # A program may be waiting for this answer to send the next word.
            outcomes.add(bool(senses))
    if outcomes == {False}:
        sys.exit(1)


def expand_input(words: Iterable[str]) -> Iterator[str]:
    """`words`, with the lines of standard input in place of a dash."""
    for word in words:
        if word != "-":
            yield word
            continue
        lines = iter(lambda: sys.stdin.buffer.readline(MAX_LINE_BYTES + 1), b"")
        for number, line in enumerate(lines, 1):
            where = f"standard input, line {number}"
            if len(line) > MAX_LINE_BYTES:
                limit = f"over the limit of {MAX_LINE_BYTES:,} bytes"
                raise sensedb.InputError(f"{where}: {limit}; expected one word or phrase a line")
            try:
                text = line.decode("utf-8-sig").strip()
            except UnicodeDecodeError:
                raise sensedb.InputError(f"{where}: expected UTF-8 text") from None
            if text:
                yield text
