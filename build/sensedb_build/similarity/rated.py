"""A paraphrase graph for a bare candidate set, in which our models stand in for PPDB 2.0."""

import numpy as np

from sensedb.labels import INDEPENDENT
from sensedb_build.annotate import Rater
from sensedb_build.tables import Graph, Ints

PAIR_SCORE = 2.5


def rated_graph(rater: Rater, terms: list[str], members: Ints, pos: int) -> Graph:
    """Rate every two `members`, which are term ids, and keep those that reach `PAIR_SCORE`."""
    ids = np.unique(members).astype(np.int32)
    owner, other = np.nonzero(~np.eye(len(ids), dtype=np.bool_))
    ratings = rater.rate(ids[owner], ids[other], np.full(len(owner), pos, np.int8))
    kept = np.flatnonzero(ratings.score >= PAIR_SCORE)
    unknown = np.full(len(kept), np.nan, np.float32)
    predicted = np.ones(len(kept), np.bool_)
    return Graph(
        terms=terms,
        entry_term=ids,
        entry_pos=np.full(len(ids), pos, np.int8),
        starts=owner[kept].searchsorted(np.arange(len(ids) + 1)),
        term=ids[other[kept]],
        score=ratings.score[kept],
        relation=ratings.relation[kept],
        independent=ratings.probabilities[kept, INDEPENDENT],
        probability=unknown,
        cost=unknown,
        predicted_score=predicted,
        predicted_relation=predicted,
        source=np.zeros(len(kept), np.int16),
        source_names=["model"],
    )
