"""Reading lexical substitution data in the formats of SemEval-2007 and CoInCo."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from sensedb.errors import InputError, UsageError
from sensedb.labels import parse_pos
from sensedb.text import normalize
from sensedb_build.sources.lines import excerpt, line_error, read_lines
from sensedb_build.sources.rows import read_rows

_COLUMNS = ("word", "id", "index", "sentence")
_INDEX = re.compile(r"[0-9]{1,9}")
_GOLD_LINE = re.compile(r"(.{1,200}?)\s{1,20}(\S{1,50})\s*::(.*)")
_ANSWER = re.compile(r"(.*\s|)([0-9]{1,9})")  # CoInCo has one answer that is blank.
# In `bar.n.v`, a sentence collected for the noun turned out to hold the verb.
_TARGET = re.compile(r"(.+?)(?:\.[nvarNVAR])?\.(\w+)")
_PROPER_NOUN = "pn"  # An annotator's note, not a substitute.


class Item(NamedTuple):
    """A word in a sentence, and how many people gave each substitute for it."""

    word: str
    pos: str
    context: str
    offset: int
    gold: Counter[str]


def spelling(substitute: str) -> str:
    """The text that guesses are matched by. As in SemEval's scorer, a hyphen is a space."""
    return normalize(substitute.replace("-", " "))


def read_items(sentences: Path, gold: Path) -> list[Item]:
    """The items that SemEval's scorer counts: those with at least two answers."""
    answers = _read_gold(gold)
    found: dict[tuple[str, str], Item] = {}
    for number, cells in read_rows(sentences, _COLUMNS):
        try:
            key, item = _parse_sentence(cells)
        except UsageError as error:
            raise line_error(sentences, number, str(error)) from None
        if found.setdefault(key, item) is not item:
            raise line_error(sentences, number, f"{' '.join(key)} is listed twice")
    if missing := answers.keys() - found.keys():
        raise InputError(f"{sentences}: no sentence for {' '.join(min(missing))} of {gold}")
    items = [found[key]._replace(gold=given) for key, given in answers.items() if given.total() > 1]
    if not items:
        raise InputError(f"{gold}: no item has two answers or more")
    return items


def _parse_sentence(cells: list[str]) -> tuple[tuple[str, str], Item]:
    if not (target := _TARGET.fullmatch(cells[0])) or not _INDEX.fullmatch(cells[2]):
        found = excerpt(" | ".join(cells))
        raise UsageError(f"expected word.pos, id, token index and sentence, but found {found}")
    tokens, index = cells[3].split(), int(cells[2])
    if index > len(tokens):  # Equal if the sentence was in quotation marks, now removed.
        raise UsageError(f"the token index is {index}, but the sentence has {len(tokens)} tokens")
    offset = sum(len(token) + 1 for token in tokens[:index])
    item = Item(normalize(target[1]), parse_pos(target[2]), " ".join(tokens), offset, Counter())
    return (normalize(cells[0]), cells[1]), item


def _read_gold(path: Path) -> dict[tuple[str, str], Counter[str]]:
    gold: dict[tuple[str, str], Counter[str]] = {}
    for number, line in read_lines(path):
        parts = _GOLD_LINE.fullmatch(line.strip())
        texts = [text.strip() for text in parts[3].split(";") if text.strip()] if parts else []
        answers = [answer for text in texts if (answer := _ANSWER.fullmatch(text))]
        if not parts or len(answers) < len(texts):
            expected = "'word.pos id :: substitute count; ...'"
            raise line_error(path, number, f"expected {expected}, but found {excerpt(line)}")
        if (key := (normalize(parts[1]), parts[2])) in gold:
            raise line_error(path, number, f"{' '.join(key)} is listed twice")
        gold[key] = Counter()
        for answer in answers:
            gold[key][spelling(answer[1])] += int(answer[2])
        del gold[key][_PROPER_NOUN], gold[key][""]
        gold[key] = +gold[key]
    return gold
