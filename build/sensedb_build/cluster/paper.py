"""From two similarity matrices to one clustering, as Cocos and Callison-Burch (2016) do it.

Words with the same stem are merged, words with no edge are set aside, the rest are clustered on
`similarity` at every granularity, and the silhouette on `judge` picks one. A word that was set
aside comes back as a sense of its own.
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

MAX_K = 19
MAX_LEAVES = 32
TIE = 1e-5  # silhouettes this close are equal, and the fewer senses win


@jit
def choose_spectral(similarity: Floats, judge: Floats, stems: Ints) -> Floats:
    """(words, senses): the memberships of the best spectral clustering."""
    nodes, graph, judge = _merge_stems(similarity, judge, stems)
    n = len(graph)
    if n == 0:
        return _expand(graph, nodes)
    embedding = spectral_embedding(self_tuning_affinity(graph), min(n - 1, MAX_K))
    chosen = np.zeros(n, np.int32)
    best = silhouette(judge, chosen)
    for k in range(2, embedding.shape[1] + 1):
        labels = partition(embedding, k)
        quality = silhouette(judge, labels)
        if quality > best + TIE:
            chosen, best = labels, quality
    return _expand(soft_memberships(embedding, chosen), nodes)


@jit
def choose_hgfc(similarity: Floats, judge: Floats, stems: Ints) -> tuple[Tree, int, Floats]:
    """The nested tree of all the words, its best level, and that level's product memberships."""
    nodes, graph, judge = _merge_stems(similarity, judge, stems)
    if len(graph) == 0:
        alone = _expand(graph, nodes)
        return _graft(np.zeros(1, np.int32), np.zeros((1, 0), np.int32), alone), 0, alone
    core = hgfc(graph, min(len(graph), MAX_LEAVES))
    chosen, memberships, best = 0, core.leaves, -np.inf
    for level in range(len(core.sizes)):
        product = product_memberships(core, level)
        quality = silhouette(judge, best_labels(product))
        if quality > best - TIE:
            chosen, memberships, best = level, product, max(best, quality)
    tree = _graft(core.sizes, core.parents, _expand(core.leaves, nodes))
    return tree, chosen, _expand(memberships, nodes)


@jit
def _merge_stems(similarity: Floats, judge: Floats, stems: Ints) -> tuple[Ints, Floats, Floats]:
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

    graph, merged_judge = _strongest(similarity, nodes, size), _strongest(judge, nodes, size)
    for p in range(size):
        for q in range(p):
            if merged_judge[p, q] != merged_judge[1, 0]:
                return nodes, graph, merged_judge
    # A judge that finds all pairs alike cannot choose.
    return nodes, graph, graph


@jit
def _strongest(matrix: Floats, nodes: Ints, size: int) -> Floats:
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
def _graft(core_sizes: Ints, core_parents: Ints, leaves: Floats) -> Tree:
    """Carry the extra clusters of `leaves` alone through each level, and up to a new root.

    The result is for nested memberships, and has no transitions.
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
