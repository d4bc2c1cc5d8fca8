"""How alike an entry's members are, for the heat map."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sensedb import Database, Sense
from sensedb.queries import PairRow

MOST_SHOWN = 50


def member_similarity(
    db: Database, members: Sequence[PairRow], clusterings: Sequence[Sequence[Sense]]
) -> dict[str, Any]:
    """The best members, a square matrix of their similarities, and the name of the measure."""
    words = [member.text for member in members[:MOST_SHOWN]]
    measure, values = "shared membership across levels", _shared_membership(words, clusterings)
    if len(members) > MOST_SHOWN:
        measure += f", for the best {MOST_SHOWN} members"
    return {"words": words, "values": values.round(2).tolist(), "measure": measure}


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
