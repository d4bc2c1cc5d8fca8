"""An entry's candidates as arrays."""

from typing import NamedTuple

import numpy as np

from sensedb.connection import Connection
from sensedb.network import Floats
from sensedb.queries import EntryRow, default_memberships
from sensedb.substitution import queries
from sensedb.substitution.cues import unpack_cues
from sensedb.substitution.vectors import Ints


class Candidates(NamedTuple):
    """The paraphrases of an entry but its exclusions, in order of rank."""

    entry: EntryRow
    terms: Ints
    scores: Floats
    cues: Floats
    memberships: Floats  # (candidates, senses); one that was not clustered has its nearest sense


def read_candidates(connection: Connection, entry: EntryRow) -> Candidates:
    numbers = queries.pair_numbers(connection, entry)
    memberships = (numbers["sense"][:, None] == np.arange(entry.k)).astype(np.float32)
    for rank, sense, share in default_memberships(connection, entry):
        if share < 1:
            memberships[rank, sense] = share
    return Candidates(
        entry,
        numbers["term"].astype(np.intp),
        numbers["hundredths"] * np.float32(0.01),
        unpack_cues(queries.cues(connection, entry))[: len(numbers)],
        memberships,
    )
