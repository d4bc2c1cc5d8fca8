"""An entry's candidates as arrays."""

from typing import NamedTuple

import numpy as np

from sensedb.connection import Connection
from sensedb.network import Floats
from sensedb.packing import SCORE_UNITS
from sensedb.queries import EntryRow, default_memberships
from sensedb.substitution import queries
from sensedb.substitution.cues import unpack_cues
from sensedb.substitution.vectors import Ints


class Candidates(NamedTuple):
    """The paraphrases of an entry but its exclusions, in order of rank."""

    entry: EntryRow
    terms: Ints
    scores: Floats
    relations: Ints  # places in RELATIONS, or the place after them if unknown
    cues: Floats
    memberships: Floats  # (candidates, senses); one that was not clustered has its nearest sense


def read_candidates(connection: Connection, relation_of_kind: Ints, entry: EntryRow) -> Candidates:
    terms, scores, kinds, nearest = queries.pair_numbers(connection, entry)
    memberships = np.eye(entry.k, dtype=np.float32).take(nearest, axis=0)
    ranks, senses, shares = zip(*default_memberships(connection, entry), strict=True)
    memberships[ranks, senses] = shares
    return Candidates(
        entry,
        terms,
        (scores / SCORE_UNITS).astype(np.float32),
        relation_of_kind.take(kinds),
        unpack_cues(queries.cues(connection, entry))[: len(terms)],
        memberships,
    )
