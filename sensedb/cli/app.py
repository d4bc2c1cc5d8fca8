"""The command tree, which imports only the command that runs, and the way that errors end it."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any, ClassVar, NoReturn

import typer
from typer.core import TyperGroup
from typer.main import get_command

from sensedb import Error, UsageError, __version__
from sensedb.cli.output import warn

# The extra that brings each optional library. Any other that the builder imports is in `build`.
_EXTRAS = {"distributed": "dask", "dask": "dask"}


class LazyGroup(TyperGroup):
    """Commands named by `module:attribute` within this package: a function, or a Typer."""

    places: ClassVar[dict[str, str]]

    def __init__(self, **attributes: Any) -> None:
        super().__init__(**attributes)
        # Typer reads the keys to list commands and to mend a typo, and calls get_command for more.
        self.commands = dict.fromkeys(self.places)  # type: ignore[arg-type]

    def get_command(self, ctx: object, cmd_name: str) -> Any:
        if cmd_name not in self.places:
            return None
        module, attribute = self.places[cmd_name].split(":")
        target = getattr(import_module(f"sensedb.cli.{module}"), attribute)
        holder = typer.Typer(add_completion=False, rich_markup_mode=None)
        if isinstance(target, typer.Typer):
            holder.add_typer(target, name=cmd_name)
        else:
            holder.command(cmd_name)(target)
        return typer.main.get_group(holder).commands[cmd_name]


class Commands(LazyGroup):
    places: ClassVar[dict[str, str]] = {
        "lookup": "query:lookup",
        "tree": "query:tree",
        "paraphrases": "query:paraphrases",
        "substitute": "substitute:substitute",
        "info": "info:info",
        "path": "info:path",
        "export": "export:export",
        "page": "page:page",
        "build": "build:build",
        "cluster": "cluster:cluster",
        "rate": "rate:rate",
        "eval": "app:evaluations",
        "label": "label:app",
    }


class Evaluations(LazyGroup):
    places: ClassVar[dict[str, str]] = {
        "senses": "eval_senses:senses",
        "ratings": "eval_ratings:ratings",
        "substitutes": "eval_substitutes:substitutes",
    }


evaluations = typer.Typer(
    cls=Evaluations, help="Score senses, ratings or substitutes.", no_args_is_help=True
)
app = typer.Typer(
    name="sensedb",
    cls=Commands,
    no_args_is_help=True,
    rich_markup_mode=None,  # Plain help is quick, and prints a word such as [build] as it is.
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"sensedb {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Paraphrases clustered by word sense.

    Example: sensedb lookup bug --pos n
    """


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and exit. A failure that is not a bug takes one line of standard error."""
    _use_utf8()
    try:
        try:
            get_command(app)(arguments, prog_name="sensedb")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        _discard_output()
        sys.exit(1)
    except Error as error:
        _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        _discard_output()
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ModuleNotFoundError as error:
        library = (error.name or "sensedb").partition(".")[0]
        if library.startswith("sensedb"):
            raise
        extra = _EXTRAS.get(library, "build")
        _fail(f"this command needs {library}: install it with pip install 'sensedb[{extra}]'")


def _use_utf8() -> None:
    """Write UTF-8 to files and pipes. A console keeps its encoding, and escapes what it lacks."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")


def _discard_output() -> None:
    """Keep Python from failing again, when it flushes standard output at exit."""
    sys.stdout = io.StringIO()


def _fail(message: str, status: int = 1) -> NoReturn:
    warn(f"Error: {message}")
    sys.exit(status)
