"""From two similarity matrices to one clustering, as Cocos and Callison-Burch (2016) do it.

Words with the same stem are merged into one node, and nodes with no edge are set aside. The rest
are clustered on `similarity` into every number of clusters, and the clustering with the highest
silhouette on `k_similarity` is chosen. A node that was set aside comes back as a sense of its own.

Both matrices are (words, words), symmetric and from 0 to 1. `stems` is (words,), and equal for
words of one stem.
"""

import numpy as np

from sensedb_build.cluster.hgfc import Tree, hgfc, product_memberships
from sensedb_build.cluster.memberships import best_labels
from sensedb_build.cluster.silhouette import silhouette
from sensedb_build.cluster.spectral import (
    partition,
    self_tuning_affinity,
    soft_memberships,
    spectral_embedding,
)
from sensedb_build.run.jit import jit
from sensedb_build.tables import Floats, Ints

MAX_K = 19  # the most spectral clusters that the authors try
MAX_LEAVES = 32  # the most clusters at HGFC's finest level
TIE = 1e-5  # silhouettes this close are equal, and the fewer senses win


@jit
def choose_spectral(similarity: Floats, k_similarity: Floats, stems: Ints) -> Floats:
    """(words, senses): the memberships of the best spectral clustering."""
    nodes, graph, k_similarity = _merge_stems(similarity, k_similarity, stems)
    n = len(graph)
    if n == 0:
        return _expand(graph, nodes)
    embedding = spectral_embedding(self_tuning_affinity(graph), min(n - 1, MAX_K))
    chosen = np.zeros(n, np.int32)
    best = silhouette(k_similarity, chosen)
    for k in range(2, embedding.shape[1] + 1):
        labels = partition(embedding, k)
        quality = silhouette(k_similarity, labels)
        if quality > best + TIE:
            chosen, best = labels, quality
    return _expand(soft_memberships(embedding, chosen), nodes)


@jit
def choose_hgfc(similarity: Floats, k_similarity: Floats, stems: Ints) -> tuple[Tree, int, Floats]:
    """The tree of all the words, its level of highest silhouette, and that level's memberships.

    These are the paper's, from `product_memberships`, and (words, senses).
    """
    nodes, graph, k_similarity = _merge_stems(similarity, k_similarity, stems)
    if len(graph) == 0:
        alone = _expand(graph, nodes)
        return (
            _tree_with_isolated(np.zeros(1, np.int32), np.zeros((1, 0), np.int32), alone),
            0,
            alone,
        )
    core = hgfc(graph, min(len(graph), MAX_LEAVES))
    chosen, memberships, best = 0, core.leaves, -np.inf
    for level in range(len(core.sizes)):
        product = product_memberships(core, level)
        quality = silhouette(k_similarity, best_labels(product))
        if quality > best - TIE:
            chosen, memberships, best = level, product, max(best, quality)
    tree = _tree_with_isolated(core.sizes, core.parents, _expand(core.leaves, nodes))
    return tree, chosen, _expand(memberships, nodes)


@jit
def _merge_stems(
    similarity: Floats, k_similarity: Floats, stems: Ints
) -> tuple[Ints, Floats, Floats]:
    """Each word's node, and both matrices over the nodes that have an edge, which come first."""
    n = len(stems)
    first = np.empty(n, np.int32)
    linked = np.zeros(n, np.int32)
    for i in range(n):
        first[i] = 0
        while stems[first[i]] != stems[i]:
            first[i] += 1
        for j in range(n):
            if similarity[i, j] > 0 and stems[i] != stems[j]:
                linked[first[i]] = 1
                break

    size = 0
    for i in range(n):
        size += linked[i]
    nodes = np.empty(n, np.int32)
    inside, aside = 0, size
    for i in range(n):
        if first[i] != i:
            nodes[i] = nodes[first[i]]
        elif linked[i]:
            nodes[i] = inside
            inside += 1
        else:
            nodes[i] = aside
            aside += 1

    graph, k_graph = (
        _max_between_nodes(similarity, nodes, size),
        _max_between_nodes(k_similarity, nodes, size),
    )
    for p in range(size):
        for q in range(p):
            if k_graph[p, q] != k_graph[1, 0]:
                return nodes, graph, k_graph
    # A similarity that is the same for all pairs cannot choose k, so the graph itself does.
    return nodes, graph, graph


@jit
def _max_between_nodes(matrix: Floats, nodes: Ints, size: int) -> Floats:
    """Between two of the first `size` nodes, the highest similarity of their words."""
    merged = np.zeros((size, size), np.float32)
    for i in range(len(nodes)):
        if nodes[i] < size:
            row = merged[nodes[i]]
            for j in range(len(nodes)):
                if nodes[j] < size:
                    row[nodes[j]] = max(row[nodes[j]], matrix[i, j])
    return merged


@jit
def _expand(memberships: Floats, nodes: Ints) -> Floats:
    """From nodes back to words, with a new last cluster for each node that was set aside."""
    size, k = memberships.shape
    aside = 0
    for node in nodes:
        aside = max(aside, node + 1 - size)
    expanded = np.zeros((len(nodes), k + aside), np.float32)
    for i in range(len(nodes)):
        if nodes[i] < size:
            for cluster in range(k):
                expanded[i, cluster] = memberships[nodes[i], cluster]
        else:
            expanded[i, k + nodes[i] - size] = 1
    return expanded


@jit
def _tree_with_isolated(core_sizes: Ints, core_parents: Ints, leaves: Floats) -> Tree:
    """Add the nodes that were set aside, the last columns of `leaves`, to the tree of the rest.

    Each stays a cluster of its own at every level, and a new root joins all. The result serves
    `nested_memberships` only: it has no transitions.
    """
    aside, top = leaves.shape[1] - core_sizes[0], len(core_sizes) - 1
    levels = len(core_sizes) + (core_sizes[top] + aside > 1)
    sizes = np.full(levels, 1, np.int32)
    for level in range(top + 1):
        sizes[level] = core_sizes[level] + aside
    parents = np.full((levels, leaves.shape[1]), -1, np.int32)
    for level in range(levels - 1):
        for node in range(sizes[level]):
            if level == top:
                parents[level, node] = 0
            elif node < core_sizes[level]:
                parents[level, node] = core_parents[level, node]
            else:
                parents[level, node] = node + sizes[level + 1] - sizes[level]
    return Tree(sizes, leaves, parents, np.zeros((0, 0, 0), np.float32))
