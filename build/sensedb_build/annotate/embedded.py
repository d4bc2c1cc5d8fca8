"""A pair's cosine in the build's embeddings, put on a scale that the rating model knows."""

import numpy as np

from sensedb_build.annotate.overlaps import Features
from sensedb_build.tables import Ints, Vectors

EMBEDDED, COSINE = "both are embedded", "embedding cosine"
LOWEST_COSINE = -0.2  # Below this, cosines differ only by noise.

_HIGHEST_CHANCE = 0.99  # Keeps 1 − c above 0 where all vectors are the same.
_SAMPLE = 2048  # terms
_PRIOR_PAIRS = 50  # imagined, with a cosine of 0: few terms say little of their space


class Embedded:
    """Gives (cosine − c) / (1 − c), where c is the mean cosine of two terms; 0 without a vector."""

    def __init__(self, vectors: Vectors, default_encoder: bool) -> None:
        self._vectors = vectors
        self._chance = 0.0 if default_encoder else _chance_cosine(vectors)

    def __call__(self, terms: Ints) -> Features:
        distinct, places = np.unique(terms, return_inverse=True)
        cosine = np.vecdot(*self._vectors[distinct][places])
        scaled = np.clip((cosine - self._chance) / (1 - self._chance), LOWEST_COSINE, 1)
        return {EMBEDDED: cosine != 0, COSINE: (cosine != 0) * scaled}


def _chance_cosine(vectors: Vectors) -> float:
    """The mean cosine of two terms: about 0 in some spaces, and 0.8 in others."""
    sample = vectors[:: len(vectors) // _SAMPLE + 1]
    count = int(sample.any(axis=1).sum())
    total = sample.sum(axis=0, dtype=np.float64)
    return min(float(total @ total - count) / (count * (count - 1) + _PRIOR_PAIRS), _HIGHEST_CHANCE)
