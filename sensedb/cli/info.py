"""`sensedb info` and `sensedb path`."""

import json as json_module
import os
import sys
from collections.abc import Iterator, Mapping
from itertools import count, groupby
from typing import Any

from sensedb import Info
from sensedb.cli.options import Db, Json, open_database
from sensedb.cli.output import bold, print_json, printable

_LONGEST_LIST = 20


def info(db: Db = None, json: Json = False) -> None:
    """Show what a database holds and came from.

    Example: sensedb info
    """
    with open_database(db) as database:
        facts = database.info()
    if json:
        print_json(facts)
        return
    for title, section in _sections(facts).items():
        if section:
            print(bold(title))
            print(*map(printable, _lines(section, "  ")), "", sep="\n")


def _sections(facts: Info) -> dict[str, Mapping[str, Any]]:
    return {
        "File": {
            "path": facts.path,
            "size": f"{facts.size / 1e6:.1f} MB",
            "format": facts.format_version,
            "built with": f"sensedb {facts.built_with}",
            "language": facts.language,
            "licence": facts.licence or "not stated",
        },
        "Contents": {name: f"{n:,}" for name, n in facts.counts.items()},
        "Predicted by a model": {name: f"{n:,}" for name, n in facts.predicted.items()},
        "Sources": dict(_sources(facts)),
        # The sources have just been listed, with their checksums.
        "Recipe": {key: value for key, value in facts.recipe.items() if key != "sources"},
        "Evaluation": facts.evaluation,
    }


def _sources(facts: Info) -> Iterator[tuple[str, dict[str, str | None]]]:
    """A long run of files with one credit stands as one. `--json` has every checksum."""
    number = count(1)
    for (licence, credit), group in groupby(facts.sources, lambda s: (s.licence, s.credit)):
        files = [(source.name, source.checksum) for source in group]
        if credit and len(files) > _LONGEST_LIST:
            files = [(_text(tuple(name for name, _ in files)), None)]
        for name, checksum in files:
            about = {"licence": licence or "not stated", "credit": credit, "sha256": checksum}
            yield f"{next(number)}. {name}", about


def _lines(section: Mapping[str, Any], indent: str) -> Iterator[str]:
    section = {key: value for key, value in section.items() if value not in (None, (), {})}
    width = max((len(key) for key in section if not isinstance(section[key], dict)), default=0)
    for key, value in section.items():
        if isinstance(value, dict):
            yield indent + key
            yield from _lines(value, indent + "  ")
        else:
            yield f"{indent}{key:{width}}  {_text(value)}"


def _text(value: object) -> str:
    if isinstance(value, tuple):
        if len(value) > _LONGEST_LIST:
            return f"{_text(value[:3])} and {len(value) - 3} more"
        return ", ".join(map(_text, value))
    if isinstance(value, float):
        return str(round(value, 3))
    return value if isinstance(value, str) else json_module.dumps(value, ensure_ascii=False)


def path(db: Db = None, json: Json = False) -> None:
    """Print the path of the database.

    Example: sqlite3 "$(sensedb path)" "SELECT * FROM forms WHERE form = 'bugs'"
    """
    with open_database(db) as database:
        if json:
            print_json({"path": database.path})
        else:
            sys.stdout.buffer.write(os.fsencode(database.path) + b"\n")
