"""HGFC and spectral clustering on a stack of sets, each at the granularity that agrees best.

Results are padded with zeros to a common number of clusters.
"""

import math

import numpy as np

from sensedb_build.cluster.hgfc import hgfc, nested_memberships
from sensedb_build.cluster.memberships import best_labels
from sensedb_build.cluster.spectral import partition, soft_memberships, spectral_embedding
from sensedb_build.induce.agreement import (
    LEAST_IMPROVEMENT,
    agreement,
    calibrated_memberships,
    refine,
)
from sensedb_build.induce.trees import Trees
from sensedb_build.run.jit import jit
from sensedb_build.tables import Floats, Ints

AFFINITY_POWER = 3  # The many unlikely pairs would otherwise outweigh the few likely ones.
MAX_K = 32
PATIENCE = 2  # values of k to try beyond the best so far
WORDS_PER_LEAF, MOST_LEAVES = 4, 64


def affinity(probabilities: Floats) -> Floats:
    return probabilities**AFFINITY_POWER


def learned_spectral(similarities: Floats, gains: Floats, sharpness: float) -> Floats:
    """(sets, n, n): calibrated memberships. `gains` choose the number of senses."""
    memberships = np.zeros_like(similarities)
    _spectral(affinity(similarities), gains, sharpness, memberships)
    return memberships


def learned_hgfc(similarities: Floats, gains: Floats, senses: Ints) -> Trees:
    """Trees whose finest level has a few words in a leaf, or a set's number of `senses` if more."""
    sets, n, _ = similarities.shape
    leaves = np.minimum(np.maximum(senses, math.ceil(n / WORDS_PER_LEAF)), MOST_LEAVES)
    trees = Trees.empty(sets, n, int(leaves.max()))
    _hgfc(affinity(similarities), gains, leaves, *trees)
    return trees


def other_granularities(graph: Floats, k: int) -> list[Floats]:
    """The memberships of a coarser and a finer spectral clustering; no columns if there is none."""
    wanted = k // 2, min(k + max(k // 2, 1), len(graph))
    embedding = spectral_embedding(graph, wanted[1])
    coarser, finer = (
        soft_memberships(embedding, partition(embedding, max(other, 1))) for other in wanted
    )
    return [coarser if k > 1 else coarser[:, :0], finer if finer.shape[1] > k else finer[:, :0]]


@jit
def _spectral(graphs: Floats, gains: Floats, sharpness: float, out: Floats) -> None:
    sets, n, _ = graphs.shape
    for s in range(sets):
        chosen = np.zeros(n, np.int32)
        refine(gains[s], chosen)
        if n > 2:
            embedding = spectral_embedding(graphs[s], min(n - 1, MAX_K))
            best, best_k = agreement(gains[s], chosen), 1
            for k in range(2, embedding.shape[1] + 1):
                labels = partition(embedding, k)
                refine(gains[s], labels)
                quality = agreement(gains[s], labels)
                if quality > best + LEAST_IMPROVEMENT:
                    chosen, best, best_k = labels, quality, k
                elif k >= best_k + PATIENCE:
                    break
        memberships = calibrated_memberships(gains[s], chosen, sharpness)
        for i in range(n):
            for sense in range(memberships.shape[1]):
                out[s, i, sense] = memberships[i, sense]


@jit
def _hgfc(
    graphs: Floats,
    gains: Floats,
    leaf_counts: Ints,
    leaves: Floats,
    parents: Ints,
    sizes: Ints,
    chosen: Ints,
) -> None:
    for s in range(len(graphs)):
        tree = hgfc(graphs[s], leaf_counts[s])
        best = -np.inf
        for level in range(len(tree.sizes)):
            quality = agreement(gains[s], best_labels(nested_memberships(tree, level)))
            if quality >= best:
                chosen[s], best = level, quality
            sizes[s, level] = tree.sizes[level]
            for cluster in range(tree.sizes[level]):
                parents[s, level, cluster] = tree.parents[level, cluster]
        for i in range(len(tree.leaves)):
            for leaf in range(tree.sizes[0]):
                leaves[s, i, leaf] = tree.leaves[i, leaf]
