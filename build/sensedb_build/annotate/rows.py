"""Fills in the scores and relations that a graph's rows lack, and ranks the rows."""

from dataclasses import replace

import numpy as np

from sensedb.labels import EXCLUSION, INDEPENDENT
from sensedb_build.annotate.rater import Rater
from sensedb_build.tables import UNKNOWN, Evidence, Graph, Ints

_ROW_FIELDS = (
    "term", "score", "relation", "independent", "probability", "cost",
    "predicted_score", "predicted_relation", "source",
)  # fmt: skip


def annotate(graph: Graph, evidence: Evidence) -> Graph:
    """Give every row a score, a relation and p(independent), keeping those that it has."""
    filled = _filled(graph, evidence)
    order = _ranking(filled)
    return replace(filled, **{name: getattr(filled, name)[order] for name in _ROW_FIELDS})


def _filled(graph: Graph, evidence: Evidence) -> Graph:
    score, relation = graph.score.copy(), graph.relation.copy()
    no_score, no_relation = np.isnan(score), relation == UNKNOWN
    # A label without probabilities is taken at its word.
    labelled = np.isnan(graph.independent) & ~no_relation
    independent = np.where(labelled, relation == INDEPENDENT, graph.independent)

    wanting = np.flatnonzero(no_score | no_relation).astype(np.int32)
    if len(wanting):
        entry = graph.row_entry[wanting]
        pairs = graph.entry_term[entry], graph.term[wanting], graph.entry_pos[entry]
        for block, ratings in Rater(evidence).blocks(*pairs):
            rows = wanting[block]
            for column, predicted, missing in (
                (score, ratings.score, no_score[rows]),
                (relation, ratings.relation, no_relation[rows]),
                (independent, ratings.probabilities[:, INDEPENDENT], np.isnan(independent[rows])),
            ):
                column[rows[missing]] = predicted[missing]
    return replace(
        graph,
        score=score,
        relation=relation,
        independent=independent,
        predicted_score=graph.predicted_score | no_score,
        predicted_relation=graph.predicted_relation | no_relation,
    )


def _ranking(graph: Graph) -> Ints:
    """Within each entry: exclusions last, then by falling score, then in the terms' order."""
    # One integer key sorts several times faster than three. A float's bits keep its order
    # once those of the negative ones are flipped.
    bits = graph.score.view(np.int32)
    key = graph.row_entry.astype(np.int64) * 2 + (graph.relation == EXCLUSION)
    key <<= 32
    key -= bits ^ ((bits >> 31) & 0x7FFFFFFF)
    order = np.argsort(key)
    key = key[order]
    if len(tied := np.flatnonzero(key[1:] == key[:-1])):
        tied = np.union1d(tied, tied + 1)
        order[tied] = order[tied][np.lexsort((graph.term[order[tied]], key[tied]))]
    return order
