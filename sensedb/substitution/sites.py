"""The places in a whole text where `augment` may put another word."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sensedb.substitution.grammar import grammar
from sensedb.substitution.reader import WIDE, Reader, Target
from sensedb.substitution.slots import slot_at
from sensedb.substitution.tokens import EDGE, TOKEN, starts_sentence

_NOT_PROSE = re.compile(
    r"""
    ```(?s:.*?)(?:```|\Z) | ``(?!\s)[^`\n]{1,500}`` | `[^`\n]{1,500}`  # code in Markdown
    | <(code|pre|script|style)\b(?s:.*?)(?:</\1>|\Z) | <[a-zA-Z/!][^<>]{0,500}>  # HTML
    | \{[^{}]{0,500}\}  # a placeholder
    | ^(?:\ {4}|\t|>>>\ |\$\ ).*[^\s.?!"”]\ *\r?$ | ^.*(?:\);|[{}])\ *\r?$  # a line of a program
    | (?<!\S)\S+\ [-+*/!<>=]?=\ \S+  # the two sides of an equation
    """,
    re.VERBOSE | re.MULTILINE,
)
# Only quotes and punctuation may touch a word. That rules out URLs, handles, paths and identifiers.
_BEFORE_WORD = re.compile(r"""(?:^|[\s\ufeff—]|\.\.\.|…)["'“‘(\[*]{0,3}\Z""")
_AFTER_WORD = re.compile(r"""["'”’)\]*.,;:!?]{0,40}(?:[\s—…]|\.\.\.|\Z)""")
_PUNCTUATION_REACH = 6  # characters that `_BEFORE_WORD` needs


class Site(NamedTuple):
    start: int
    end: int
    target: Target
    place: int  # of its first token
    length: int  # in tokens


def find_sites(
    reader: Reader, text: str, protected: re.Pattern[str] | None, needs_synonym: bool
) -> list[Site]:
    """The words and whole phrasal verbs that may be changed, as far as their spelling can tell."""
    tokens = TOKEN.findall(text)
    padded = [*[EDGE] * WIDE, *tokens, *[EDGE] * WIDE]
    words = [token.lower().replace("’", "'") for token in padded[WIDE:]]
    starts, at = [], 0
    for token in tokens:
        starts.append(at := text.index(token, at))
        at += len(token)
    closed = bytearray(len(text))
    for pattern in filter(None, (_NOT_PROSE, protected)):
        for match in pattern.finditer(text):
            closed[match.start() : match.end()] = b"\1" * len(match[0])

    sites = []
    for place, length in _units(reader, words, len(tokens)):
        form = " ".join(words[place : place + length])
        if not (readings := reader.replaceable(form, needs_synonym)):
            continue
        start, end = starts[place], starts[place + length - 1] + len(tokens[place + length - 1])
        before, after = (
            padded[place : place + WIDE],
            padded[place + length + WIDE : place + length + 2 * WIDE],
        )
        if (
            closed.find(1, start, end) < 0
            and not _may_be_name(text[start:end], before[-1], after[0])
            and _BEFORE_WORD.search(text, max(start - _PUNCTUATION_REACH, 0), start)
            and _AFTER_WORD.match(text, end)
            and "\n" not in text[start:end]
        ):
            window = [*before, tokens[place], *after]
            target = Target(slot_at(text, start, end, form), readings, window, True, None)
            sites.append(Site(start, end, target, place, length))
    return sites


def _units(reader: Reader, words: list[str], count: int) -> Iterator[tuple[int, int]]:
    """The place and length of each phrasal verb, and of each word that is in no set phrase.

    A verb that is parted from its particle, as in `gave it up`, is in one.
    """
    lists, free_from = grammar(), 0
    for place in range(count):
        length, parts = reader.phrase_at(words, place)
        if length == 2 and words[place + 1] == "to" and words[place] not in lists.semi_modals:
            length = 0  # In `plans to` and `easy to`, the first word keeps its own meaning.
        if place >= free_from:
            if not length:
                if not reader.particles(words[place]).intersection(words[place + 2 : place + 5]):
                    yield place, 1
            elif "v" in parts and lists.verb_endings.issuperset(words[place + 1 : place + length]):
                yield place, length
        free_from = max(free_from, place + length)


def _may_be_name(written: str, before: str, after: str) -> bool:
    """Whether it has capitals other than the first letter of a sentence, or begins `Best Buy`."""
    if written.islower():
        return False
    is_plain = starts_sentence(before) and written[1:].islower()
    return not is_plain or (after[:1].isupper() and after.partition("'")[0] != "I")
