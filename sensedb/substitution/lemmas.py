"""A word that may be offered, and its inflections."""

from typing import NamedTuple

from sensedb.connection import Connection
from sensedb.labels import OFFENSIVE_USAGES
from sensedb.substitution import queries
from sensedb.substitution.grammar import grammar
from sensedb.vectors import MISSING, load_vectors

_DEGREES = {"JJR": "more", "RBR": "more", "JJS": "most", "RBS": "most"}
_COMMON_ROWS = 12_000  # A word this common has each of its real inflections in the vector table.


class Lemma(NamedTuple):
    text: str
    words: list[str]
    forms: dict[str, str]  # by tag
    is_plural: bool
    is_uncountable: bool
    is_offensive: bool  # in its own commonest sense

    def written(self, tag: str) -> str:
        """Its form for a Penn tag, with its own capitals: `TVs`. Empty if it has no such form."""
        if tag in self.forms:
            form = self.forms[tag]
        elif tag in _DEGREES:
            form = "" if len(self.words) > 1 else f"{_DEGREES[tag]} {self.text}"
        else:
            form = "" if tag or self.is_plural else self.text
        capitalized = grammar().capitalized.get(self.text)
        return form.replace(self.text, capitalized) if capitalized else form


def head_of(text: str, pos: str) -> str:
    """The word of a phrase that is inflected."""
    return text.partition(" ")[0] if pos == "v" else text.partition(" of ")[0].rpartition(" ")[2]


def read_lemma(connection: Connection, text: str, pos: str) -> Lemma:
    lists, words, row_of = grammar(), text.split(), load_vectors().row_of
    forms: dict[str, str] = {}
    inflects: dict[str, str] = {}
    is_common, is_offensive = MISSING < row_of.get(text, MISSING) < _COMMON_ROWS, False
    for form, tags, usage, is_own in queries.lemma(connection, text, pos):
        is_offensive |= bool(usage) and not OFFENSIVE_USAGES.isdisjoint(usage.split())
        if not is_own:  # `oxen` and `better` are inflected already.
            inflects |= dict.fromkeys(tags.split() if pos != "v" else (), text)
        elif pos == "v" or form in row_of or not is_common:
            forms |= dict.fromkeys(tags.split(), form)

    head = head_of(text, pos)
    is_plural = pos == "n" and head in lists.plural
    is_uncountable = pos == "n" and head in lists.uncountable
    if is_uncountable:
        forms.clear()
    elif pos == "n" and words[0] in lists.numbers:  # `seven days` is one week, and not several.
        forms, is_plural = {}, False
    elif is_plural:
        forms["NNS"] = text
    elif pos == "v" and head == "be":  # These two would have to agree with the subject.
        forms |= {"": "", "VBD": ""}
    if pos != "n" or "NNS" in inflects:
        forms |= inflects
    return Lemma(text, words, forms, is_plural, is_uncountable, is_offensive)
