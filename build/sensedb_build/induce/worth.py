"""How much each paraphrase counts towards its sense. `rows` are graph rows, (sets, n)."""

import numpy as np
from scipy.special import expit

from sensedb_build.tables import Evidence, Floats, Graph, Ints


def support(graph: Graph, evidence: Evidence, rows: Ints) -> Floats:
    """A sense stands if its words' support adds up to 1."""
    values: Floats = 1.5 * expit((graph.score[rows] - 3) / 0.4)
    return values


def importance(graph: Graph, evidence: Evidence, rows: Ints) -> Floats:
    """A sense's weight is its share of its entry's importance."""
    scores = graph.score[rows]
    values: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    return values
