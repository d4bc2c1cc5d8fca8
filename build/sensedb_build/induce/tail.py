"""Ties the paraphrases that were not clustered to their nearest senses."""

import numpy as np

from sensedb.vectors import unit
from sensedb_build.similarity.in_context import Context
from sensedb_build.similarity.stack import MAX_WORDS
from sensedb_build.tables import Floats, Ints


def nearest_senses(context: Context, memberships: Floats, owners: Ints, words: Ints) -> Ints:
    """For each of `words`, a column of `memberships`. `owners`, sorted, are the words' sets.

    Nearness is the sum of the word's cosines with the sense's centre, in each way of reading it.
    """
    is_sense = np.asarray(memberships.any(axis=1))
    weights = memberships.transpose(0, 2, 1)[:, : is_sense.sum(axis=1).max()]
    centres = np.concatenate(
        [unit(weights @ reading[:, 1:]) for reading in context.vectors], axis=2
    )
    nearest = np.empty(len(words), np.int32)
    for start in range(0, len(words), MAX_WORDS):
        block = slice(start, start + MAX_WORDS)
        sets = owners[block]
        read = np.hstack(context.read(sets, words[block]))
        closeness = np.column_stack(
            [np.vecdot(read, centre[sets]) for centre in centres.swapaxes(0, 1)]
        )
        nearest[block] = np.where(is_sense[sets, : centres.shape[1]], closeness, -np.inf).argmax(
            axis=1
        )
    return nearest
