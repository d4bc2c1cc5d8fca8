"""Hierarchical graph factorization clustering (Yu et al. 2005; Sun and Korhonen 2011).

Each level approximates a graph W by H Λ Hᵀ. B = H Λ links the graph's nodes to fewer clusters,
and Bᵀ D⁻¹ B, where D holds B's row sums, is the graph of those clusters for the next level.
Where the authors start from random values, a level here starts from average linkage.
"""

import math
from typing import NamedTuple

import numpy as np

from sensedb_build.cluster.linkage import average_linkage, cut
from sensedb_build.cluster.memberships import best_labels, count_labels, normalize_rows
from sensedb_build.jit import jit
from sensedb_build.tables import Floats, Ints

MAX_ITERATIONS = 50
TOLERANCE = 5e-3  # the share of the graph's weight that an iteration must move
START_SPREAD = 0.1  # multiplicative updates never leave zero, so the start is a little soft
TINY = 1e-9  # keeps products clear of subnormal floats, which are slow


class Tree(NamedTuple):
    """Level 0 is the finest, and the last is one cluster. Rows are padded to `sizes[0]`."""

    sizes: Ints  # (levels,) clusters at each level
    leaves: Floats  # (words, sizes[0]) p(cluster | word) at level 0
    parents: Ints  # (levels, sizes[0]) a cluster's parent in the next level, or -1
    transitions: Floats  # (levels, sizes[0], sizes[0]) p(next level's cluster | cluster)


@jit
def hgfc(similarity: Floats, max_leaves: int) -> Tree:
    """Build the tree of a symmetric, nonnegative matrix, from min(n - 1, max_leaves) clusters."""
    n = len(similarity)
    graph = similarity.copy()
    for i in range(n):
        graph[i, i] = max(graph[i, i], 1e-3)
    labels = cut(average_linkage(graph)[0], min(n - 1, max_leaves))
    leaves, graph = _coarsen(graph, labels)

    width = len(graph)
    sizes = np.ones(width, np.int32)
    parents = np.full((width, width), -1, np.int32)
    transitions = np.zeros((width, width, width), np.float32)
    words = np.dot(np.ones((1, n), np.float32), leaves)
    level = 0
    while len(graph) > 1:
        sizes[level] = len(graph)
        step, graph = _coarsen(graph, _merge_closest(graph, words[0]))
        words = np.dot(words, step)
        labels = best_labels(step)
        for node in range(len(step)):
            parents[level, node] = labels[node]
            for cluster in range(len(graph)):
                transitions[level, node, cluster] = step[node, cluster]
        level += 1
    return Tree(sizes[: level + 1], leaves, parents[: level + 1], transitions[: level + 1])


@jit
def nested_memberships(tree: Tree, level: int) -> Floats:
    """(words, sizes[level]), where a parent's membership is the sum of its children's."""
    memberships = np.zeros((len(tree.leaves), tree.sizes[level]), np.float32)
    for leaf in range(tree.sizes[0]):
        ancestor = leaf
        for below in range(level):
            ancestor = tree.parents[below, ancestor]
        for i in range(len(memberships)):
            memberships[i, ancestor] += tree.leaves[i, leaf]
    return memberships


@jit
def product_memberships(tree: Tree, level: int) -> Floats:
    """(words, sizes[level]), the paper's product of transitions. Its levels need not nest."""
    product = tree.leaves
    for below in range(level):
        product = np.dot(product, tree.transitions[below])
    return product[:, : tree.sizes[level]].copy()


@jit
def factorize(graph: Floats, start: Floats, iterations: int, tolerance: float) -> Floats:
    """Improve the bipartite graph B = H Λ from `start`, lowering the KL divergence from `graph`.

    With X = H √Λ and R = W ⊘ X Xᵀ, the updates of H and Λ together are B ← X ⊙ R X.
    """
    n, m = start.shape
    links = start.copy()
    factor, pull = np.empty((n, m), np.float32), np.empty((n, m), np.float32)
    ratio, scales = np.empty((n, n), np.float32), np.empty(m, np.float32)
    flat_graph, flat_ratio = graph.ravel(), ratio.ravel()
    flat_links, flat_factor, flat_pull = links.ravel(), factor.ravel(), pull.ravel()
    ones = np.ones(n, np.float32)
    for _ in range(iterations):
        np.dot(ones, links, scales)
        weight = np.float32(0)
        for p in range(m):
            weight += scales[p]
            scales[p] = np.float32(1) / math.sqrt(scales[p])
        for i in range(n):
            for p in range(m):
                factor[i, p] = links[i, p] * scales[p]
        np.dot(factor, factor.T, ratio)
        for cell in range(n * n):
            flat_ratio[cell] = flat_graph[cell] / flat_ratio[cell]
        np.dot(ratio, factor, pull)
        moved = np.float32(0)
        for cell in range(n * m):
            link = flat_factor[cell] * flat_pull[cell] + np.float32(TINY)
            moved += abs(link - flat_links[cell])
            flat_links[cell] = link
        if moved < tolerance * weight:
            break
    return links


@jit
def _coarsen(graph: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """One level, from a hard start: D⁻¹ B, without empty clusters, and the next graph."""
    n, m = len(graph), len(count_labels(labels))
    degrees = np.dot(graph, np.ones(n, np.float32))
    start = np.empty((n, m), np.float32)
    for i in range(n):
        for p in range(m):
            start[i, p] = degrees[i] * np.float32(START_SPREAD / m)
        start[i, labels[i]] += degrees[i] * np.float32(1 - START_SPREAD)
    links = factorize(graph, start, MAX_ITERATIONS, TOLERANCE)

    sizes = count_labels(best_labels(links))
    kept = np.empty(m, np.int32)
    k = 0
    for p in range(len(sizes)):
        if sizes[p] > 0:
            kept[k] = p
            k += 1
    step = np.empty((n, k), np.float32)
    for i in range(n):
        for p in range(k):
            step[i, p] = links[i, kept[p]]
    normalize_rows(step)
    links = np.empty((n, k), np.float32)
    for i in range(n):
        for p in range(k):
            links[i, p] = step[i, p] * degrees[i]
    return step, np.dot(links.T, step)


@jit
def _merge_closest(graph: Floats, words: Floats) -> Ints:
    """Labels that join the two nodes with the most weight for each pair of their `words`."""
    kept, gone, best = 0, 1, -1.0
    for q in range(len(graph)):
        for p in range(q):
            mean = graph[q, p] / (words[p] * words[q])
            if mean > best:
                kept, gone, best = p, q, mean
    labels = np.empty(len(graph), np.int32)
    for p in range(len(graph)):
        labels[p] = kept if p == gone else p - (p > gone)
    return labels
