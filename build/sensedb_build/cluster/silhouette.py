"""The silhouette (Rousseeuw 1987), which picks the number of senses: the paper's section 5."""

import numpy as np

from sensedb_build.cluster.memberships import count_labels, sum_rows
from sensedb_build.run.jit import jit
from sensedb_build.tables import Floats, Ints

ONE_CLUSTER_DISTANCE = 0.5  # the middle of the range of distances
LEAST_SILHOUETTE = 0.01  # what a split must exceed to be chosen over one cluster


@jit
def silhouette(similarity: Floats, labels: Ints) -> float:
    """The mean over words of (b - a) / max(a, b), at distances of 1 - `similarity`.

    a is a word's mean distance to the rest of its cluster, and b to the nearest other cluster.
    A word on its own scores 0. With one cluster b is undefined, so it is `ONE_CLUSTER_DISTANCE`,
    and the result is at least `LEAST_SILHOUETTE`. One cluster is then chosen where all words are
    close, and where no split finds any structure.
    """
    n = len(labels)
    sizes = count_labels(labels)
    sums = sum_rows(similarity, labels, len(sizes))
    is_one_sense = sizes[labels[0]] == n
    nearest = np.full(n, 1 - ONE_CLUSTER_DISTANCE if is_one_sense else -np.inf, np.float32)
    for cluster in range(len(sizes)):
        if sizes[cluster] > 0:
            scale = np.float32(1) / sizes[cluster]
            for i in range(n):
                mean = sums[cluster, i] * scale
                nearest[i] = mean if labels[i] != cluster and mean > nearest[i] else nearest[i]

    total = 0.0
    for i in range(n):
        if sizes[labels[i]] > 1:
            within = 1 - (sums[labels[i], i] - similarity[i, i]) / (sizes[labels[i]] - 1)
            between = 1 - nearest[i]
            # The floor keeps rounding errors from passing for structure among equal words.
            total += (between - within) / max(within, between, 1e-3)
    return max(total / n, LEAST_SILHOUETTE) if is_one_sense else total / n
