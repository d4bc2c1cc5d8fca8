"""How each term can be read: its lemma, and its likelihood, in each part of speech."""

from dataclasses import dataclass

import numpy as np

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.resources.lexicon import FUNCTION_WORDS, OPEN_CLASSES, Lexicon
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


def _folded(lexicon: Lexicon, text: str, base: str, pos: str) -> tuple[str, str, str]:
    """The entry, member and rival lemmas of a form of `base`."""
    if pos not in lexicon.parts_of_speech(text):
        return base, base, base
    # `physics` is commoner than `physic`, and `saw` no regular form of `see`.
    if not text.startswith(base[:-1]) or len(text) <= len(base):
        return text, text, base
    is_commoner = _weight(lexicon, base, pos) > _weight(lexicon, text, pos)
    return text, base if is_commoner else text, text


def read_terms(terms: list[str], lexicon: Lexicon) -> Readings:
    likelihood = np.zeros((len(terms), len(PARTS_OF_SPEECH)), np.float32)
    likelihood[:, : len(OPEN_CLASSES)] = np.add(*lexicon.counts(terms))
    folded: list[tuple[int, int, tuple[str, str, str]]] = []
    for index, text in enumerate(terms):
        if text.isascii() and text.isupper():  # An acronym inflects nothing, and is usually a noun.
            weights = [_weight(lexicon, text.lower(), pos) for pos in OPEN_CLASSES]
            likelihood[index, : len(weights)] = weights if any(weights) else np.eye(len(weights))[0]
        elif text in FUNCTION_WORDS and "x" in (own := lexicon.parts_of_speech(text)):
            likelihood[index] *= [pos in own for pos in PARTS_OF_SPEECH]
            likelihood[index, _OTHER] = _FUNCTION_WORD_USES
        elif " " not in text and (bases := lexicon.inflected(text)):
            for pos, base in {pos: base for base, pos in reversed(bases)}.items():  # the commonest
                column = OPEN_CLASSES.index(pos)
                likelihood[index, column] += _INFLECTED_SHARE * _weight(lexicon, base, pos)
                folded.append((index, column, _folded(lexicon, text, base, pos)))
    likelihood /= np.maximum(likelihood.sum(axis=1, keepdims=True), _INFLECTED_SHARE)

    terms = [text.lower() for text in terms]
    # Not a set: the terms are nearly in order already, which makes sorting them quick.
    all_terms = sorted(dict.fromkeys([*terms, *(text for *_, lemmas in folded for text in lemmas)]))
    id_of = dict(zip(all_terms, range(len(all_terms)), strict=True))
    ids = np.fromiter(map(id_of.__getitem__, terms), np.int32)
    tables = np.tile(ids[:, None], (3, 1, len(PARTS_OF_SPEECH)))
    for index, column, lemmas in folded:
        tables[:, index, column] = [id_of[lemma] for lemma in lemmas]
    return Readings(all_terms, ids, likelihood, *tables)
