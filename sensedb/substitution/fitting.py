"""Making a substitute fit its slot: its inflection and its capitals."""

from collections.abc import Callable
from typing import NamedTuple

from sensedb.connection import Connection
from sensedb.substitution import queries

_DEGREES = {"JJR": "more", "RBR": "more", "JJS": "most", "RBS": "most"}


class Form(NamedTuple):
    lemma: str
    text: str  # empty if the lemma cannot take the inflection
    key: str  # the `letters` of the text
    words: tuple[str, ...]  # the lemma, and the words in it


def inflect(connection: Connection, lemma: str, pos: str, tag: str) -> Form:
    """A lemma's form for `tag`. A noun that has no plural keeps its spelling."""
    text = queries.inflected(connection, lemma, pos, tag)
    if text is None:
        if tag in _DEGREES:
            text = "" if " " in lemma else f"{_DEGREES[tag]} {lemma}"
        else:
            text = "" if pos == "v" and tag not in ("", "VBP") else lemma
    return Form(lemma, text, letters(text), (lemma, *lemma.replace("-", " ").split()))


def letters(text: str) -> str:
    """What `take-off`, `take off` and `takeoff` have in common."""
    return text if text.isalpha() else text.replace(" ", "").replace("-", "").replace(".", "")


def capitals_of(original: str) -> Callable[[str], str]:
    """A function that capitalises a lower-case text as `original` is."""
    if original.isupper() and len(original) > 1:
        return str.upper
    if not original[:1].isupper():
        return str
    if " " in original and original.istitle():
        return lambda text: " ".join(map(str.capitalize, text.split()))
    return str.capitalize
