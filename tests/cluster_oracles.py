"""Planted clusters, and the kernels' algorithms in plain numpy, for tests and benchmarks."""

import numpy as np


def planted(n, k, seed=0, noise=1.0):
    """Cosines of `n` noisy copies of `k` vectors, and which vector each copies."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(n) % k
    vectors = rng.normal(size=(k, 50))[labels] + noise * rng.normal(size=(n, 50))
    vectors += 0.5 * rng.normal(size=50)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.clip(vectors @ vectors.T, 0, 1).astype(np.float32), labels


def factorize(graph, start, iterations):
    """The multiplicative updates of Yu et al. (2005); returns B = H Λ."""
    weights = start.sum(axis=0)
    h = start / weights
    for _ in range(iterations):
        pull = h * ((graph / np.maximum((h * weights) @ h.T, 1e-100)) @ h) * weights
        weights = pull.sum(axis=0)
        h = pull / weights
        weights *= graph.sum() / weights.sum()
    return h * weights


def hgfc(similarity, seed=0):
    """Each level's product memberships: m = n - 1, a random start, 50 iterations a level."""
    rng = np.random.default_rng(seed)
    graph, product = similarity.astype(float), np.eye(len(similarity))
    levels, m = [], len(graph) - 1
    while m >= 1:
        links = factorize(graph, rng.random((len(graph), m)), 50)
        step = links / links.sum(axis=1, keepdims=True)
        graph, product = links.T @ step, product @ step
        levels.append(product)
        m = len(np.unique(product.argmax(axis=1))) - 1
    return levels
