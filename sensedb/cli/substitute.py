"""`sensedb substitute`: for one word, or for a stream of JSON lines."""

from pathlib import Path
from typing import Annotated, Any

import typer

from sensedb import Database, Substitute, UsageError
from sensedb.cli.batch import SkipBadLines, line_groups, parse_json, parsed_groups
from sensedb.cli.options import Context, Db, Json, Offset, Pos, Relations, Style, open_database
from sensedb.cli.output import print_json, print_table, report_unknown, warn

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
    skip_bad_lines: SkipBadLines = False,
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
        if batch:
            _answer_batch(database, batch, options, skip_bad_lines)
        elif not (found := database.substitutes(word or "", **options)):
            if context and database.senses(word or "", pos):
                warn(f"Nothing fits in place of {word!r} in this context, with these options.")
            else:
                report_unknown(database, word or "", pos)
            raise typer.Exit(1)
        elif json:
            for one in found:
                print_json(one)
        else:
            print_table(Substitute._fields, found)


def _answer_batch(database: Database, path: Path, options: dict[str, Any], skip: bool) -> None:
    from sensedb.substitution.ranking import Substituter  # Loads numpy.

    substituter = Substituter(database.connection, **options)

    def parse(line: bytes) -> tuple[Any, Any] | None:
        if not line.strip():
            return None
        query = parse_json(line, '{"word": "bug"}')
        return query, substituter.locate(query)

    for group in parsed_groups(path, line_groups(path), parse, skip):
        answers = substituter.answer([target for _, target in group])
        for (query, _), found in zip(group, answers, strict=True):
            print_json(query | {"substitutes": found})
