"""Hierarchical graph factorization clustering (Yu et al. 2005; Sun and Korhonen 2011).

Each level approximates a graph W by H Λ Hᵀ. B = H Λ links the graph's nodes to fewer clusters,
and Bᵀ D⁻¹ B, where D holds B's row sums, is the graph of those clusters for the next level.

The authors start a level from random values, with one cluster fewer than the last had in use.
Here it starts from average linkage, with a quarter fewer: every level blurs the graph a little,
so a shallower tree is both quicker and better.
"""

import math
from typing import NamedTuple

import numpy as np

from sensedb_build.cluster.linkage import average_linkage, cut
from sensedb_build.cluster.memberships import best_labels, count_labels, normalize_rows
from sensedb_build.run.jit import inlined, jit
from sensedb_build.tables import Floats, Ints

MAX_ITERATIONS = 30
TOLERANCE = 0.01  # stop once an iteration changes B by less than this share of its sum
START_SPREAD = 0.03  # of a node's weight, spread over all clusters: an update never leaves zero
LEAST_LOOP = 1e-3  # a node's edge to itself, so that an isolated node has a degree above 0
TINY = 1e-9  # keeps products clear of subnormal floats, which are slow


class Tree(NamedTuple):
    """Level 0 is the finest, and the last is one cluster. Rows are padded to `sizes[0]`."""

    sizes: Ints  # (levels,) clusters at each level
    leaves: Floats  # (words, sizes[0]) p(cluster | word) at level 0
    parents: Ints  # (levels, sizes[0]) a cluster's parent in the next level, or -1
    transitions: Floats  # (levels, sizes[0], sizes[0]) p(next level's cluster | cluster)


@inlined
def hgfc(similarity: Floats, max_leaves: int) -> Tree:
    """The tree of a symmetric, nonnegative (n, n) matrix.

    Its finest level has at most min(n - 1, max_leaves) clusters.
    """
    n = len(similarity)
    graph = similarity.copy()
    for i in range(n):
        graph[i, i] = max(graph[i, i], LEAST_LOOP)
    leaves, graph, words = _coarsen(graph, np.full(n, 1, np.float32), min(n - 1, max_leaves))

    width = len(graph)
    sizes = np.full(width, 1, np.int32)
    parents = np.full((width, width), -1, np.int32)
    transitions = np.zeros((width, width, width), np.float32)
    level = 0
    while len(graph) > 1:
        sizes[level] = len(graph)
        step, graph, words = _coarsen(graph, words, len(graph) - max(len(graph) // 4, 1))
        labels = best_labels(step)
        for node in range(len(step)):
            parents[level, node] = labels[node]
            for cluster in range(len(graph)):
                transitions[level, node, cluster] = step[node, cluster]
        level += 1
    return Tree(sizes[: level + 1], leaves, parents[: level + 1], transitions[: level + 1])


@inlined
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
        product = np.dot(product, tree.transitions[below], np.empty(product.shape, np.float32))
    return product[:, : tree.sizes[level]].copy()


@inlined
def factorize(graph: Floats, links: Floats, iterations: int, tolerance: float) -> None:
    """Improve `links`, B = H Λ, in place, lowering the KL divergence of H Λ Hᵀ from `graph`.

    With X = H √Λ and R = W ⊘ X Xᵀ, the updates of H and Λ together are B ← X ⊙ R X.
    Below, X is `factor`, R is `ratio` and R X is `product`; ⊘ and ⊙ act cell by cell.
    """
    n, m = links.shape
    factor, product = np.empty((n, m), np.float32), np.empty((n, m), np.float32)
    ratio = np.empty((n, n), np.float32)
    flat_graph, flat_ratio = graph.ravel(), ratio.ravel()
    flat_links, flat_factor, flat_product = links.ravel(), factor.ravel(), product.ravel()
    for _ in range(iterations):
        scales = np.zeros(m, np.float32)
        for i in range(n):
            for p in range(m):
                scales[p] += links[i, p]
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
        np.dot(ratio, factor, product)
        moved = np.float32(0)
        for cell in range(n * m):
            link = flat_factor[cell] * flat_product[cell] + np.float32(TINY)
            moved += abs(link - flat_links[cell])
            flat_links[cell] = link
        if moved < tolerance * weight:
            break


@jit
def _coarsen(graph: Floats, words: Floats, m: int) -> tuple[Floats, Floats, Floats]:
    """One level of at most `m` clusters, given how many `words` each node stands for.

    Returns D⁻¹ B without its empty clusters, the next graph, and how many words each of its
    nodes stands for.
    """
    n, m = len(graph), max(m, 1)
    degrees = np.zeros(n, np.float32)
    means = np.empty((n, n), np.float32)
    for i in range(n):
        for j in range(n):
            degrees[j] += graph[i, j]
            means[i, j] = graph[i, j] / (words[i] * words[j])
    labels = cut(average_linkage(means)[0], m)
    links = np.empty((n, m), np.float32)
    for i in range(n):
        for p in range(m):
            links[i, p] = degrees[i] * np.float32(START_SPREAD / m)
        links[i, labels[i]] += degrees[i] * np.float32(1 - START_SPREAD)
    factorize(graph, links, MAX_ITERATIONS, TOLERANCE)

    step = _drop_empty(links)
    normalize_rows(step)
    k = step.shape[1]
    # With S = D⁻¹ B, the next graph is (Sᵀ √D)(Sᵀ √D)ᵀ.
    root, next_words = np.empty((k, n), np.float32), np.zeros(k, np.float32)
    for p in range(k):
        for i in range(n):
            root[p, i] = step[i, p] * math.sqrt(degrees[i])
            next_words[p] += step[i, p] * words[i]
    return step, np.dot(root, root.T, np.empty((k, k), np.float32)), next_words


@inlined
def _drop_empty(links: Floats) -> Floats:
    """The columns of `links` in which some row has its largest value."""
    sizes = count_labels(best_labels(links))
    kept = np.empty(len(sizes), np.int32)
    k = 0
    for p in range(len(sizes)):
        if sizes[p] > 0:
            kept[k] = p
            k += 1
    remaining = np.empty((len(links), k), np.float32)
    for i in range(len(links)):
        for p in range(k):
            remaining[i, p] = links[i, kept[p]]
    return remaining
