"""How alike an entry's members are, for the heat map."""

from collections.abc import Sequence
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sensedb import Sense
from sensedb.queries import PairRow
from sensedb.vectors import load_vectors

MOST_SHOWN = 50


def member_similarity(
    members: Sequence[PairRow], clusterings: Sequence[Sequence[Sense]], *, in_english: bool
) -> dict[str, Any]:
    """The best members, a square matrix of their similarities, and the name of the measure.

    In English it is the cosine if most of them have a vector, and is None for those that do not.
    """
    shown = members[:MOST_SHOWN]
    words = [member.text for member in shown]
    vectors = meanings(words).astype(np.float64)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    if in_english and 2 * np.count_nonzero(lengths) > len(shown):
        units = vectors / np.where(lengths, lengths, np.nan)
        measure, matrix = "cosine of word vectors", units @ units.T
    else:
        measure, matrix = "shared membership across levels", _shared_membership(words, clusterings)
    if len(members) > MOST_SHOWN:
        measure += f", for the best {MOST_SHOWN} members"
    values = [[None if isnan(x) else round(x, 2) for x in row] for row in matrix.tolist()]
    return {"words": words, "values": values, "measure": measure}


def meanings(words: Sequence[str]) -> NDArray[np.float32]:
    """The words' unit vectors, or zeros for one that the table lacks."""
    table = load_vectors()
    return table[table.rows(words)]


def _shared_membership(
    words: Sequence[str], clusterings: Sequence[Sequence[Sense]]
) -> NDArray[np.float64]:
    """The membership that two words have in common, averaged over the clusterings."""
    shared = np.zeros((len(words), len(words)))
    for senses in clusterings:
        for sense in senses:
            memberships = {member.text: member.membership for member in sense.members}
            shares = np.array([memberships.get(word, 0.0) for word in words])
            shared += np.minimum.outer(shares, shares)
    return shared / len(clusterings)
