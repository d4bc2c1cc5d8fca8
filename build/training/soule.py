"""Richard Soule's Dictionary of English Synonymes (1871), read as sense clusters."""

import re
from collections.abc import Iterator
from pathlib import Path

from sensedb.text import normalize
from sensedb_build.tables import WordList

_HEADING = re.compile(r"~([A-Za-z -]+)~, _(n|v|a|ad)\.[^_]*_(.*)")
_NUMBER = re.compile(r"~\d+\.~")
_ASIDE = re.compile(r"\([^)]*\)|\[[^]]*\]")
_SYNONYM = re.compile(r"[a-z-]+( [a-z-]+){0,2}")
_POS = {"n": "n", "v": "v", "a": "a", "ad": "r"}


def read_soule(path: Path) -> list[WordList]:
    """One cluster for each numbered sense, and one for each entry that has no numbers."""
    paragraphs = path.read_text(encoding="utf-8").split("\n\n")
    return list(_senses([" ".join(text.replace("-\n", "-").split()) for text in paragraphs]))


def _senses(paragraphs: list[str]) -> Iterator[WordList]:
    word = pos = ""
    for text in paragraphs:
        if heading := _HEADING.match(text):
            word, pos, text = normalize(heading[1]), _POS[heading[2]], heading[3]
        elif not _NUMBER.match(text):
            word = ""
        items = map(normalize, re.split(r"[,.;]", _ASIDE.sub("", _NUMBER.sub("", text))))
        synonyms = tuple(item for item in items if _SYNONYM.fullmatch(item) and " or " not in item)
        if word and synonyms:
            yield WordList(word, pos, synonyms)
