"""What a table's headings mean, and whether a row is made of them."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from sensedb_build.sources.cells import is_number
from sensedb_build.sources.vocabulary import relation_index

_LISTS = tomllib.loads((Path(__file__).parents[1] / "data" / "headings.toml").read_text("utf-8"))
_COLUMN_OF: dict[str, str] = {
    heading: name for name, text in _LISTS["columns"].items() for heading in text.split()
}
_SURE = frozenset(_LISTS["sure"].split())
_LIKELY = _SURE | set(_LISTS["likely"].split()) | set(_COLUMN_OF)

IGNORED = ("", "notes", "id", "index", "row")  # columns that surely hold nothing to read

Headers = Sequence[Sequence[str]]  # the sets of columns, any of which makes a row a header


def column_name(heading: str) -> str:
    """The usual name of the column with this heading."""
    key = re.sub(r"[\W_]", "", heading.lower())
    if key in _COLUMN_OF:
        return _COLUMN_OF[key]
    if (stem := key.rstrip("0123456789")) == "paraphrase" or _COLUMN_OF.get(stem) == "synonym":
        return "synonyms"
    if re.fullmatch(r"(word|term|phrase)[3-9]", key):
        return "member"  # of a group
    return "notes" if key.startswith("unnamed") else key


def column_names(headings: Sequence[str]) -> list[str]:
    """The usual name of each column. Of two that mean the same, the later keeps its heading."""
    names: list[str] = []
    for heading in headings:
        name = column_name(heading)
        # After the phrase's column, `source` says where a pair came from.
        repeats = name in names and name not in ("synonym", "synonyms", "member", "notes")
        names.append(heading.lower() if repeats else name)
    return names


def place_of(column: str, names: Sequence[str]) -> int | None:
    """Where `names` have a column. A column of synonyms serves for the paraphrase."""
    name = column_name(column)
    serving = (name, "synonym") if name == "paraphrase" else (name,)
    return next((names.index(name) for name in serving if name in names), None)


def is_header(cells: Sequence[str], headers: Headers) -> bool:
    """Whether a row names one of the sets of columns, and has no value as `word, term, 3` has."""
    names = column_names(cells[:1000])
    return not any(map(_is_value, cells)) and any(
        all(place_of(column, names) is not None for column in columns) for columns in headers
    )


def _is_value(cell: str) -> bool:
    is_label = relation_index(cell) is not None and cell.lower() not in {*_COLUMN_OF, "broader"}
    return is_number(cell) or cell in ("n", "v", "r") or is_label


def looks_like_header(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first of `rows` has a header's words, or alone has a heading's capitals."""
    first, rest = [cell for cell in rows[0] if cell], " ".join(map(" ".join, rows[1:20]))
    if not rest or len(first) < 2 or any(map(_is_value, first)):
        return False
    # Words that the next rows have too are the data's own.
    words = [_words(cell) - _words(rest) for cell in first]
    is_capitalised = all(cell[0].isupper() and not cell.isupper() for cell in first)
    return (
        (len(first) == 2 and any(found & _SURE for found in words))
        or all(found & _LIKELY for found in words)
        or (is_capitalised and rest.islower() and len(rows) > 2)
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()))
