"""`sensedb upgrade`."""

from pathlib import Path
from typing import Annotated

import typer


def upgrade(
    old: Annotated[
        Path, typer.Argument(metavar="OLD", help="The file to read. It is not changed.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="NEW", help="The new file to write.")
    ],
) -> None:
    """Rewrite a file of an earlier format in the current one.

    Example: sensedb upgrade senses.db -o senses-2.db
    """
    from sensedb.upgrade import upgrade  # Loads numpy.

    upgrade(old, output)
