"""Drops the paraphrases that a build's settings do not want, once they have scores."""

import numpy as np

from sensedb_build.pairs.rows import keep_rows
from sensedb_build.pairs.settings import CandidateSettings
from sensedb_build.tables import Graph, Tally


def prune(graph: Graph, settings: CandidateSettings, tally: Tally) -> Graph:
    if settings.min_score is None:
        return graph
    keep = graph.score >= np.float32(settings.min_score)
    tally.skipped["scored below min_score"] += int(np.sum(~keep))
    return keep_rows(graph, keep)
