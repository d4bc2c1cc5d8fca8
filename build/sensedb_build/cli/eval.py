"""`sensedb eval`."""

from typing import ClassVar

import typer

from sensedb.cli.app import LazyGroup


class Evaluations(LazyGroup):
    places: ClassVar[dict[str, str]] = {
        name: f"sensedb_build.cli.eval_{name}:{name}"
        for name in ("senses", "ratings", "substitutes")
    }


app = typer.Typer(
    cls=Evaluations, help="Score senses, ratings or substitutes.", no_args_is_help=True
)
