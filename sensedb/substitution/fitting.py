"""Making a substitute fit its slot: its inflection and its capitals."""

from collections.abc import Callable

from sensedb.connection import Connection
from sensedb.substitution import queries

_DEGREES = {"JJR": "more", "RBR": "more", "JJS": "most", "RBS": "most"}
_SEPARATORS = str.maketrans("", "", " -.'")


def inflect(connection: Connection, term: int, pos: str, tag: str) -> tuple[str, str | None]:
    """A term's lemma, and its form for `tag`; None for a verb whose form the file lacks."""
    lemma, form = queries.inflected(connection, term, pos, tag)
    if form or (tag and pos == "v"):
        return lemma, form
    if tag in _DEGREES:
        return lemma, None if " " in lemma else f"{_DEGREES[tag]} {lemma}"
    return lemma, lemma


def letters(text: str) -> str:
    """What `take-off`, `take off` and `takeoff` have in common."""
    return text.translate(_SEPARATORS)


def capitals_of(original: str) -> Callable[[str], str]:
    """A function that capitalises a lower-case text as `original` is."""
    if original.isupper() and len(original) > 1:
        return str.upper
    if not original[:1].isupper():
        return str
    if " " in original and original.istitle():
        return lambda text: " ".join(map(str.capitalize, text.split()))
    return str.capitalize
