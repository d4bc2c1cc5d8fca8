"""Everything that the rating models know of a pair of terms, as rows of numbers."""

from typing import NamedTuple

import numpy as np

from sensedb_build.annotate.alignment import align
from sensedb_build.annotate.embedded import Embedded
from sensedb_build.annotate.lexical import lexical_views
from sensedb_build.annotate.overlaps import Overlaps
from sensedb_build.annotate.pivots import Pivots
from sensedb_build.annotate.spelling import Spelling
from sensedb_build.annotate.tokens import FUNCTION, WORD, importance
from sensedb_build.annotate.vocabulary import gather_vocabulary
from sensedb_build.resources.word_vectors import closest, cosines, load_word_vectors
from sensedb_build.tables import UNKNOWN, Bools, Evidence, Floats, Ints

_ENDINGS = ("s", "ed", "ing")
_ANTONYMS = 0  # the first of the lexicon's views


class Features(NamedTuple):
    """Reversing a pair keeps `mutual` and swaps `sides`."""

    mutual: Floats  # (pairs, features)
    sides: Floats  # (pairs, 2, features)


class Description(NamedTuple):
    mutual: Floats
    sides: Floats
    words: Ints  # (pairs, 2) the focus, as rows of the shipped word vectors
    antonymous: Bools  # whether the lexicon lists the two terms themselves as antonyms


class Describer:
    """Does the work for each term once, and then describes any pairs."""

    def __init__(self, evidence: Evidence) -> None:
        self._vocabulary = vocabulary = gather_vocabulary(evidence)
        self.embedded = Embedded(evidence.vectors, evidence.default_encoder)
        self._words = words = importance(vocabulary.texts)
        table = load_word_vectors()
        rows = table.rows(vocabulary.texts)
        self._vectors, self._rows = table.vectors, np.where(rows > 0, rows, rows[vocabulary.root])
        antonyms = vocabulary.antonyms
        self._antonyms = antonyms.indptr.astype(np.int32), self._rows[antonyms.indices]

        mutual, directed, profile = lexical_views(vocabulary)
        self._mutual_views = len(mutual)
        back = [view.reversed() for view in directed.values()]
        self._lexical = Overlaps([*mutual.values(), *directed.values(), *back])
        self._pivots = Pivots(vocabulary, evidence)
        self._term_spelling, self._text_spelling = (
            Spelling(evidence.terms),
            Spelling(vocabulary.texts),
        )
        about = [words.zipf / 4, words.kind == WORD, words.kind == FUNCTION, self._rows > 0]
        endings = self._text_spelling.ends_with(_ENDINGS)
        self._profile = np.column_stack([profile, *about, endings]).astype(np.float32)

    def __call__(self, terms: Ints, pos: Ints) -> Description:
        """Describe the (2, pairs) `terms`: their alignment, the two whole, and their focus."""
        aligned = align(self._vocabulary, self._words, self._rows, self._vectors, terms)
        texts = self._vocabulary.whole[terms]
        whole = self._compare(texts, terms, self._term_spelling(*terms), pos)
        listed = (self._vocabulary.term[texts] == terms).all(axis=0) & (terms[0] != terms[1])
        focus = Features(whole.mutual.copy(), whole.sides.copy())
        differs = np.flatnonzero((aligned.focus[0] != UNKNOWN) & (aligned.focus != texts).any(0))
        words = np.ascontiguousarray(aligned.focus[:, differs])
        focus.mutual[differs], focus.sides[differs] = self._compare(
            words, words + self._pivots.words_start, self._text_spelling(*words), pos[differs]
        )
        texts[:, differs] = words
        return Description(
            np.concatenate([self.embedded(terms), aligned.mutual, whole.mutual, focus.mutual], 1),
            np.concatenate([aligned.sides, whole.sides, focus.sides], axis=2),
            self._rows[texts.T],
            listed & (whole.mutual[:, _ANTONYMS] > 0),
        )

    def _compare(
        self, texts: Ints, sources: Ints, spelling: tuple[Floats, Floats], pos: Ints
    ) -> Features:
        lexical = _split(self._lexical(texts[0], texts[1], pos), self._mutual_views)
        pivots = _split(self._pivots(sources[0], sources[1], pos), Pivots.MUTUAL)
        rows = self._rows[texts]
        cosine = cosines(self._vectors, *rows)
        opposed = [closest(*self._antonyms, self._vectors, texts[i], rows[1 - i]) for i in (0, 1)]
        mutual = [lexical.mutual, pivots.mutual, spelling[0], cosine[:, None]]
        sides = [
            *(lexical.sides, pivots.sides, spelling[1], np.stack(opposed, axis=1)[..., None]),
            *(self._profile[texts.T], self._pivots.profile[sources.T]),
        ]
        return Features(np.concatenate(mutual, axis=1), np.concatenate(sides, axis=2))


def _split(found: Floats, mutual: int) -> Features:
    """Compress products and counts, and set each directed view beside its reverse."""
    found[..., 0] = np.sqrt(np.clip(found[..., 0], 0, 2))
    found[..., 1] /= found[..., 1] + 1
    pairs, views, _ = found.shape
    return Features(
        found[:, :mutual].reshape(pairs, 2 * mutual),
        found[:, mutual:].reshape(pairs, 2, views - mutual),
    )
