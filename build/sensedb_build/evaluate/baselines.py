"""The four baselines of Cocos and Callison-Burch (2016), section 7.3."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components

from sensedb_build.evaluate.scorer import (
    Clustering,
    Score,
    Target,
    average,
    membership_matrix,
    score_members,
)
from sensedb_build.tables import Bools, Floats, Ints

RANDOM_CLUSTERS = 5
RANDOM_DRAWS = 5


def blind_baselines(
    gold: Mapping[Target, Clustering], words: Mapping[Target, Sequence[str]], seed: int = 0
) -> dict[str, dict[Target, Score]]:
    """Score the baselines that need no similarity: one cluster, one cluster a word, and random.

    `words` has each target's words to cluster, all of which are in its gold.
    """
    rng = np.random.default_rng(seed)
    one, singletons, random = {}, {}, {}
    for target in sorted(words):
        truth = membership_matrix(sorted(words[target]), gold[target])
        draws = rng.integers(RANDOM_CLUSTERS, size=(RANDOM_DRAWS, len(truth)))
        one[target] = score_members(truth, np.ones((len(truth), 1), dtype=np.bool_))
        singletons[target] = score_members(truth, np.eye(len(truth), dtype=np.bool_))
        random[target] = average(score_members(truth, _members(labels)) for labels in draws)
    return {"one cluster": one, "one cluster a word": singletons, "random": random}


def semclust(is_pair: Bools, distributional: Floats) -> Bools:
    """(words, clusters): SEMCLUST (Apidianaki et al. 2014), from two (words, words) matrices.

    Edges join paraphrase pairs, and weigh their distributional similarity. Those under a threshold
    are cut, and the clusters are the connected components.

    The threshold starts at the mean weight, and moves to the midpoint
    of the means below and above it until it settles.
    """
    edges = np.triu(is_pair, 1)
    weights = distributional[edges].astype(np.float64)
    if len(np.unique(weights)) > 1:
        threshold, previous = weights.mean(), None
        while threshold != previous:
            weak = weights < threshold
            threshold, previous = (weights[weak].mean() + weights[~weak].mean()) / 2, threshold
        edges &= distributional >= threshold
    return _members(connected_components(edges, directed=False)[1])


def _members(labels: Ints) -> Bools:
    members: Bools = labels[:, None] == np.unique(labels)
    return members
