"""An entry's candidates as arrays."""

from typing import NamedTuple

import numpy as np

from sensedb.connection import Connection
from sensedb.network import Floats
from sensedb.queries import EntryRow, default_memberships
from sensedb.substitution import queries

_HIGHEST_SCORE = 7  # The rankers know scores on PPDB's scale, so one beyond it counts as its end.


class Candidates(NamedTuple):
    """The paraphrases of an entry but its exclusions, in order of rank."""

    entry: EntryRow
    word_frequency: float
    texts: tuple[str, ...]
    scores: Floats
    frequencies: Floats
    shares: Floats  # of each one's uses that are in the entry's part of speech
    memberships: Floats  # (candidates, senses); one that was not clustered has its nearest sense


def read_candidates(connection: Connection, entry: EntryRow) -> Candidates:
    texts, *numbers = zip(*queries.candidates(connection, entry), strict=True)
    senses, scores, frequencies, uses, all_uses = np.array(numbers, np.float32)
    memberships = (senses[:, None] == np.arange(entry.k)).astype(np.float32)
    for rank, sense, membership in default_memberships(connection, entry):
        memberships[rank, sense] = membership
    return Candidates(
        entry,
        queries.frequency(connection, entry.word),
        texts,
        scores.clip(0, _HIGHEST_SCORE),
        frequencies,
        (uses + 0.1) / (all_uses + 0.2),
        memberships,
    )
