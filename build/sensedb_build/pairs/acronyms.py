"""Finds acronyms that were typed in lower case, by the phrases that they stand for."""

import re
from dataclasses import replace

import numpy as np

from sensedb_build.resources.lexicon import FUNCTION_WORDS, Lexicon
from sensedb_build.tables import Pairs

_LONGEST = 6


def abbreviates(word: str, phrase: str) -> bool:
    """Whether `word` is the phrase's initials, perhaps with one more of its letters.

    `aids` takes two from `immunodeficiency`.
    """
    parts = [part for part in re.split(r"[ -]", phrase) if part and part not in FUNCTION_WORDS]
    initials = "".join(part[0] for part in parts)
    if len(initials) < 2 or word[0] + word[-1] != initials[0] + initials[-1]:
        return False
    return word == initials or any(
        word == initials[:at] + word[at] + initials[at:] and word[at] in parts[at - 1][2:]
        for at in range(2, min(len(initials), len(word)))
    )


def with_acronyms(pairs: Pairs, lexicon: Lexicon) -> Pairs:
    """The pairs, with capitals for each acronym that could pass for an inflected form.

    Only the row that spells it out changes: `aids` beside `helps` is still a form of `aid`.
    """
    terms = list(pairs.terms)
    is_form = np.array([
        len(text) <= _LONGEST and text.isascii() and text.isalpha()
        and any(lemma != text for lemma, _ in lexicon.lemmas(text))
        for text in terms
    ], np.bool_)  # fmt: skip
    initial = np.fromiter((ord(text[0]) for text in terms), np.int32, len(terms))
    sides = pairs.left.copy(), pairs.right.copy()
    for words, phrases, marked in (
        (pairs.left, pairs.right, sides[0]),
        (pairs.right, pairs.left, sides[1]),
    ):
        for row in np.flatnonzero(is_form[words] & (initial[words] == initial[phrases])).tolist():
            if abbreviates(terms[words[row]], terms[phrases[row]]):
                marked[row] = len(terms)
                terms.append(terms[words[row]].upper())
    return replace(pairs, terms=terms, left=sides[0], right=sides[1])
