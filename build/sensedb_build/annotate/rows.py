"""Fills in the scores and relations that a graph's rows lack, and ranks the rows."""

from dataclasses import replace

import numpy as np

from sensedb.labels import INDEPENDENT
from sensedb_build.annotate.model import HIGHEST_SCORE, LOWEST_SCORE
from sensedb_build.annotate.rater import Rater
from sensedb_build.pairs.rows import best_first
from sensedb_build.tables import UNKNOWN, Evidence, Floats, Graph, Ints

# No rated pair comes with these, so the slopes are those of PPDB 2.0's own score, with ours held.
_PER_LOG_COST, _USUAL_COST = -0.18, 30
_PER_LOG_PROBABILITY, _USUAL_PROBABILITY = 0.023, 0.01


def annotate(graph: Graph, evidence: Evidence, rater: Rater | None = None) -> Graph:
    """Give every row a score, a relation and p(independent), keeping those that it has."""
    return best_first(_filled(graph, evidence, rater))


def _filled(graph: Graph, evidence: Evidence, rater: Rater | None) -> Graph:
    score, relation = graph.score.copy(), graph.relation.copy()
    no_score, no_relation = np.isnan(score), relation == UNKNOWN
    # A label without probabilities is taken at its word.
    labelled = np.isnan(graph.independent) & ~no_relation
    independent = np.where(labelled, relation == INDEPENDENT, graph.independent)

    wanting = np.flatnonzero(no_score | no_relation).astype(np.int32)
    if len(wanting):
        entry = graph.row_entry[wanting]
        pairs = graph.entry_term[entry], graph.term[wanting], graph.entry_pos[entry]
        for block, ratings in (rater or Rater(evidence)).blocks(*pairs):
            rows = wanting[block]
            # The model has already seen the translations behind a probability that we pivoted.
            nudge = _nudge(graph, rows, by_probability=evidence.translations is None)
            for column, predicted, missing in (
                (score, (ratings.score + nudge).clip(LOWEST_SCORE, HIGHEST_SCORE), no_score[rows]),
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


def _nudge(graph: Graph, rows: Ints, *, by_probability: bool) -> Floats:
    """What a row's PPDB 1.0 cost, or else its p(e2|e1), adds to its predicted score."""
    by_cost = _PER_LOG_COST * np.log(graph.cost[rows].clip(3, 300) / _USUAL_COST)
    if by_probability:
        likelihood = np.log(graph.probability[rows].clip(1e-7, 1) / _USUAL_PROBABILITY)
        by_cost = np.where(np.isnan(by_cost), _PER_LOG_PROBABILITY * likelihood, by_cost)
    nudge: Floats = np.nan_to_num(by_cost)
    return nudge
