"""Fills in the scores and relations that a graph's rows lack, and ranks the rows."""

from dataclasses import replace

import numpy as np

from sensedb.labels import EQUIVALENCE, EXCLUSION, FORWARD, INDEPENDENT, REVERSE
from sensedb_build.annotate.model import HIGHEST_SCORE, LOWEST_SCORE
from sensedb_build.annotate.rater import Rater
from sensedb_build.pairs.rows import best_first
from sensedb_build.tables import UNKNOWN, Bools, Evidence, Floats, Graph, Ints

# No rated pair comes with these, so the slopes are those of PPDB 2.0's own score, with ours held.
_PER_LOG_COST, _USUAL_COST = -0.18, 30
_PER_LOG_PROBABILITY, _USUAL_PROBABILITY = 0.023, 0.01
_COST_RANGE = 3, 300  # A cost counts up to ten times the usual, either way.
_MODEL_SCALE = LOWEST_SCORE, HIGHEST_SCORE
_ENTAILING = EQUIVALENCE, FORWARD, REVERSE
_LEAST_TRUSTED = 4  # The model only orders a person's paraphrases, between this score and 5.
_SURE = 0.9  # the probability at which it may call one an entailment or an exclusion
_HIGHEST_PPDB_SCORE = 8  # Scores that reach from above 1 to at most this are on the model's scale.


def annotate(graph: Graph, evidence: Evidence, rater: Rater | None = None) -> Graph:
    """Give every row a score, a relation and p(independent), keeping those that it has.

    A row whose p(independent) is given as 0 is trusted: see `pairs.trust`.
    """
    return best_first(_filled(graph, evidence, rater))


def _filled(graph: Graph, evidence: Evidence, rater: Rater | None) -> Graph:
    score, relation = graph.score.copy(), graph.relation.copy()
    no_score, no_relation = np.isnan(score), relation == UNKNOWN
    # A label without probabilities is taken at its word.
    labelled = np.isnan(graph.independent) & ~no_relation
    independent = np.where(labelled, relation == INDEPENDENT, graph.independent)

    is_trusted, is_unscored = independent == 0, ~_sources_with_scores(graph)[graph.source]

    wanting = np.flatnonzero(no_score | no_relation).astype(np.int32)
    if len(wanting):
        entry = graph.row_entry[wanting]
        pairs = graph.entry_term[entry], graph.term[wanting], graph.entry_pos[entry]
        for block, ratings in (rater or Rater(evidence)).blocks(*pairs):
            rows = wanting[block]
            # The model has already seen the translations behind a probability that we pivoted.
            nudge = _nudge(graph, rows, by_probability=evidence.translations is None)
            label, trusted = ratings.relation, np.flatnonzero(is_trusted[rows])
            label[trusted] = _trusted_relation(label[trusted], ratings.probabilities[trusted])
            relation[rows] = np.where(no_relation[rows], label, relation[rows])
            guess = (ratings.score + nudge).clip(LOWEST_SCORE, HIGHEST_SCORE)
            score[rows] = np.where(no_score[rows], guess, score[rows])
            guess = ratings.probabilities[:, INDEPENDENT]
            independent[rows] = np.where(np.isnan(independent[rows]), guess, independent[rows])
        raised = is_trusted & is_unscored & no_score & np.isin(relation, _ENTAILING)
        score[raised] = np.interp(score[raised], _MODEL_SCALE, (_LEAST_TRUSTED, HIGHEST_SCORE))
        score[no_score] = on_given_scale(graph, np.flatnonzero(no_score), score[no_score])
    return replace(
        graph,
        score=score,
        relation=relation,
        independent=independent,
        predicted_score=graph.predicted_score | no_score,
        predicted_relation=graph.predicted_relation | no_relation,
    )


def _trusted_relation(likeliest: Ints, probabilities: Floats) -> Ints:
    """Equivalence, unless the model is sure of an entailment or an exclusion."""
    is_sure = probabilities.max(axis=1) >= _SURE
    stands = is_sure & np.isin(likeliest, (*_ENTAILING, EXCLUSION))
    return np.where(stands, likeliest, EQUIVALENCE)


def _is_given(graph: Graph) -> Bools:
    return np.asarray(~(np.isnan(graph.score) | graph.predicted_score))


def _sources_with_scores(graph: Graph) -> Bools:
    return np.bincount(graph.source[_is_given(graph)], minlength=len(graph.source_names)) > 0


def on_given_scale(graph: Graph, rows: Ints, scores: Floats) -> Floats:
    """Move the rows' predicted scores from 1 to 5 into the range of their source's own scores.

    That range is from 0, or the lowest score if less, to the highest. A source without scores
    takes the range of all the others.
    """
    scores, is_given = scores.copy(), _is_given(graph)
    has_scores = _sources_with_scores(graph)
    for source in np.unique(graph.source[rows]) if is_given.any() else ():
        given = graph.score[is_given & (graph.source == source) if has_scores[source] else is_given]
        if not LOWEST_SCORE < given.max() <= _HIGHEST_PPDB_SCORE:
            own = graph.source[rows] == source
            scores[own] = np.interp(scores[own], _MODEL_SCALE, (min(given.min(), 0), given.max()))
    return scores


def _nudge(graph: Graph, rows: Ints, *, by_probability: bool) -> Floats:
    """What a row's PPDB 1.0 cost, or else its p(e2|e1), adds to its predicted score."""
    by_cost = _PER_LOG_COST * np.log(graph.cost[rows].clip(*_COST_RANGE) / _USUAL_COST)
    if by_probability:
        likelihood = np.log(graph.probability[rows].clip(1e-7, 1) / _USUAL_PROBABILITY)
        by_cost = np.where(np.isnan(by_cost), _PER_LOG_PROBABILITY * likelihood, by_cost)
    nudge: Floats = np.nan_to_num(by_cost)
    return nudge
