"""Make the vectors of `similarity.learned_space`, from the default encoder and the background.

No labels go into them.
"""

import numpy as np

from sensedb.vectors import unit
from sensedb_build.resources.background import load_background
from sensedb_build.similarity.learned_space import SPACE_FILE, weigh_neighbours
from sensedb_build.sources import embed
from sensedb_build.tables import UNKNOWN

DIMENSIONS = 96
LEAST_TIES = 4  # translations and PPDB pairs
WHITENING = 0.45  # 0.5 would give every axis the same variance
STEPS_PER_DEVIATION = 2.5  # coarse steps compress well, and sums of many vectors hide them


def make_space() -> None:
    background = load_background()
    ties = np.diff(background.translations.forward.indptr) + np.diff(background.links.indptr)
    terms = np.flatnonzero(ties >= LEAST_TIES)
    word_of = np.full(len(ties), UNKNOWN, np.int32)
    word_of[terms] = np.arange(len(terms))
    words = [background.terms[term] for term in terms]

    encoded = embed(words, None)[0]
    mean = encoded.mean(axis=0)
    own = unit(encoded - mean)
    smoothed = unit(weigh_neighbours(background, word_of, len(words))[terms] @ own)
    variances, axes = np.linalg.eigh(smoothed.T @ smoothed / len(words))
    projection = axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** WHITENING
    vectors = unit((own + smoothed) @ projection) * DIMENSIONS**0.5 * STEPS_PER_DEVIATION
    np.savez_compressed(
        SPACE_FILE,
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        vectors=vectors.round().astype(np.int8),
        projection=np.vstack([projection, -mean @ projection]).astype(np.float16),
    )
