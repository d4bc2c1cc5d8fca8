"""docs/cli.md is made from the commands' help. Run this file to write it anew."""

from pathlib import Path

from typer.main import get_command

from sensedb.cli.app import add_plugins, app

PAGE = Path(__file__).parents[2] / "docs" / "cli.md"
INTRODUCTION = """\
# Command line

<!-- Made from the commands' help by `python tests/docs/test_cli_page.py`. -->

`sensedb` is also `python -m sensedb`. `sensedb --install-completion` sets up your shell's completion.

Results go to standard output, and progress and messages to standard error. Files and pipes get UTF-8. The exit status is 0 on success, 1 on a failure or if a query finds nothing, and 2 for a bad option. `build`, `cluster`, `rate`, `eval` and `label` need the `[build]` extra.
"""  # noqa: E501


def sections(command, name, parent=None):
    settings = command.context_settings | {"terminal_width": 100}
    context = command.context_class(command, parent, name, **settings)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for child in getattr(command, "commands", ()):
        yield from sections(command.get_command(context, child), child, context)


def page():
    add_plugins()
    return "\n".join([INTRODUCTION, *sections(get_command(app), "sensedb")])


def test_the_page_is_current():
    # Words, not lines: typer's layout varies with its version.
    written = PAGE.read_text("utf-8")
    assert written.split() == page().split(), f"to update {PAGE.name}, run python {__file__}"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
