"""A pair's cosine in the build's embeddings, put on a scale that the rating model knows."""

import numpy as np

from sensedb_build.resources.word_vectors import cosines
from sensedb_build.tables import Floats, Ints, Vectors

_SAMPLE = 2048
_DOUBT = 50  # Few terms say little of how alike unrelated terms are.


class Embedded:
    """Gives a flag and a cosine for the default encoder, and the same for other embeddings.

    Two of the four columns are zero; all are when either term has no vector.
    """

    COLUMNS = 4

    def __init__(self, vectors: Vectors, default_encoder: bool) -> None:
        self._vectors = vectors
        self._column = 0 if default_encoder else 2
        self._chance = 0.0 if default_encoder else _chance_cosine(vectors)

    def __call__(self, terms: Ints) -> Floats:
        distinct, places = np.unique(terms, return_inverse=True)
        vectors = np.ascontiguousarray(self._vectors[distinct], np.float32)
        cosine = cosines(vectors, *places.astype(np.int32))
        found = np.zeros((len(cosine), self.COLUMNS), np.float32)
        found[:, self._column] = known = cosine != 0
        found[:, self._column + 1] = known * np.clip(
            (cosine - self._chance) / (1 - self._chance), -0.2, 1
        )
        return found


def _chance_cosine(vectors: Vectors) -> float:
    """The mean cosine of two terms: about 0 in some spaces, and 0.8 in others."""
    sample = vectors[:: len(vectors) // _SAMPLE + 1]
    count = int(sample.any(axis=1).sum())
    total = sample.sum(axis=0, dtype=np.float64)
    return min(float(total @ total - count) / (count * (count - 1) + _DOUBT), 0.99)
