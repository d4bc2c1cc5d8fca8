"""What the rules know of English besides the database: lists of words, and `a` or `an`."""

import gzip
import json
import re
import tomllib
from functools import cache
from typing import NamedTuple

from sensedb.substitution.context import MODELS

SPELLING_FILE = MODELS / "spelling.json.gz"  # from build/training/context/spelling.py

_VOWEL_SOUND = re.compile(
    r"(?!eu|ew|on(c?e\b)|uni(?![dmn])|unan|u[bcfkrst][aeiou])[aeiou]|h(eir|on(est|o)|our)"
)
_VOWEL_LETTER_NAMES = "AEFHILMNORSX"


class Grammar(NamedTuple):
    counting: frozenset[str]
    particles: frozenset[str]
    semi_modals: frozenset[str]
    pronouns: frozenset[str]
    object_pronouns: frozenset[str]
    prepositions: frozenset[str]
    verb_endings: frozenset[str]  # the particles and the prepositions
    numbers: frozenset[str]
    groups: frozenset[str]
    communities: frozenset[str]
    kept: frozenset[str]
    uncountable: frozenset[str]
    plural: frozenset[str]  # lemmas such as `cattle`
    people: frozenset[str]  # nouns such as `writer`
    capitalized: dict[str, str]  # how a name or an abbreviation is written: `tv` is `TV`


@cache
def grammar() -> Grammar:
    lists = tomllib.loads((MODELS / "grammar.toml").read_text("utf-8"))
    spelling = json.loads(gzip.decompress(SPELLING_FILE.read_bytes()))
    lists["kept"] += f" {lists['numbers']} {lists['groups']}"
    return Grammar(
        **{name: frozenset(words.split()) for name, words in lists.items()},
        verb_endings=frozenset(f"{lists['particles']} {lists['prepositions']}".split()),
        uncountable=frozenset(spelling["uncountable"]),
        plural=frozenset(spelling["plural"]),
        people=frozenset(spelling["people"]),
        capitalized={text.lower(): text for text in spelling["capitalized"]},
    )


def article(text: str) -> str:
    """The indefinite article that goes before `text`."""
    written = grammar().capitalized.get(text.lower(), "")
    if written.isupper():  # An abbreviation is read letter by letter.
        return "an" if written[0] in _VOWEL_LETTER_NAMES else "a"
    return "an" if _VOWEL_SOUND.match(text.lower()) else "a"
