"""`sensedb augment`: for one text, or for a corpus of lines, JSON lines or a CSV column."""

from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Annotated

import typer

from sensedb import UsageError
from sensedb.cli import batch
from sensedb.cli.destination import Output, destination
from sensedb.cli.options import Db, Json, Style, open_database
from sensedb.cli.output import print_json, warn
from sensedb.cli.substitute import Ranker
from sensedb.filters import check_choice

FORMATS = {".txt": "lines", ".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".tsv": "csv"}


def augment(
    text: Annotated[
        str,
        typer.Argument(
            metavar="TEXT",
            help=f"A text; a file that ends in {', '.join(FORMATS)}; or - for the input.",
        ),
    ],
    n: Annotated[
        int, typer.Option("-n", metavar="N", help="Give up to this many rewrites of each text.")
    ] = 1,
    rate: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of the words to change, if it can.")
    ] = 0.15,
    min_confidence: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Lower it for more changes, and more wrong ones."),
    ] = None,
    protect: Annotated[
        list[str] | None,
        typer.Option(metavar="WORDS", help="Words or phrases to leave alone, between commas."),
    ] = None,
    style: Style = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Give the same rewrites every time.")
    ] = None,
    ranker: Ranker = "static",
    format: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="lines, jsonl or csv. By default, from the name."),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(
            "--column",
            "--field",
            metavar="NAME",
            help="What to rewrite; by default, text.",
        ),
    ] = None,
    skip_bad_lines: batch.SkipBadLines = False,
    output: Output = None,
    db: Db = None,
    json: Json = False,
) -> None:
    """Rewrite texts with safe synonyms.

    A line of a file, or a row of a table, is printed once for each rewrite, or unchanged if it has
    none. A JSON line is printed again with "rewrites" added. For one TEXT with no safe change,
    the exit status is 1.

    Example: sensedb augment "We bought a big house near the beach." -n 3 --seed 1
    """
    # These load numpy, which the help does without.
    from sensedb.cli.corpora import read_records, rewrite_corpus, shown
    from sensedb.substitution.augmentation import Augmenter, check_text

    check_choice("format", format, dict.fromkeys(FORMATS.values()))
    path = _as_file(text)
    if not path and (format or column):
        raise UsageError(f"--format and --column need a file, and {text!r} is none")
    with open_database(db) as database, destination(output) as stream, redirect_stdout(stream):
        augmenter = Augmenter(
            database.connection, n, rate=rate, min_confidence=min_confidence, style=style,
            protect=",".join(protect or ()).split(","), seed=seed, ranker=ranker,
        )  # fmt: skip
        if path:
            format = format or FORMATS.get(path.suffix.lower())
            rewrite_corpus(augmenter, read_records(path, format, column, json, skip_bad_lines))
        elif rewrites := augmenter.rewrite([check_text(text)])[0]:
            for rewrite in rewrites:
                print_json(rewrite) if json else print(shown(rewrite.text))
        else:
            warn("No safe change was found in this text.")
            raise typer.Exit(1)


def _as_file(text: str) -> Path | None:
    """A name with a known suffix is a file even if it is missing, so that a typo is reported."""
    path = Path(text)
    if text == "-" or (path.suffix.lower() in FORMATS and " " not in text):
        return path
    with suppress(OSError):  # A sentence may be too long for a name.
        if (path.suffix or path.parent.name) and path.exists() and not path.is_dir():
            return path
    return None
