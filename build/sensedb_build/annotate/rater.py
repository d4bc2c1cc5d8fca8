"""Scores and entailment for any pairs of a build's terms, a block at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from sensedb.labels import PARTS_OF_SPEECH, RELATIONS
from sensedb_build.annotate.embedded import Embedded
from sensedb_build.annotate.features import Describer
from sensedb_build.annotate.model import RatingModel, Ratings, load_rating_model
from sensedb_build.annotate.neutral import NeutralRater
from sensedb_build.resources.known_senses import KnownSenses
from sensedb_build.resources.language import in_english
from sensedb_build.run.workers import in_threads
from sensedb_build.tables import UNKNOWN, Evidence, Ints

BLOCK = 4096  # pairs


class Rater:
    """Set it up once for a set of terms: that is the slow part."""

    def __init__(self, evidence: Evidence, senses: KnownSenses | None = None) -> None:
        self._describe = Describer(evidence, senses) if in_english() else NeutralRater(evidence)
        self._term_count = len(evidence.terms)

    def use_vectors(self, evidence: Evidence) -> None:
        """Take the vectors of the same terms. The set-up needs none, so it can run before them."""
        self._describe.embedded = Embedded(evidence.vectors, evidence.default_encoder)

    def rate(
        self, left: Ints, right: Ints, pos: Ints | None = None, *, model: RatingModel | None = None
    ) -> Ratings:
        """Rate the term `right[i]` as a paraphrase of `left[i]`.

        With `pos`, synsets and translations of other parts of speech do not count for a pair.
        """
        ratings = Ratings(
            np.empty(len(left), np.float32), np.empty((len(left), len(RELATIONS)), np.float32)
        )
        for rows, block in self.blocks(left, right, pos, model=model):
            ratings.score[rows], ratings.probabilities[rows] = block
        return ratings

    def blocks(
        self, left: Ints, right: Ints, pos: Ints | None = None, *, model: RatingModel | None = None
    ) -> Iterator[tuple[Ints, Ratings]]:
        """Like `rate`, in bounded memory: each block's ratings, and the pairs they belong to."""
        predict = model or load_rating_model()
        # A pair and its reverse get one key, so one computation serves both, and they must agree.
        shape = self._term_count, self._term_count, len(PARTS_OF_SPEECH) - UNKNOWN
        tags = 0 if pos is None else pos - UNKNOWN
        keys = np.ravel_multi_index((np.minimum(left, right), np.maximum(left, right), tags), shape)
        order = np.argsort(keys)

        def rate_block(start: int) -> tuple[Ints, Ratings]:
            rows = order[start : start + BLOCK]
            if isinstance(self._describe, NeutralRater):
                return rows, self._describe(np.array([left[rows], right[rows]]))
            distinct, pair = np.unique(keys[rows], return_inverse=True)
            cells = np.array(np.unravel_index(distinct, shape), np.int32)
            description = self._describe(cells[:2], (cells[2] + UNKNOWN).astype(np.int8))
            return rows, predict(description, (left[rows] > right[rows]).astype(np.int8), pair)

        return in_threads(rate_block, range(0, len(keys), BLOCK))


def number_terms(pairs: Sequence[Sequence[str]]) -> tuple[list[str], Ints]:
    """The sorted terms of some pairs of normalised texts, and the (2, pairs) ids."""
    terms = sorted({text for pair in pairs for text in pair})
    index = {term: number for number, term in enumerate(terms)}
    return terms, np.array([[index[pair[side]] for pair in pairs] for side in (0, 1)], np.int32)
