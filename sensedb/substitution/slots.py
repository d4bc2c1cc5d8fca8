"""Finding a word in its sentence."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple
from unicodedata import normalize as compose

from sensedb.errors import UsageError
from sensedb.text import unaccented

MAX_CONTEXT = 100_000  # characters
_REACH = 200  # No ranker reads more characters than this on either side of the word.
_SPACES = re.compile(r"[\s_]+")
_WORD = re.compile(r"\w+(?:'(?!s\b)\w+)*")
# `won` is no word of `won't`, nor `clock` of `o'clock`; but `dog` is one of `dog's`.
_JOINED_BEFORE = re.compile(r"(?<=\w)|(?<=\w')")
_JOINED_AFTER = re.compile(r"\w|'(?!s\b)\w| n't")
_OBJECT = re.compile(r"(?: [\w'-]+){1,4}? ")


class Slot(NamedTuple):
    """A word as it is written, and the text on either side. `form` is its stored spelling."""

    left: str
    text: str
    right: str
    form: str


def find_slot(context: str, offset: int | None, word: str, forms: Collection[str]) -> Slot:
    """The one of `forms` at `offset`. With no offset, the first `word`, or else the first form."""
    text = _tidy(context)
    folded = text.replace("İ", "I").lower().replace("’", "'")  # of the same length
    found = [
        (start, start + len(form), form)
        for form in forms
        if form in folded
        for start in _whole_words(folded, form)
    ] or list(_split_phrases(folded, forms))
    found = found or list(_respelled(folded, forms))
    if offset is not None:
        at = len(_tidy(context[: offset + 1])) - 1
        there = [span for span in found if span[0] <= at < span[1]]
        # The file may lack a form. Doubt the caller only if a form that it has is elsewhere.
        found = there or _word_at(folded, at, stem=word[: max(3, len(word) - 3)] if found else "")
    if not found:
        where = "in the context" if offset is None else f"at offset {offset} of the context"
        raise UsageError(f"no form of {word!r} is {where}")
    start, end, form = min(found, key=lambda span: (span[2] != word, span[0], -span[1]))
    return slot_at(text, start, end, form)


def slot_at(text: str, start: int, end: int, form: str) -> Slot:
    return Slot(
        text[max(start - _REACH, 0) : start], text[start:end], text[end : end + _REACH], form
    )


def check_context(context: object, offset: object) -> None:
    """Refuse a context that is not a text of a usable length, and an offset outside it."""
    if context is None:
        if offset is not None:
            raise UsageError("an offset needs a context")
    elif not isinstance(context, str):
        raise UsageError(f"a context must be a string, not {type(context).__name__}")
    elif len(context) > MAX_CONTEXT:
        raise UsageError(f"a context may have {MAX_CONTEXT:,} characters at most: give a sentence")
    elif offset is None:
        return
    elif not hasattr(offset, "__index__"):
        raise UsageError(f"offset must be an integer, not the {type(offset).__name__} {offset!r}")
    elif not 0 <= offset.__index__() < len(context):
        raise UsageError(f"offset must be the index of a character of the context, not {offset}")


def _tidy(text: str) -> str:
    if text.isascii() and text.isprintable() and "  " not in text and "_" not in text:
        return text
    return _SPACES.sub(" ", compose("NFC", text.encode(errors="replace").decode()))


def _whole_words(text: str, form: str) -> Iterator[int]:
    start = -1
    while (start := text.find(form, start + 1)) >= 0:
        if _is_whole(text, start, start + len(form)):
            yield start


def _is_whole(text: str, start: int, end: int) -> bool:
    return not (_JOINED_BEFORE.match(text, start) or _JOINED_AFTER.match(text, end))


def _split_phrases(text: str, forms: Collection[str]) -> Iterator[tuple[int, int, str]]:
    """The verb of a phrase with an object inside it: `took his coat off`."""
    for form in forms:
        verb, _, particle = form.partition(" ")
        for start in _whole_words(text, verb) if particle else ():
            end = start + len(verb)
            after = text[end : end + _REACH]
            if any(_OBJECT.fullmatch(after, 0, at) for at in _whole_words(after, particle)):
                yield start, end, form


def _respelled(text: str, forms: Collection[str]) -> Iterator[tuple[int, int, str]]:
    """The forms that are written with other accents, hyphens or spaces: `ice-cream`."""
    bare = unaccented(text)  # of the same length
    for form in forms:
        letters = "[- ]?".join(re.escape(c) for c in unaccented(form) if c not in "- ")
        for match in re.finditer(rf"(?<!\w){letters}(?!\w)", bare):
            if _is_whole(text, *match.span()):
                yield *match.span(), form


def _word_at(text: str, at: int, stem: str) -> list[tuple[int, int, str]]:
    """The word at `at`, if there is one and it holds `stem`."""
    return [
        (*match.span(), match[0])
        for match in _WORD.finditer(text, max(at - _REACH, 0), at + _REACH)
        if match.start() <= at < match.end() and stem in match[0]
    ]
