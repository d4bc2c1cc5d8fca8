"""The `-o` option of commands that write one text file."""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated, TextIO

import typer

from sensedb.files import replacing

Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="The file to write. By default, standard output.",
        callback=lambda path: None if path == Path("-") else path,
    ),
]


def destination(output: Path | None) -> AbstractContextManager[TextIO]:
    """The stream that `-o` stands for."""
    return replacing(output) if output else nullcontext(sys.stdout)
