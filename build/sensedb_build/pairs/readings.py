"""How each term can be read: its lemma, and its likelihood, in each part of speech."""

from dataclasses import dataclass

import numpy as np

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.resources.lexicon import OPEN_CLASSES, Lexicon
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
    rival: Ints  # for a lemma that is also an irregular form, the other lemma: `saw` and `see`


def _weight(lexicon: Lexicon, lemma: str, pos: str) -> float:
    return lexicon.uses(lemma, pos) + len(lexicon.synsets(lemma, pos))


def _read(
    lexicon: Lexicon, text: str, pos: str, is_lemma: bool
) -> tuple[float, tuple[str, str, str]]:
    """The weight of `text` as `pos`, and its entry, member and rival lemmas."""
    own = _weight(lexicon, text, pos) if is_lemma else 0
    bases = [] if " " in text else lexicon.bases(text, pos)
    if not bases:
        return own, (text, text, text)
    base = bases[0]
    weight = own + _INFLECTED_SHARE * _weight(lexicon, base, pos)
    if not is_lemma:
        return weight, (base, base, base)
    # `physics` is commoner than `physic`, and `saw` no regular form of `see`.
    if not text.startswith(base[:-1]) or len(text) <= len(base):
        return weight, (text, text, base)
    return weight, (text, base if _weight(lexicon, base, pos) > own else text, text)


def read_terms(terms: list[str], lexicon: Lexicon) -> Readings:
    likelihood = np.zeros((len(terms), len(PARTS_OF_SPEECH)), np.float32)
    folded: list[tuple[int, int, tuple[str, str, str]]] = []
    for index, text in enumerate(terms):
        if text.isascii() and text.isupper():  # An acronym inflects nothing, and is usually a noun.
            weights = [_weight(lexicon, text.lower(), pos) for pos in OPEN_CLASSES]
            likelihood[index, : len(weights)] = weights if any(weights) else np.eye(len(weights))[0]
            continue
        if " " in text and text not in lexicon:
            continue
        own = lexicon.parts_of_speech(text)
        likelihood[index, _OTHER] = _FUNCTION_WORD_USES * ("x" in own)
        for column, pos in enumerate(OPEN_CLASSES):
            likelihood[index, column], lemmas = _read(lexicon, text, pos, pos in own)
            if lemmas != (text, text, text):
                folded.append((index, column, lemmas))
    likelihood /= np.maximum(likelihood.sum(axis=1, keepdims=True), _INFLECTED_SHARE)

    terms = [text.lower() for text in terms]
    all_terms = sorted({*terms, *(lemma for *_, lemmas in folded for lemma in lemmas)})
    id_of = {text: index for index, text in enumerate(all_terms)}
    ids = np.array([id_of[text] for text in terms], np.int32)
    tables = np.tile(ids[:, None], (3, 1, len(PARTS_OF_SPEECH)))
    for index, column, lemmas in folded:
        tables[:, index, column] = [id_of[lemma] for lemma in lemmas]
    return Readings(all_terms, ids, likelihood, *tables)
