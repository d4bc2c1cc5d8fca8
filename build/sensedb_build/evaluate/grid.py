"""The experiment of Cocos and Callison-Burch (2016): every configuration, and SEMCLUST."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import get_args

import numpy as np

from sensedb.errors import InputError
from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.annotate import Rater
from sensedb_build.cluster.memberships import near_best
from sensedb_build.cluster.paper import choose_hgfc, choose_spectral
from sensedb_build.evaluate.baselines import semclust
from sensedb_build.evaluate.results import METRICS
from sensedb_build.evaluate.scorer import (
    Clustering,
    Score,
    Target,
    membership_matrix,
    score_members,
)
from sensedb_build.induce.settings import Method, Plan, Similarity
from sensedb_build.run.workers import in_threads
from sensedb_build.similarity.paper import entailment_weights, similarity, stem_ids
from sensedb_build.similarity.rated import rated_graph
from sensedb_build.tables import Bools, Evidence, Ints

MAX_CANDIDATES = 2000  # Every two candidates are rated, so the time grows with the square.

_SIMILARITIES = [name for name in get_args(Similarity) if name != "learned"]
GRID = [
    Plan(*cell) for cell in product(get_args(Method), _SIMILARITIES, _SIMILARITIES, (False, True))
]


def run_experiment(
    gold: Mapping[Target, Clustering],
    sets: Mapping[Target, Sequence[str]],
    evidence: Evidence,
    plans: Sequence[Plan],
) -> tuple[dict[Target, Score], dict[Plan, dict[Target, Score]]]:
    """Score SEMCLUST, and each of `plans`, on every candidate set.

    Each set must share a word with its gold. All of it is clustered, and the shared words scored.
    """
    for (word, pos), words in sets.items():
        if len(words) > MAX_CANDIDATES:
            raise InputError(
                f"{word}.{pos} has {len(words):,} candidates; "
                f"the baselines and the grid take at most {MAX_CANDIDATES:,}"
            )
    rater = Rater(evidence)
    ids = {term: number for number, term in enumerate(evidence.terms)}

    def score_set(target: Target) -> list[Score]:
        words = sorted(sets[target])
        members = np.array([ids[word] for word in words], np.int32)
        truth = membership_matrix(words, gold[target])
        scored = truth.any(axis=1)
        return [
            score_members(truth[scored], clusters[scored])
            for clusters in _clusterings(evidence, rater, members, target[1], plans)
        ]

    columns = zip(*in_threads(score_set, sets), strict=True)
    baseline, *cells = (dict(zip(sets, column, strict=True)) for column in columns)
    return baseline, dict(zip(plans, cells, strict=True))


def _clusterings(
    evidence: Evidence, rater: Rater, members: Ints, pos: str, plans: Sequence[Plan]
) -> Iterator[Bools]:
    """(members, clusters) for SEMCLUST and then each plan. Every matrix is computed once."""
    tag = PARTS_OF_SPEECH.index(pos)
    graph = rated_graph(rater, evidence.terms, members, tag)
    stack = members[None], np.array([tag])
    matrix = cache(lambda name: similarity(name, graph, evidence, *stack)[0])
    yield semclust(matrix("ppdb") > 0, matrix("distributional"))

    weights, stems = entailment_weights(graph, *stack)[0], stem_ids(evidence.terms, members)
    for plan in plans:
        edges = matrix(plan.similarity) * weights if plan.entailment else matrix(plan.similarity)
        if plan.method == "spectral":
            yield near_best(choose_spectral(edges, matrix(plan.k_similarity), stems))
        else:
            yield near_best(choose_hgfc(edges, matrix(plan.k_similarity), stems)[2])


def entailment_changes(grid: Mapping[Plan, Score]) -> dict[str, list[float]]:
    """For each metric, each configuration's score with entailment less its score without."""
    pairs = [
        (grid[plan._replace(entailment=False)], grid[plan]) for plan in grid if plan.entailment
    ]
    return {
        name: [getattr(after, name) - getattr(before, name) for before, after in pairs]
        for name in METRICS
    }
