"""Stored words that are spelled nearly like an unknown one."""

from collections import Counter
from difflib import get_close_matches
from string import ascii_lowercase

from sensedb import queries
from sensedb.connection import Connection
from sensedb.text import normalize

_LONGEST = 60  # A longer text is no misspelled word.
_NEIGHBOURS, _SHORTLIST = 300, 20  # spellings
_LEAST_LIKENESS = 0.75  # the share of their letters that two spellings have in common


def suggestions(connection: Connection, word: str, limit: int = 3) -> list[str]:
    """Up to `limit` near spellings of `word`. The time taken does not grow with the file.

    Those one edit away come first, or failing those, the likest of its alphabetical neighbours.
    """
    word = normalize(word)
    if not 0 < len(word) <= _LONGEST:
        return []
    if near := _commonest(connection, _one_edit_from(word)):
        return near[:limit]
    around = queries.forms_around(connection, word, _NEIGHBOURS)
    likest = get_close_matches(word, around, _SHORTLIST, _LEAST_LIKENESS)
    known = set(_commonest(connection, likest))
    return [form for form in likest if form in known][:limit]


def _commonest(connection: Connection, forms: list[str]) -> list[str]:
    """Those of `forms` that a lookup finds, by how many paraphrases they have."""
    sizes: Counter[str] = Counter()
    for form, count in sorted(queries.known_forms(connection, forms)):
        sizes[form] += count
    return [form for form, _ in sizes.most_common()]


def _one_edit_from(word: str) -> list[str]:
    letters = {*ascii_lowercase, *word, *" -'é"}
    edits = set()
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        edits.add(head + tail[1:])
        edits.add(head + tail[1:2] + tail[:1] + tail[2:])
        edits.update(head + letter + rest for letter in letters for rest in (tail, tail[1:]))
    return list(edits - {word})
