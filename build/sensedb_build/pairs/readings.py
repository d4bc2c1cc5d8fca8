"""How each term can be read: its lemma, and its likelihood, in each part of speech."""

from dataclasses import dataclass

import numpy as np

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.lexicon import OPEN_CLASSES, Lexicon
from sensedb_build.tables import Floats, Ints

_OTHER = PARTS_OF_SPEECH.index("x")
_FUNCTION_WORD_USES = 100
# A lemma's uses are spread over its forms, so one form is weaker evidence than the lemma itself.
_INFLECTED_SHARE = 0.25


@dataclass(frozen=True)
class Readings:
    """Arrays of (given terms, parts of speech). Ids index `terms`, which adds the lemmas."""

    terms: list[str]
    ids: Ints  # (given terms,) each given term's own id
    likelihood: Floats  # p(part of speech | term); all zero for a word that the lexicon lacks
    entry: Ints  # the lemma whose entry the term belongs to: `days` has its own
    member: Ints  # the lemma that it is listed as: `days` folds into `day`


def _weight(lexicon: Lexicon, lemma: str, pos: str) -> float:
    return lexicon.uses(lemma, pos) + len(lexicon.synsets(lemma, pos))


def _read(lexicon: Lexicon, text: str, pos: str, is_lemma: bool) -> tuple[float, str, str]:
    """The weight of `text` as `pos`, its entry's lemma, and its lemma as a member."""
    own = _weight(lexicon, text, pos) if is_lemma else 0
    bases = [] if " " in text else lexicon.bases(text, pos)
    if not bases:
        return own, text, text
    base = bases[0]
    weight = own + _INFLECTED_SHARE * _weight(lexicon, base, pos)
    if not is_lemma:
        return weight, base, base
    # `physics` is commoner than `physic`, and `saw` no regular form of `see`.
    is_regular = text.startswith(base[:-1]) and len(text) > len(base)
    return weight, text, base if is_regular and _weight(lexicon, base, pos) > own else text


def read_terms(terms: list[str], lexicon: Lexicon) -> Readings:
    likelihood = np.zeros((len(terms), len(PARTS_OF_SPEECH)), np.float32)
    folded: list[tuple[int, int, str, str]] = []
    for index, text in enumerate(terms):
        if " " in text and text not in lexicon:
            continue
        own = lexicon.parts_of_speech(text)
        likelihood[index, _OTHER] = _FUNCTION_WORD_USES * ("x" in own)
        for column, pos in enumerate(OPEN_CLASSES):
            likelihood[index, column], entry, member = _read(lexicon, text, pos, pos in own)
            if member != text:
                folded.append((index, column, entry, member))
    likelihood /= np.maximum(likelihood.sum(axis=1, keepdims=True), _INFLECTED_SHARE)

    all_terms = sorted({*terms, *(member for *_, member in folded)})
    id_of = {text: index for index, text in enumerate(all_terms)}
    ids = np.array([id_of[text] for text in terms], np.int32)
    entries = np.repeat(ids[:, None], len(PARTS_OF_SPEECH), axis=1)
    members = entries.copy()
    for index, column, entry, member in folded:
        entries[index, column], members[index, column] = id_of[entry], id_of[member]
    return Readings(all_terms, ids, likelihood, entries, members)
