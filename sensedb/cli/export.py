"""`sensedb export`."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from sensedb import Database, NotFoundError, UsageError
from sensedb.cli.destination import Output, destination
from sensedb.cli.lookup import expand_input
from sensedb.cli.options import (
    Db,
    Exact,
    K,
    Level,
    Method,
    MinMembership,
    MinScore,
    Pos,
    Relations,
    Style,
    open_database,
)
from sensedb.cli.output import report_unknown, warn
from sensedb.export.expansion import search_rules
from sensedb.export.lmf import write_lmf
from sensedb.export.mythes import write_mythes
from sensedb.export.notice import notice
from sensedb.export.selection import Selection
from sensedb.export.solr import write_solr
from sensedb.export.text import write_clusters, write_csv, write_jsonl
from sensedb.files import replacing
from sensedb.labels import RELATIONS

Item = TypeVar("Item")


class Format(StrEnum):
    jsonl = "jsonl"
    csv = "csv"
    clusters = "clusters"
    lmf = "lmf"
    solr = "solr"
    mythes = "mythes"


_TEXT_WRITERS = {Format.jsonl: write_jsonl, Format.csv: write_csv, Format.clusters: write_clusters}
_FORMAT_OF_SUFFIX = {f".{name}": name for name in Format} | {
    ".xml": Format.lmf,
    ".dat": Format.mythes,
}
_WITHOUT_RELATIONS = Format.clusters, Format.lmf, Format.solr


def export(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[WORD...]",
            help="The words to export, or - to read one a line from the input. By default, all.",
        ),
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
    relations: Relations = None,
    style: Style = None,
    limit: Annotated[
        int | None,
        typer.Option("--limit", "-n", metavar="N", help="Keep at most this many in each sense."),
    ] = None,
    exact: Exact = False,
    db: Db = None,
) -> None:
    """Write senses for other programs.

    The formats are JSON lines, CSV, clusters, WN-LMF, a synonyms file for Solr, Elasticsearch and
    OpenSearch (solr), and a LibreOffice thesaurus (mythes). A file is written whole or not at all,
    and never over a database.

    Example: sensedb export couch tv --format solr -o synonyms.txt
    """
    format = format or _format_of(output)
    if format is Format.mythes:
        relations = relations or [*RELATIONS]
    chosen = Selection(method, k, level, min_membership, min_score, relations or None, style, limit)
    _check(format, output, chosen)
    with open_database(db) as database, ExitStack() as files:
        known = _known(database, expand_input(words), pos, exact) if words else None
        credits = notice(database.info())
        if format is Format.solr:
            rules = _not_empty(search_rules(database, known, pos, exact, chosen), "synonym")
            write_solr(rules, credits, files.enter_context(destination(output)))
            return
        entries = _entries(database, known, pos, exact)
        if format is Format.mythes and known:
            entries = sorted(entries, key=lambda entry: entry[0])
        senses = _not_empty(chosen.senses(database, entries), "sense")
        stream = files.enter_context(destination(output))
        if format is Format.lmf:
            write_lmf(database, senses, stream)
            return
        sidecar = Path(f"{output}.NOTICE.txt") if output and credits else None
        if sidecar:
            files.enter_context(replacing(sidecar)).write(credits)
        if format is Format.mythes and output:
            write_mythes(senses, stream, files.enter_context(replacing(output.with_suffix(".idx"))))
        else:
            _TEXT_WRITERS[format](senses, stream)
        stream.flush()  # A full disk must show before any of the files takes its place.
    if sidecar:
        warn(f"The data's licence and credits are in {sidecar}. Keep it with the export.")


def _format_of(output: Path | None) -> Format:
    if output is None:
        return Format.jsonl
    if output.suffix.lower() not in _FORMAT_OF_SUFFIX:
        raise UsageError(f"give --format: the name {output} does not say which is wanted")
    return _FORMAT_OF_SUFFIX[output.suffix.lower()]


def _check(format: Format, output: Path | None, chosen: Selection) -> None:
    if format is Format.mythes and (output is None or output.suffix.lower() == ".idx"):
        raise UsageError("a thesaurus is two files: give -o NAME.dat, and NAME.idx is written too")
    if format in _WITHOUT_RELATIONS and "exclusion" in (chosen.relations or ()):
        raise UsageError(f"{format} would pass exclusions off as synonyms: use csv or jsonl")
    if format is Format.solr and chosen != replace(chosen, method=None, k=None, level=None):
        raise UsageError("solr uses the default senses: leave out --method, --k and --level")


def _known(db: Database, words: Iterable[str], pos: str | None, exact: bool) -> list[str]:
    """Those of `words` that have a sense. The others are reported."""
    known = []
    for word in dict.fromkeys(words):
        if db.senses(word, pos, exact=exact):
            known.append(word)
        else:
            report_unknown(db, word, pos)
    return known


def _entries(
    db: Database, words: list[str] | None, pos: str | None, exact: bool
) -> Iterable[tuple[str, str]]:
    """The entries that `words` stand for, once each. By default, all."""
    if words is None:
        return db.entries(pos)
    senses = (sense for word in words for sense in db.senses(word, pos, exact=exact))
    return dict.fromkeys((sense.word, sense.pos) for sense in senses)


def _not_empty(items: Iterator[Item], name: str) -> Iterator[Item]:
    for first in items:
        return chain([first], items)
    raise NotFoundError(f"there is no {name} to export")
