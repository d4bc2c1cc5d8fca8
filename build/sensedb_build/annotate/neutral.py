"""Rates pairs in a language other than English, by their vectors and translations alone."""

import numpy as np

from sensedb.labels import EQUIVALENCE, INDEPENDENT, RELATED, RELATIONS
from sensedb_build.annotate.embedded import COSINE, EMBEDDED, Embedded
from sensedb_build.annotate.model import HIGHEST_SCORE, LOWEST_SCORE, Ratings
from sensedb_build.annotate.overlaps import unit_rows
from sensedb_build.tables import Evidence, Ints


class NeutralRater:
    """A pair's likeness, from 0 to 1, is the mean of two cosines, or the one that it has, or 0.5.

    They are that of its vectors, above chance, and the root of that of its translations. The score
    runs from 1 to 5 with it. The relation has the odds of two coins that each show the likeness:
    both for `equivalence`, one for `related`, none for `independent`. Nothing here can tell an
    opposite or a broader word, so no other relation is predicted.
    """

    def __init__(self, evidence: Evidence) -> None:
        self._translations = unit_rows(evidence.forward.multiply(evidence.backward).sqrt())
        self.embedded = Embedded(evidence.vectors, evidence.default_encoder)

    def __call__(self, terms: Ints) -> Ratings:
        """Rate the (2, pairs) `terms`."""
        by_vectors = self.embedded(terms)
        first, second = (self._translations[side] for side in terms)
        is_translated = (np.diff(first.indptr) > 0) & (np.diff(second.indptr) > 0)
        total = by_vectors[COSINE].clip(0) + np.sqrt(first.multiply(second).sum(axis=1))
        count = np.add(by_vectors[EMBEDDED], is_translated, dtype=np.float32)
        likeness = np.where(count > 0, total / count.clip(1), 0.5).clip(0, 1).astype(np.float32)
        probabilities = np.zeros((len(likeness), len(RELATIONS)), np.float32)
        probabilities[:, EQUIVALENCE] = likeness**2
        probabilities[:, RELATED] = 2 * likeness * (1 - likeness)
        probabilities[:, INDEPENDENT] = (1 - likeness) ** 2
        return Ratings(LOWEST_SCORE + (HIGHEST_SCORE - LOWEST_SCORE) * likeness, probabilities)
