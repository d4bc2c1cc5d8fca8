"""Results on standard output, and messages on standard error."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any
from unicodedata import combining, east_asian_width

from sensedb import Database

_CONTAINERS = tuple, list, dict
_as_utf8 = json.JSONEncoder(ensure_ascii=False).encode
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if code != 10}


def print_json(value: object) -> None:
    """Print one line of JSON, in which a named tuple is an object."""
    encode = _as_utf8 if (sys.stdout.encoding or "utf-8").lower() == "utf-8" else json.dumps
    print(encode(_plain(value)))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if not isinstance(value, _CONTAINERS):
        return value
    items = [_plain(item) if isinstance(item, _CONTAINERS) else item for item in value]
    return dict(zip(value._fields, items, strict=True)) if hasattr(value, "_fields") else items


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, numbers to the right. A float gets two decimals, and None a dash."""
    rows = list(rows)
    lines = [list(header), *([_cell(value) for value in row] for row in rows)]
    columns = range(len(header))
    widths = [max(_width(line[column]) for line in lines) for column in columns]
    numeric = [any(isinstance(row[column], int | float) for row in rows) for column in columns]
    for number, line in enumerate(lines):
        cells = []
        for cell, width, right in zip(line, widths, numeric, strict=True):
            padding = " " * (width - _width(cell))
            cells.append(padding + cell if right else cell + padding)
        text = "  ".join(cells).rstrip()
        print(text if number else bold(text))


def _cell(value: object) -> str:
    if value is None:
        return "-"
    return f"{value:.2f}" if isinstance(value, float) else printable(str(value))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(c) in "WF" else not combining(c) for c in text)


def printable(text: str) -> str:
    """`text` with its control characters escaped, so that a terminal shows and never obeys it."""
    return text if text.isprintable() else text.translate(_CONTROLS)


def bold(text: str) -> str:
    """`text`, to stand out in a terminal."""
    return _styled(text, 1)


def dim(text: str) -> str:
    """`text`, to recede in a terminal."""
    return _styled(text, 2)


def _styled(text: str, code: int) -> str:
    plain = not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.getenv("TERM") == "dumb"
    return text if plain else f"\x1b[{code}m{text}\x1b[0m"


def warn(message: str) -> None:
    """Print a message to standard error."""
    print(printable(message), file=sys.stderr)


def report_unknown(db: Database, word: str, pos: str | None = None) -> None:
    """Say why a query for `word` found nothing, and what might be meant."""
    from sensedb.spelling import suggestions

    if db.senses(word, pos):
        warn(f"Nothing for {word!r} passes these options.")
    elif others := dict.fromkeys(sense.pos for sense in db.senses(word)):
        warn(f"No entry for {word!r} with --pos {pos}. Try --pos {' or '.join(others)}.")
    else:
        near = " or ".join(map(repr, suggestions(db.connection, word)))
        warn(f"No entry for {word!r}." + (f" Did you mean {near}?" if near else ""))
