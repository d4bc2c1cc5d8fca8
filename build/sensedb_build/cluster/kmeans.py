"""Deterministic k-means for unit vectors, which works from their matrix of cosines."""

import numpy as np

from sensedb_build.cluster.memberships import count_labels, largest, sum_rows
from sensedb_build.run.jit import jit
from sensedb_build.tables import Floats, Ints

MAX_ITERATIONS = 30
SAME_POINT = 1e-5  # distances that differ by less are equal


@jit
def kmeans(cosines: Floats, k: int, first: int) -> Ints:
    """Label the points by Lloyd's algorithm, given their (n, n) cosines.

    The first centre is point `first`, and each next one the point farthest from those so far.
    No cluster is empty; there are fewer than `k` if there are fewer distinct points.
    """
    labels = _farthest_first(cosines, k, first)
    for _ in range(MAX_ITERATIONS):
        distances = centre_distances(cosines, labels)
        moved = labels.copy()
        least = np.empty(len(labels), np.float32)
        for i in range(len(labels)):
            least[i] = distances[labels[i], i] - SAME_POINT
        for cluster in range(len(distances)):
            for i in range(len(labels)):
                distance, so_far, label = distances[cluster, i], least[i], moved[i]
                moved[i] = cluster if distance < so_far else label
                least[i] = distance if distance < so_far else so_far

        sizes = count_labels(labels)
        settled = True
        for i in range(len(labels)):
            if moved[i] != labels[i] and sizes[labels[i]] > 1:
                sizes[labels[i]] -= 1
                labels[i] = moved[i]
                settled = False
        if settled:
            break
    return labels


@jit
def centre_distances(cosines: Floats, labels: Ints) -> Floats:
    """(clusters, points): |x - c|² = 1 - 2 x·c + c·c, where c is the mean of a cluster."""
    sizes = count_labels(labels)
    distances = sum_rows(cosines, labels, len(sizes))
    offsets = np.full(len(sizes), 1, np.float32)
    for i in range(len(labels)):
        offsets[labels[i]] += distances[labels[i], i] / (sizes[labels[i]] * sizes[labels[i]])
    for cluster in range(len(sizes)):
        row, offset, scale = distances[cluster], offsets[cluster], np.float32(2) / sizes[cluster]
        for i in range(len(row)):
            row[i] = offset - scale * row[i]
    return distances


@jit
def _farthest_first(cosines: Floats, k: int, first: int) -> Ints:
    """Label each point with the nearest of at most `k` starting centres."""
    labels = np.zeros(len(cosines), np.int32)
    distances = np.full(len(cosines), np.inf, np.float32)
    seed = first
    for cluster in range(k):
        for i in range(len(distances)):
            distance, so_far, label = np.float32(1) - cosines[seed, i], distances[i], labels[i]
            labels[i] = cluster if distance < so_far else label
            distances[i] = distance if distance < so_far else so_far
        seed = largest(distances)
        if distances[seed] < SAME_POINT:
            break
    return labels
