"""Candidate sets and clusters, one a line: `bug.n :: insect glitch listening_device`."""

import re
from pathlib import Path

from sensedb.errors import InputError
from sensedb.labels import POS_OF_TAG
from sensedb_build.sources.cells import LIST_MARK, is_number, parse_number, split_list
from sensedb_build.sources.lines import excerpt, line_error, read_lines
from sensedb_build.tables import WordList

MAX_SET_SIZE = 10_000

_LINE = re.compile(r"(?P<word>(?![\x22;]\s*\w).+?)\.(?P<pos>[A-Za-z$]+)\s*::(?P<words>.*)")
_AFTER_SCORE = re.compile(r"(?<=[0-9]) *(?:[;\t]|,(?![0-9]))[;,\s]*")
_COMMENT = re.compile(r"\s*#(?!\.\w+\s*::)")


def read_word_lists(path: Path) -> list[WordList]:
    """The lists of a file, in order and spelled as given. A list may be empty."""
    return [word_list for word_list, _ in read_scored_lists(path)]


def read_scored_lists(path: Path) -> list[tuple[WordList, dict[str, float]]]:
    """The lists with their words' scores, which lines such as `bug.n :: fly 3.1; flaw 2;` give."""
    lines = [
        (number, text.strip()) for number, text in read_lines(path) if not _COMMENT.match(text)
    ]
    if not lines:
        raise InputError(f"{path}: the file has only comments")
    # Among lines with commas, one without any holds a single phrase.
    marked = sum(bool(re.search(LIST_MARK, re.sub("[0-9];", "", text))) for _, text in lines)
    punctuated = 2 * marked >= len(lines)
    lists = []
    for number, text in lines:
        try:
            lists.append(_parse(text, punctuated))
        except ValueError as error:
            raise line_error(path, number, str(error)) from None
    return lists


def _parse(text: str, punctuated: bool) -> tuple[WordList, dict[str, float]]:
    line = _LINE.fullmatch(text)
    if line is None:
        raise ValueError(f"expected `word.pos :: a b c_d`, but found {excerpt(text)}")
    if line["pos"].lower() not in POS_OF_TAG:
        raise ValueError(f"expected n, v, a, r or x after the dot, but found {line['pos']!r}")
    scores = _scores(line["words"])
    words = tuple(scores or dict.fromkeys(_words(line["words"].strip(), punctuated)))
    if len(words) > MAX_SET_SIZE:
        raise ValueError(f"{len(words):,} words, over the limit of {MAX_SET_SIZE:,} in a set")
    return WordList(line["word"].strip(), line["pos"], words), scores


def _words(text: str, punctuated: bool) -> list[str]:
    """The words between tabs, or commas or semicolons, or else spaces, with `_` inside a phrase."""
    if re.search(LIST_MARK, text) or "\t" in text or (punctuated and "_" not in text):
        return [item.replace(" ", "_") for part in text.split("\t") for item in split_list(part)]
    return text.split()


def _scores(text: str) -> dict[str, float]:
    items = [item.split() for item in _AFTER_SCORE.split(text) if item.strip()]
    scored = [len(item) > 1 and is_number(item[-1]) for item in items]
    # Between commas, `boeing 747` is a phrase unless every item ends in a number.
    if not (all(scored) and len(items) > 1) and (";" not in text or not any(scored)):
        return {}
    if not all(scored) or any(re.search(LIST_MARK, " ".join(item)) for item in items):
        raise ValueError(
            f"expected a word and its score before each `;`, but found {excerpt(text)}"
        )
    return {"_".join(words): parse_number(score) for *words, score in items}
