"""The command tree, which imports only the command that runs."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any, ClassVar

import typer
from typer.core import TyperGroup
from typer.main import get_command, get_group

from sensedb import __version__


class LazyGroup(TyperGroup):
    """Commands named by `module:attribute`: a function, or a Typer."""

    places: ClassVar[dict[str, str]]

    def __init__(self, **attributes: Any) -> None:
        super().__init__(**attributes)
        # Typer reads the keys to list commands and to mend a typo, and calls get_command for more.
        self.commands = dict.fromkeys(self.places)  # type: ignore[assignment]

    def get_command(self, ctx: object, cmd_name: str) -> Any:
        if cmd_name not in self.places:
            return None
        module, attribute = self.places[cmd_name].split(":")
        target = getattr(import_module(module), attribute)
        holder = typer.Typer(add_completion=False, rich_markup_mode=None)
        if isinstance(target, typer.Typer):
            holder.add_typer(target, name=cmd_name)
        else:
            holder.command(cmd_name)(target)
        return get_group(holder).commands[cmd_name]


class Commands(LazyGroup):
    places: ClassVar[dict[str, str]] = {
        "lookup": "sensedb.cli.query:lookup",
        "tree": "sensedb.cli.query:tree",
        "paraphrases": "sensedb.cli.query:paraphrases",
        "synonyms": "sensedb.cli.synonyms:synonyms",
        "substitute": "sensedb.cli.substitute:substitute",
        "augment": "sensedb.cli.augment:augment",
        "info": "sensedb.cli.info:info",
        "path": "sensedb.cli.info:path",
        "export": "sensedb.cli.export:export",
        "page": "sensedb.cli.page:page",
        "upgrade": "sensedb.cli.upgrade:upgrade",
    }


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


def add_plugins() -> None:
    """Add the commands that packages declare as entry points, as the builder does."""
    from importlib.metadata import entry_points  # Slow, and the library's own commands do without.

    Commands.places.update({p.name: p.value for p in entry_points(group="sensedb.commands")})


def dispatch(arguments: Sequence[str]) -> None:
    """Parse the arguments, run their command, and exit."""
    if not arguments or arguments[0] not in Commands.places:
        add_plugins()
    get_command(app)(arguments, prog_name="sensedb")
