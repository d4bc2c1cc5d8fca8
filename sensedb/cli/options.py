"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

import sensedb
from sensedb.filters import STYLES
from sensedb.labels import RELATIONS

Word = Annotated[str, typer.Argument(metavar="WORD", help="A word or phrase, inflected or not.")]
Db = Annotated[
    Path | None,
    typer.Option(
        "--db",
        metavar="FILE",
        help="The database. By default $SENSEDB_PATH, or else the bundled English edition.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, one result a line.")]
Pos = Annotated[
    str | None,
    typer.Option(
        "--pos",
        "-p",
        metavar="POS",
        help="The part of speech: n, v, a, r or x, a Penn or Universal tag, or a name.",
    ),
]
Context = Annotated[
    str | None,
    typer.Option("--context", "-c", metavar="TEXT", help="A sentence that holds the word."),
]
Offset = Annotated[
    int | None,
    typer.Option(metavar="N", help="The index of the word's first character in the context."),
]
Exact = Annotated[bool, typer.Option("--exact", help="Leave out the lemmas that a word inflects.")]
Method = Annotated[
    str | None, typer.Option(metavar="NAME", help="The clustering: hgfc or spectral.")
]
K = Annotated[
    int | None,
    typer.Option("--k", "-k", metavar="N", help="The clustering nearest to this many senses."),
]
Level = Annotated[
    int | None, typer.Option(metavar="N", help="A level of the HGFC tree; 0 is the finest.")
]
Limit = Annotated[
    int | None, typer.Option("--limit", "-n", metavar="N", help="Show at most this many.")
]
MinMembership = Annotated[
    float, typer.Option(metavar="SHARE", help="Leave out members that belong less (0 to 1).")
]
MinScore = Annotated[
    float | None,
    typer.Option(metavar="SCORE", help="Leave out paraphrases that score less (about 1 to 5)."),
]
Relations = Annotated[
    list[str] | None,
    typer.Option(
        "--relations",
        "--relation",
        metavar="NAMES",
        help=f"Keep only these relations, separated by commas: {', '.join(RELATIONS)}.",
        callback=lambda values: values and ",".join(values).replace(",", " ").split(),
    ),
]
Style = Annotated[
    str | None,
    typer.Option("--style", metavar="STYLE", help=f"The wording wanted: {', '.join(STYLES)}."),
]


def open_database(db: Path | None) -> sensedb.Database:
    """The database that `--db` names, or the default one."""
    return sensedb.open(db)
