"""Candidate sets and clusters, one a line: `bug.n :: insect glitch listening_device`."""

import re
from pathlib import Path

from sensedb.labels import POS_OF_TAG
from sensedb_build.sources.lines import excerpt, line_error, read_lines
from sensedb_build.sources.rows import is_number, parse_number
from sensedb_build.tables import WordList

MAX_SET_SIZE = 10_000

_LINE = re.compile(r"(?P<word>.+?)\.(?P<pos>[A-Za-z$]+)\s*::(?P<words>.*)")


def read_word_lists(path: Path) -> list[WordList]:
    """The lists of a file, in order and spelled as given. A list may be empty."""
    return [word_list for word_list, _ in read_scored_lists(path)]


def read_scored_lists(path: Path) -> list[tuple[WordList, dict[str, float]]]:
    """The lists with their words' scores, which lines such as `bug.n :: fly 3.1; flaw 2;` give."""
    lists = []
    for number, text in read_lines(path):
        try:
            lists.append(_parse(text.strip()))
        except ValueError as error:
            raise line_error(path, number, str(error)) from None
    return lists


def _parse(text: str) -> tuple[WordList, dict[str, float]]:
    line = _LINE.fullmatch(text)
    if line is None:
        raise ValueError(f"expected `word.pos :: a b c_d`, but found {excerpt(text)}")
    if line["pos"].lower() not in POS_OF_TAG:
        raise ValueError(f"expected n, v, a, r or x after the dot, but found {line['pos']!r}")
    scores = _scores(line["words"])
    words = tuple(scores or dict.fromkeys(line["words"].split()))
    if len(words) > 1 and all(word.endswith((",", ";")) for word in words[:-1]):
        raise ValueError("expected spaces between the words, not commas or semicolons")
    if len(words) > MAX_SET_SIZE:
        raise ValueError(f"{len(words):,} words, over the limit of {MAX_SET_SIZE:,} in a set")
    return WordList(line["word"].strip(), line["pos"], words), scores


def _scores(text: str) -> dict[str, float]:
    items = [item.split() for item in re.split(r"(?<=[0-9])\s*;", text) if item.strip()]
    scored = [len(item) == 2 and is_number(item[1]) for item in items]
    if ";" not in text or not any(scored):
        return {}
    if not all(scored):
        found = excerpt(" ".join(items[scored.index(False)]))
        raise ValueError(f"expected a word and its score before each `;`, but found {found}")
    return {word: parse_number(score) for word, score in items}
