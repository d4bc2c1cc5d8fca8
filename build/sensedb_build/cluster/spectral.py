"""Self-tuning spectral clustering (Ng et al. 2001; Zelnik-Manor and Perona 2004).

One eigendecomposition, `spectral_embedding`, serves `partition` for every k.
"""

import math

import numpy as np

from sensedb_build.cluster.kmeans import centre_distances, kmeans
from sensedb_build.cluster.memberships import OWN_LEAD, count_labels, largest, normalize_rows
from sensedb_build.run.jit import jit
from sensedb_build.tables import Floats, Ints

SCALE_NEIGHBOUR = 7  # Zelnik-Manor and Perona's K
LEAST_SCALE = 0.05  # keeps σ above 0 among identical words
TIE_BREAK = 1e-3  # the weight of edges that are added only to order otherwise equal clusterings
TEMPERATURE = 0.25  # of soft memberships; lower makes them harder


@jit
def self_tuning_affinity(similarity: Floats) -> Floats:
    """(n, n): exp(-d² / (σi σj)), with 0 on the diagonal.

    d is 1 - `similarity`, and σi is word i's d to its Kth nearest neighbour, where K is
    min(√n, `SCALE_NEIGHBOUR`).
    """
    n = len(similarity)
    neighbour = max(1, min(int(math.sqrt(n)), SCALE_NEIGHBOUR))
    scales = np.empty(n, np.float32)
    for i in range(n):
        closest = np.zeros(neighbour, np.float32)
        for j in range(n):
            if j != i and similarity[i, j] > closest[-1]:
                place = neighbour - 1
                while place > 0 and closest[place - 1] < similarity[i, j]:
                    closest[place] = closest[place - 1]
                    place -= 1
                closest[place] = similarity[i, j]
        scales[i] = max(1 - closest[-1], LEAST_SCALE)

    affinity = np.zeros((n, n), np.float32)
    for i in range(n):
        for j in range(i):
            distance = np.float32(1) - similarity[i, j]
            gaussian = math.exp(-distance * distance / (scales[i] * scales[j]))
            # Between tight groups the Gaussian underflows; the floor keeps which are closer.
            affinity[i, j] = affinity[j, i] = max(gaussian, TIE_BREAK * similarity[i, j], 1e-12)
    return affinity


@jit
def spectral_embedding(affinity: Floats, max_k: int) -> Floats:
    """(n, min(n, max_k)): the leading eigenvectors of D^-1/2 A D^-1/2, largest first."""
    n = len(affinity)
    normalized = affinity.copy()
    scales = np.empty(n, np.float32)
    for i in range(n):
        degree = np.float32(0)
        for j in range(n):
            degree += affinity[i, j]
        if degree == 0:
            # An edge to itself gives an isolated word its own cluster, not an arbitrary one.
            degree = normalized[i, i] = np.float32(1)
        scales[i] = 1 / math.sqrt(degree)
    # Each connected component has an eigenvalue of 1. Weak edges everywhere break that tie.
    background = np.float32(TIE_BREAK / n)
    for i in range(n):
        for j in range(n):
            normalized[i, j] = normalized[i, j] * scales[i] * scales[j] + background
    vectors = np.linalg.eigh(normalized)[1]
    embedding = np.empty((n, min(n, max_k)), np.float32)
    for i in range(n):
        for j in range(embedding.shape[1]):
            embedding[i, j] = vectors[i, n - 1 - j]
    return embedding


@jit
def partition(embedding: Floats, k: int) -> Ints:
    """Label the words by k-means on the unit rows of the first `k` eigenvectors.

    There are at most `k` clusters, and none is empty.
    """
    cosines, lengths = _cosines(embedding, k)
    return kmeans(cosines, k, largest(lengths))


@jit
def soft_memberships(embedding: Floats, labels: Ints) -> Floats:
    """(n, clusters): p(cluster | word), in proportion to exp(-|word - centre|² / TEMPERATURE)."""
    k = len(count_labels(labels))
    distances = centre_distances(_cosines(embedding, k)[0], labels)
    memberships = np.empty((len(labels), k), np.float32)
    for i in range(len(labels)):
        for cluster in range(k):
            memberships[i, cluster] = math.exp(-distances[cluster, i] / TEMPERATURE)
        # A word's own cluster stays its likeliest, also where k-means met a tie.
        best = memberships[i, largest(memberships[i])]
        memberships[i, labels[i]] = max(memberships[i, labels[i]], best * OWN_LEAD)
    normalize_rows(memberships)
    return memberships


@jit
def _cosines(embedding: Floats, k: int) -> tuple[Floats, Floats]:
    """The cosines between the rows of the first `k` eigenvectors, and the rows' lengths."""
    n, k = len(embedding), min(k, embedding.shape[1])
    points = np.empty((n, k), np.float32)
    lengths = np.empty(n, np.float32)
    for i in range(n):
        squares = np.float32(1e-30)
        for j in range(k):
            squares += embedding[i, j] * embedding[i, j]
        lengths[i] = math.sqrt(squares)
        scale = np.float32(1) / lengths[i]
        for j in range(k):
            points[i, j] = embedding[i, j] * scale
    return np.dot(points, points.T, np.empty((n, n), np.float32)), lengths
