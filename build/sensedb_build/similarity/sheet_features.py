"""What the known senses say of each pair of a target's paraphrases."""

import numpy as np
from scipy.sparse import csr_array

from sensedb.network import softmax
from sensedb.vectors import unit
from sensedb_build.resources.known_senses import load_known_senses
from sensedb_build.similarity.in_context import Context
from sensedb_build.similarity.sparse import sparse_gram
from sensedb_build.tables import Floats

MOST_OWN_SENSES = 10
# The log odds of a word being in one of the target's senses: for its cosine, and for being listed.
_PER_COSINE, _PER_FIT = 12.0, 6.0


def listing_features(context: Context) -> dict[str, Floats]:
    """How often other words' senses list two paraphrases together, and with the target too."""
    sets, size = context.keys.shape
    cells = load_known_senses().fits[context.keys.ravel()].tocoo()
    owner, place = np.divmod(cells.row, size)
    is_other = (cells.col < context.own[owner, 0]) | (cells.col >= context.own[owner, 1])
    senses = owner.astype(np.int64) * cells.shape[1] + cells.col
    with_target = np.isin(senses, senses[place == 0])

    def shared(kept: np.ndarray) -> Floats:
        matrix = csr_array((cells.data[kept], (cells.row[kept], cells.col[kept])), cells.shape)
        return np.log1p(2 * sparse_gram(matrix, np.arange(sets * size).reshape(sets, size)))

    anywhere, beside_target = shared(is_other), shared(is_other & with_target)
    counts = anywhere.diagonal(axis1=1, axis2=2)
    return {
        "listed together": anywhere[:, 1:, 1:],
        "listed together with target": beside_target[:, 1:, 1:],
        "listed with target": anywhere[:, 0, 1:],
        "listed": counts[:, 1:],
        "listed target": counts[:, 0],
    }


def own_sense_features(context: Context, *, is_withheld: bool) -> dict[str, Floats]:
    """Whether two paraphrases fall in the same one of the target's own senses, if it has any."""
    known, vectors = load_known_senses(), context.vectors
    sets, size = context.keys.shape
    first, end = context.own.T
    counts = np.minimum(end - first, 0 if is_withheld else MOST_OWN_SENSES)
    is_sense = np.arange(MOST_OWN_SENSES) < counts[:, None]
    has_senses = (counts > 0)[:, None]

    fits = np.zeros((sets, size - 1, MOST_OWN_SENSES), np.float32)
    cells = known.fits[context.keys[:, 1:].ravel()].tocoo()
    owner, word = np.divmod(cells.row, size - 1)
    number = cells.col - first[owner]
    is_own = (number >= 0) & (number < counts[owner])
    fits[owner[is_own], word[is_own], number[is_own]] = cells.data[is_own]

    senses = known.vectors[np.where(is_sense, first[:, None] + np.arange(MOST_OWN_SENSES), 0)]
    words = unit(vectors.by_neighbours[:, 1:] + vectors.by_senses[:, 1:])
    cosines = np.where(is_sense[:, None], words @ senses.transpose(0, 2, 1), -1)
    chances = softmax(_PER_COSINE * cosines + _PER_FIT * fits) * has_senses[:, None]
    return {
        "own same sense": chances @ chances.transpose(0, 2, 1),
        "own listed together": np.sqrt(fits @ fits.transpose(0, 2, 1)),
        "own listed": fits.max(axis=2),
        "own cosine": cosines.max(axis=2) * has_senses,
        "own known": counts > 0,
        "own senses": np.log(np.maximum(counts, 1)),
    }
