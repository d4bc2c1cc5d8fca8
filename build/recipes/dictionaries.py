"""Parsers that turn bilingual dictionaries into (english, foreign, part of speech) rows.

Only headwords, translations and usage labels are read: no definition or example leaves a
dictionary.
"""

import gzip
import re
from base64 import b64decode
from collections.abc import Iterator
from pathlib import Path

Row = tuple[str, str, str]

# Lower case only: a capital marks a name, and names have no senses to cluster.
_ENGLISH = re.compile(r"[a-zé]+(?:[-' ][a-zé]+){0,3}")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\]]*\]|\{[^}]*\}")
_HEADER = re.compile(r"(?P<word>.+?)(?: /[^<]*/)?(?: <(?P<tag>\w+)[^>]*>)?")
_STRESS_MARK = "\u0301"
_WIKDICT_POS = {"n": "n", "v": "v", "adj": "a", "adv": "r"} | dict.fromkeys(
    ["conjunction", "determiner", "interjection", "preposition", "pronoun"], "x"
)
_WIKDICT_UNTAGGED = {None, "idiom", "phraseologicalUnit"}
_EDICT_POS = {"n": "n", "adj": "a", "adv": "r", "conj": "x", "int": "x", "pn": "x", "prt": "x"}
_ESPERANTO_POS = {"o": "n", "j": "n", "i": "v", "a": "a", "e": "r"}


def without_asides(text: str) -> str:
    return " ".join(_ASIDE.sub("", _ASIDE.sub("", text)).split())


def _row(gloss: str, foreign: str, pos: str) -> Iterator[Row]:
    english = without_asides(gloss)
    if english.startswith("to ") and pos in ("v", ""):
        english, pos = english.removeprefix("to "), "v"
    if _ENGLISH.fullmatch(english) and (foreign := foreign.replace(_STRESS_MARK, "").strip()):
        yield english, foreign, pos


def dictd_entries(stem: Path) -> Iterator[list[str]]:
    text = gzip.decompress(stem.with_suffix(".dict.dz").read_bytes())
    spans = set()
    for line in stem.with_suffix(".index").read_text("utf-8").splitlines():
        word, *numbers = line.split("\t")
        if not word.startswith("00database"):
            spans.add(tuple(int.from_bytes(b64decode(n.rjust(8, "A"))) for n in numbers))
    for start, length in sorted(spans):
        yield text[start : start + length].decode().splitlines()


def _translation_lines(body: list[str]) -> Iterator[str]:
    """An entry has one line of translations, or numbered ones, each followed by definitions."""
    if not body[0].startswith("1. "):
        yield body[0]
        return
    number = 1
    for line in body:
        if line.startswith(prefix := f"{number}. "):
            yield line.removeprefix(prefix)
            number += 1


def wikdict(stem: Path) -> Iterator[Row]:
    """A FreeDict dictionary made from Wiktionary, from English or into it."""
    from_english = stem.name.startswith("freedict-eng-")
    for header, *body in dictd_entries(stem):
        head = _HEADER.fullmatch(header)
        if not (head and body and (head["tag"] in _WIKDICT_POS.keys() | _WIKDICT_UNTAGGED)):
            continue
        pos = _WIKDICT_POS.get(head["tag"], "")
        for line in _translation_lines(body):
            for other in without_asides(line.removesuffix(" 2.")).split(", "):
                english, foreign = (head["word"], other) if from_english else (other, head["word"])
                yield from _row(english, foreign, pos)


def wiktionary_labels(stem: Path) -> Iterator[Row]:
    """(english, part of speech, labels) for each sense of a WikDict dictionary from English."""
    for header, *body in dictd_entries(stem):
        head = _HEADER.fullmatch(header)
        if head and _ENGLISH.fullmatch(head["word"]) and head["tag"] in _WIKDICT_POS:
            translations = set(_translation_lines(body)) if body else set()
            senses = [s for s in body if s not in translations and not re.match(r" ?\d+\.", s)]
            for sense in senses or [""]:
                labels = re.match(r"\(([^()]*)\)", sense)
                yield head["word"], _WIKDICT_POS[head["tag"]], labels[1] if labels else ""


def espdic(stem: Path) -> Iterator[Row]:
    """FreeDict's Esperanto dictionary. An Esperanto word's ending gives its part of speech."""
    for header, *body in dictd_entries(stem):
        word = header.partition(" /")[0]
        pos = "" if " " in word else _ESPERANTO_POS.get(word[-1:], "")
        for gloss in re.split("[,;] ", without_asides(" ".join(body))):
            yield from _row(gloss, word, pos)


def edict(path: Path) -> Iterator[Row]:
    """EDICT numbers a Japanese word's senses, so each sense is a foreign word of its own."""
    seen = set()
    for line in path.read_text("utf-8").splitlines()[1:]:
        head, _, glosses = line.partition(" /")
        glosses = glosses.removesuffix("(P)/")
        if glosses in seen:  # another spelling of the same word
            continue
        seen.add(glosses)
        for number, sense in enumerate(re.split(r"/(?=\([^()]+\) \(\d+\) )", glosses)):
            tag = re.match(r"\(([a-z]+)", sense)
            pos = _EDICT_POS.get(tag[1], "") if tag else ""
            for gloss in sense.split("/"):
                yield from _row(gloss, f"{head}{number}", pos)


def cedict(text: str) -> Iterator[Row]:
    """CC-CEDICT, which marks only verbs, by their `to`."""
    for word, glosses in re.findall(r"^[^#\s]\S* (\S+) \[.*?\] /(.*)/", text, re.MULTILINE):
        for gloss in re.split("/|; ", without_asides(glosses)):
            yield from _row(re.sub(r" (sb|sth)$", "", gloss.strip()), word, "")
