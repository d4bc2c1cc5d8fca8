"""The examples in the README and docs/, run against the bundled edition.

A `python` block runs, and a `pycon` block is a doctest; a page's blocks share their names. A `sql`
block must give rows in the sqlite3 shell. In a `sh` or `console` block, each `sensedb` command must
parse, and one that needs no file of the reader's must succeed. Other blocks are only for show.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

import sensedb
from sensedb.cli.app import add_plugins, app
from support import run_cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SELF_CONTAINED = {"lookup", "tree", "paraphrases", "substitute", "augment", "info", "path", "page"}


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [(language, code) for language, code in found if language in languages]


def commands():
    """The arguments of each `sensedb` command, up to any pipe or redirection."""
    for page in PAGES:
        for _, code in blocks(page, "sh", "console"):
            pattern = r"(?:^|\$ |\| |&& )sensedb (.*)"
            for line in re.findall(pattern, code.replace("\\\n", " "), re.MULTILINE):
                lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
                lexer.whitespace_split = True
                words = [*lexer, "|"]
                end = next(n for n, word in enumerate(words) if word in ("|", "<", ">", "&&"))
                yield pytest.param(words[:end], id=f"{page.name}: {line}")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python", "pycon")], ids=lambda page: page.name
)
def test_python(page):
    names = {"sensedb": sensedb}
    for language, code in blocks(page, "python", "pycon"):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        else:
            example = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(example, clear_globs=False).failed
            names = example.globs


@pytest.mark.parametrize("arguments", list(commands()))
def test_command(arguments):
    add_plugins()
    command, remaining = get_command(app), list(arguments)
    while remaining and remaining[0] in getattr(command, "commands", ()):
        command = command.get_command(None, remaining.pop(0))
    context = command.context_class(command)
    _, unexpected, _ = command.make_parser(context).parse_args(remaining)
    assert not unexpected
    if arguments[0] in SELF_CONTAINED and not {"-", "--db", "neural"} & set(arguments):
        code, _, err = run_cli(*arguments)
        assert code == 0, err


needs_shell = pytest.mark.skipif(not shutil.which("sqlite3"), reason="no sqlite3 shell")


@needs_shell
@pytest.mark.parametrize(
    "sql", [code for page in PAGES for _, code in blocks(page, "sql")], ids=lambda sql: sql[:40]
)
def test_sql(sql):
    shell = ["sqlite3", "-bail", f"{Path(sensedb.default_path()).as_uri()}?mode=ro"]
    assert subprocess.check_output(shell, input=sql, text=True).strip()


@needs_shell
def test_the_line_that_opens_the_shell():
    ((_, line),) = blocks(ROOT / "docs" / "sql.md", "sh")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    assert b"bug.n.01" in subprocess.check_output(line, shell=True, env=os.environ | {"PATH": path})
