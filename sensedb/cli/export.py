"""`sensedb export`."""

from collections.abc import Iterable
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from sensedb import Database, NotFoundError, UsageError
from sensedb.cli.destination import Output, destination
from sensedb.cli.options import (
    Db,
    Exact,
    K,
    Level,
    Method,
    MinMembership,
    MinScore,
    Pos,
    open_database,
)
from sensedb.cli.output import report_unknown, warn
from sensedb.export.lmf import write_lmf
from sensedb.export.text import write_clusters, write_csv, write_jsonl


class Format(StrEnum):
    jsonl = "jsonl"
    csv = "csv"
    clusters = "clusters"
    lmf = "lmf"


_TEXT_WRITERS = {Format.jsonl: write_jsonl, Format.csv: write_csv, Format.clusters: write_clusters}
_FORMAT_OF_SUFFIX = {f".{name}": name for name in Format} | {".xml": Format.lmf}


def export(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORD...]", help="The words to export. By default, all."),
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option("--format", "-f", help="By default, what the file's ending says, or jsonl."),
    ] = None,
    output: Output = None,
    pos: Pos = None,
    method: Method = None,
    k: K = None,
    level: Level = None,
    min_membership: MinMembership = 0,
    min_score: MinScore = None,
    exact: Exact = False,
    db: Db = None,
) -> None:
    """Write senses as JSON lines, CSV, clusters or WN-LMF.

    The file is written whole or not at all, and never over a database.

    Example: sensedb export bug coach --format csv -o senses.csv
    """
    format = format or _format_of(output)
    with open_database(db) as database:
        senses = (
            sense
            for entry in _entries(database, words, pos, exact)
            for sense in database.senses(
                *entry,
                method=method,
                k=k,
                level=level,
                min_membership=min_membership,
                min_score=min_score,
                exact=True,
            )
        )
        first = next(senses, None)
        if first is None:
            raise NotFoundError("there is no sense to export")
        with destination(output) as stream:
            if format is Format.lmf:
                write_lmf(database, chain([first], senses), stream)
            else:
                _TEXT_WRITERS[format](chain([first], senses), stream)
        if output and format is not Format.lmf and (licence := database.info().licence):
            warn(f"The data is licensed {licence}; `sensedb info` lists the sources to credit.")


def _format_of(output: Path | None) -> Format:
    if output is None:
        return Format.jsonl
    if output.suffix.lower() not in _FORMAT_OF_SUFFIX:
        raise UsageError(f"give --format: the name {output} does not say which is wanted")
    return _FORMAT_OF_SUFFIX[output.suffix.lower()]


def _entries(
    db: Database, words: list[str] | None, pos: str | None, exact: bool
) -> Iterable[tuple[str, str]]:
    """The entries that `words` stand for, once each."""
    if not words:
        return db.entries(pos)
    entries = []
    for word in words:
        senses = db.senses(word, pos, exact=exact)
        if not senses:
            report_unknown(db, word, pos)
        entries += [(sense.word, sense.pos) for sense in senses]
    return dict.fromkeys(entries)
