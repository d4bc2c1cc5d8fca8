"""Fits the numbers of `induce.fitted`: how many senses to make, and how to weigh them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import softmax

from sensedb.labels import EXCLUSION, PARTS_OF_SPEECH
from sensedb_build.evaluate.scorer import average, membership_matrix, score_members
from sensedb_build.induce.fitted import Granularity
from sensedb_build.induce.methods import learned_spectral
from sensedb_build.induce.records import to_units
from sensedb_build.induce.weights import importance_features
from sensedb_build.resources.frequencies import zipf
from sensedb_build.similarity.in_context import Context
from sensedb_build.similarity.stack import Stack
from sensedb_build.tables import Bools, Evidence, Floats, Graph, Ints
from training.known_senses import english_sheet
from training.senses_data import GOLD_SETS, Example, is_reserved

Prediction = tuple[Example, Floats]  # with its (1, n, n) probabilities

BASES, SLOPES, HIGHEST = (0.15, 0.2, 0.25, 0.3), (0.4, 0.5, 0.6, 0.7), (0.55, 0.6, 0.65)
SETS_PER_SOURCE = 200
DISCOUNTS = [hundredths / 100 for hundredths in range(0, 31, 2)]
RAREST_SETS, LEAST_TO_SPLIT, MOST_REPEATS = 800, 4, 0.06
TRIAL_SHARPNESS = 10.0  # for choosing the thresholds, which hardly depend on it
LIKELY_SCORE, MOST_CANDIDATES = 3.0, 30  # the candidates that a build would cluster


def memberships(example: Example, probabilities: Floats, granularity: Granularity) -> Floats:
    """(n, senses) for one set."""
    gains = granularity.gains(probabilities, zipf([example.target[0]]))
    found: Floats = learned_spectral(probabilities, gains, granularity.sharpness)[0]
    return found[:, found.any(axis=0)]


def fit_granularity(predictions: Sequence[Prediction]) -> Granularity:
    """The thresholds with the best F + V + ARI over the sources, and the likeliest sharpness."""
    by_source = defaultdict(list)
    for example, probabilities in predictions:
        if example.source in (*GOLD_SETS, "sheet"):
            by_source[example.source].append((example, probabilities))
    groups = [group[:: -(-len(group) // SETS_PER_SOURCE)] for group in by_source.values()]

    def quality(granularity: Granularity) -> float:
        means = (
            average(
                score_members(e.senses, to_units(memberships(e, p, granularity)) > 0)
                for e, p in group
            )
            for group in groups
        )
        return sum(mean.f + mean.v + mean.ari for mean in means)

    trials = (Granularity(*numbers, TRIAL_SHARPNESS) for numbers in product(BASES, SLOPES, HIGHEST))
    best = max(trials, key=quality)

    def surprise(sharpness: float) -> float:
        trial = best._replace(sharpness=sharpness)
        return sum(
            _surprise(e.senses, memberships(e, p, trial)) for group in groups for e, p in group
        )

    found = minimize_scalar(surprise, bounds=(1, 30), options={"xatol": 0.5})
    return _with_discount(best._replace(sharpness=round(float(found.x), 1)), by_source["sheet"])


def _with_discount(granularity: Granularity, sheet: Sequence[Prediction]) -> Granularity:
    """The least discount at which few senses of the sheet's rarest words repeat another."""
    several = (pair for pair in sheet if len(pair[0].words) >= LEAST_TO_SPLIT)
    rarest = sorted(several, key=lambda pair: float(zipf([pair[0].target[0]])[0]))[:RAREST_SETS]
    for discount in DISCOUNTS:
        trial = granularity._replace(rare_discount=discount)
        senses = [_stands_for(e.senses, memberships(e, p, trial)) for e, p in rarest]
        if 1 - sum(len(set(found)) for found in senses) / sum(map(len, senses)) <= MOST_REPEATS:
            break
    return trial


def _stands_for(gold: Bools, found: Floats) -> Ints:
    """For each cluster, the gold sense that most of its words have."""
    members = found.argmax(axis=1)[:, None] == np.arange(found.shape[1])
    senses: Ints = (members.T.astype(int) @ gold).argmax(axis=1)
    return senses


def _surprise(gold: Bools, found: Floats) -> float:
    """-log p(each word's gold sense)."""
    is_right = gold[:, _stands_for(gold, found)]
    chances = (found * is_right).sum(axis=1)[is_right.any(axis=1)]
    return float(-np.log(chances + 1e-3).sum())


def fit_importance(graph: Graph, evidence: Evidence) -> dict[str, float]:
    """The weights under which candidates' senses best predict the sheet's shares."""
    cases = list(_labelled_entries(graph, evidence))
    tables = [np.stack([values[0] for values in features.values()], 1) for features, *_ in cases]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = 0.0, np.zeros_like(weights)
        for table, (_, senses, shares) in zip(tables, cases, strict=True):
            words = softmax(table @ weights)
            predicted = words @ senses
            total -= shares @ np.log(predicted)
            gradient += (words * (1 - senses @ (shares / predicted))) @ table
        return total, gradient

    weights = minimize(loss, np.zeros(tables[0].shape[1]), jac=True).x
    return dict(zip(cases[0][0], weights.round(3).tolist(), strict=True))


def _labelled_entries(
    graph: Graph, evidence: Evidence
) -> Iterator[tuple[dict[str, Floats], np.ndarray, np.ndarray]]:
    """For each entry whose candidates span given senses: features, (words, senses) and shares."""
    sheet = english_sheet().senses
    for entry, (term, pos) in enumerate(zip(graph.entry_term, graph.entry_pos, strict=True)):
        senses = sheet.get((graph.terms[term], PARTS_OF_SPEECH[pos]), ())
        if len(senses) < 2 or is_reserved(graph.terms[term]):
            continue
        rows = np.arange(graph.starts[entry], graph.starts[entry + 1])[:MOST_CANDIDATES]
        rows = rows[(graph.score[rows] >= LIKELY_SCORE) & (graph.relation[rows] != EXCLUSION)]
        words = [graph.terms[member] for member in graph.term[rows]]
        gold = membership_matrix(words, [[m.text for m in sense.members] for sense in senses])
        covered = gold.any(axis=0)
        if covered.sum() > 1:
            # A candidate in no given sense stays in, so that its like learn to weigh little.
            gold = gold[:, covered] / np.maximum(gold.sum(axis=1, keepdims=True), 1)
            stack = Stack(np.array([term]), np.array([pos]), graph.term[rows][None])
            vectors = Context(evidence, stack).vectors
            features = importance_features(
                graph.score[rows][None], evidence.zipf[stack.members], vectors
            )
            shares = np.array([sense.share for sense in senses])[covered]
            yield features, gold, shares / shares.sum()
