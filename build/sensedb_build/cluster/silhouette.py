"""The silhouette (Rousseeuw 1987), which picks the number of senses: the paper's section 5."""

import numpy as np

from sensedb_build.cluster.memberships import count_labels, sum_rows
from sensedb_build.run.jit import jit
from sensedb_build.tables import Floats, Ints

RIVAL_DISTANCE = 0.5
LEAST_SILHOUETTE = 0.01


@jit
def silhouette(similarity: Floats, labels: Ints) -> float:
    """The mean silhouette at distances of 1 - `similarity`. A word on its own scores 0.

    One cluster has no silhouette, so it is measured against an imagined rival `RIVAL_DISTANCE`
    from every word, and gets at least `LEAST_SILHOUETTE`. It then wins where all words are
    close, and where no split finds any structure.
    """
    n = len(labels)
    sizes = count_labels(labels)
    sums = sum_rows(similarity, labels, len(sizes))
    is_one_sense = sizes[labels[0]] == n
    rival = np.full(n, 1 - RIVAL_DISTANCE if is_one_sense else -np.inf, np.float32)
    for cluster in range(len(sizes)):
        if sizes[cluster] > 0:
            scale = np.float32(1) / sizes[cluster]
            for i in range(n):
                mean = sums[cluster, i] * scale
                rival[i] = mean if labels[i] != cluster and mean > rival[i] else rival[i]

    total = 0.0
    for i in range(n):
        if sizes[labels[i]] > 1:
            within = 1 - (sums[labels[i], i] - similarity[i, i]) / (sizes[labels[i]] - 1)
            between = 1 - rival[i]
            # The floor keeps rounding errors from passing for structure among equal words.
            total += (between - within) / max(within, between, 1e-3)
    return max(total / n, LEAST_SILHOUETTE) if is_one_sense else total / n
