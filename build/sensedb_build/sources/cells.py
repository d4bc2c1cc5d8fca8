"""What one cell may hold: a number, a mark for a missing one, or a list."""

import math
import re
from collections.abc import Sequence

from sensedb_build.sources.lines import excerpt

_NUMBER = re.compile(r"[-+−]?([0-9]++([.,][0-9]*+)?|[.,][0-9]++)([eE][-+]?[0-9]++)?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?P<mark>[.,'’\s])[0-9]{3}((?P=mark)[0-9]{3})*")
_MISSING = frozenset(("", "n/a", "na", "nan", "null", "none", "#n/a", "<na>", "-", "–", "—", "\\n"))
# Neither the comma of `1,000` nor one inside brackets separates anything.
_SEPARATOR = re.compile(r"(?:[;|]|(?<![0-9]),|,(?![0-9]{3}))(?![^()]{0,80}\))")
# As people punctuate a list. Tokenised text has a space before its commas.
LIST_MARK = r"\S[,;] +\S|\S \| \S|[a-zA-Z]{2}[,;|][a-zA-Z]{2}"
_MAX_ITEM_WORDS = 4
_MIN_SHARE_OF_LISTS = 0.25


def is_number(text: str) -> bool:
    """Whether `text` is spelled as a number."""
    return _NUMBER.fullmatch(text) is not None


def is_missing(text: str) -> bool:
    """Whether `text` is blank, or what programs and people write for no value."""
    return text.lower() in _MISSING


def parse_number(text: str) -> float:
    """A finite number with a decimal point or comma; anything else is a ValueError."""
    if is_number(text) and math.isfinite(value := float(text.replace(",", ".").replace("−", "-"))):
        return value
    raise ValueError(f"expected a number, but found {excerpt(text)}")


def is_count(text: str) -> bool:
    """Whether `text` is a number that may have its thousands marked."""
    return is_number(text) or _THOUSANDS.fullmatch(text) is not None


def parse_counts(texts: Sequence[str]) -> list[float]:
    """A column of numbers in which `1,200` is 1200, unless others have a decimal comma."""
    marks = [grouped and grouped["mark"] for grouped in map(_THOUSANDS.fullmatch, texts)]
    plain = "".join(text for text, mark in zip(texts, marks, strict=True) if not mark)
    thousands = {mark for mark in set(marks) if mark and mark not in plain}
    return [
        parse_number(text.replace(mark, "") if mark in thousands else text)
        for text, mark in zip(texts, marks, strict=True)
    ]


def split_list(cell: str) -> list[str]:
    """The items of a list, between commas, semicolons or bars, or else one a line."""
    if cell.startswith(("['", '["')) and cell.endswith("]"):  # as a data frame saves a list
        return [item[1:-1] for item in re.findall("'[^']+'|\"[^\"]+\"", cell)]
    items = _SEPARATOR.split(cell)
    items = items if len(items) > 1 else cell.split("\n")
    return [text for item in items if (text := " ".join(item.split()))]


def is_list(cell: str) -> bool:
    """Whether a cell looks like several short items, and not like one phrase with a comma."""
    items = split_list(cell) if re.search(LIST_MARK, cell) else []
    return len(items) > 1 and all(len(item.split()) <= _MAX_ITEM_WORDS for item in items)


def holds_lists(cells: Sequence[str]) -> bool:
    """Whether enough of a column's cells look like lists for all of them to be read so."""
    return sum(map(is_list, cells)) >= max(_MIN_SHARE_OF_LISTS * len(cells), 1)
