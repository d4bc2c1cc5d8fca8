"""Average linkage on similarities: the deterministic start of HGFC."""

import numpy as np

from sensedb_build.cluster.memberships import largest
from sensedb_build.run.jit import inlined
from sensedb_build.tables import Floats, Ints


@inlined
def average_linkage(similarity: Floats) -> tuple[Ints, Floats]:
    """Merge the two groups of highest mean similarity until one is left.

    Returns the merges, (n - 1, 2), each group named by its lowest index, and the mean
    similarity of the two groups at each merge.
    """
    n = len(similarity)
    between = similarity.copy()
    sizes = np.full(n, 1, np.float32)
    nearest = np.empty(n, np.int32)
    for i in range(n):
        between[i, i] = -np.inf
        nearest[i] = largest(between[i])

    merges = np.empty((n - 1, 2), np.int32)
    heights = np.empty(n - 1, np.float32)
    for step in range(n - 1):
        best = 0
        for i in range(n):
            if sizes[i] > 0 and between[i, nearest[i]] > between[best, nearest[best]]:
                best = i
        kept, gone = min(best, nearest[best]), max(best, nearest[best])
        merges[step, 0], merges[step, 1], heights[step] = kept, gone, between[kept, gone]

        share = sizes[gone] / (sizes[kept] + sizes[gone])
        sizes[kept] += sizes[gone]
        sizes[gone] = 0
        for i in range(n):
            if sizes[i] > 0 and i != kept:
                between[kept, i] += share * (between[gone, i] - between[kept, i])
                between[i, kept] = between[kept, i]
            between[i, gone] = -np.inf
        # A mean never exceeds both its parts, so other groups keep their nearest.
        for i in range(n):
            if sizes[i] > 0 and (i == kept or nearest[i] == kept or nearest[i] == gone):
                nearest[i] = largest(between[i])
    return merges, heights


@inlined
def cut(merges: Ints, k: int) -> Ints:
    """Label each word with its group after the first n - k merges, numbered by first word."""
    n = len(merges) + 1
    labels = np.full(n, -1, np.int32)
    for step in range(n - max(k, 1)):
        labels[merges[step, 1]] = merges[step, 0]
    groups = 0
    for i in range(n):
        if labels[i] < 0:
            labels[i] = groups
            groups += 1
        else:
            labels[i] = labels[labels[i]]
    return labels
