"""HGFC and spectral clustering on a stack of sets, each at the granularity that its judge picks.

Results are padded with zeros to a common number of clusters.
"""

import math

import numpy as np

from sensedb_build.cluster.hgfc import hgfc, nested_memberships
from sensedb_build.cluster.memberships import best_labels
from sensedb_build.cluster.spectral import partition, soft_memberships, spectral_embedding
from sensedb_build.induce.agreement import (
    agreement,
    calibrated_memberships,
    linked,
    pair_gains,
    refine,
)
from sensedb_build.induce.dissolve import Tidying, absorb_unclear, absorb_weak, set_apart
from sensedb_build.induce.trees import Trees
from sensedb_build.run.jit import jit
from sensedb_build.tables import Floats, Ints

SHARPNESS = 3  # a power: the many unlikely pairs would otherwise outweigh the few likely ones
MAX_K = 32
PATIENCE = 2  # values of k to try beyond the best so far
MOST_LEAVES, LEAVES_PER_WORD = 64, 0.4


def affinity(probabilities: Floats) -> Floats:
    return probabilities**SHARPNESS


def learned_spectral(
    graphs: Floats, probabilities: Floats, tidying: Tidying | None = None
) -> Floats:
    """(sets, n, n): calibrated memberships. A stray word has none."""
    memberships = np.zeros_like(graphs)
    tidying = tidying or Tidying.none(probabilities)
    _spectral(affinity(graphs), pair_gains(probabilities), *tidying, memberships)
    return memberships


def learned_hgfc(graphs: Floats, probabilities: Floats) -> Trees:
    sets, n, _ = graphs.shape
    leaves = min(math.ceil(n * LEAVES_PER_WORD), MOST_LEAVES)
    trees = Trees.empty(sets, n, leaves)
    _hgfc(affinity(graphs), pair_gains(probabilities), *trees)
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
def _spectral(
    graphs: Floats,
    gains: Floats,
    distances: Floats,
    support: Floats,
    stray_distance: float,
    out: Floats,
) -> None:
    sets, n, _ = graphs.shape
    for s in range(sets):
        chosen = np.zeros(n, np.int32)
        if n > 2:
            embedding = spectral_embedding(graphs[s], min(n - 1, MAX_K))
            best, best_k = agreement(gains[s], chosen), 1
            for k in range(2, embedding.shape[1] + 1):
                labels = partition(embedding, k)
                refine(gains[s], labels)
                quality = agreement(gains[s], labels)
                if quality > best + 1e-4:
                    chosen, best, best_k = labels, quality, k
                elif k >= best_k + PATIENCE:
                    break
        refine(gains[s], chosen)
        # Eigenvectors seldom single out a stray word, which linkage does.
        labels = linked(gains[s])
        refine(gains[s], labels)
        if agreement(gains[s], labels) > agreement(gains[s], chosen) + 1e-4:
            chosen = labels
        set_apart(distances[s], chosen)
        misfit = absorb_weak(distances[s], support[s], chosen)
        if support[s, 0] < np.inf:  # Without tidying, every sense stands.
            absorb_unclear(gains[s], chosen)
        memberships = calibrated_memberships(gains[s], chosen)
        for i in range(n):
            if misfit[i] < stray_distance:
                for sense in range(memberships.shape[1]):
                    out[s, i, sense] = memberships[i, sense]


@jit
def _hgfc(
    graphs: Floats, gains: Floats, leaves: Floats, parents: Ints, sizes: Ints, chosen: Ints
) -> None:
    sets, n, width = leaves.shape
    for s in range(sets):
        tree = hgfc(graphs[s], width)
        best = -np.inf
        for level in range(len(tree.sizes)):
            quality = agreement(gains[s], best_labels(nested_memberships(tree, level)))
            if quality >= best:
                chosen[s], best = level, quality
            sizes[s, level] = tree.sizes[level]
            for cluster in range(tree.sizes[level]):
                parents[s, level, cluster] = tree.parents[level, cluster]
        for i in range(n):
            for leaf in range(tree.sizes[0]):
                leaves[s, i, leaf] = tree.leaves[i, leaf]
