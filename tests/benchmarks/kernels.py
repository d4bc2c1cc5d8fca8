"""Time the clustering kernels beside scikit-learn and plain numpy, on one core.

Run: python tests/benchmarks/kernels.py
"""

import sys
import time
from pathlib import Path

import numpy as np
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_rand_score, silhouette_score
from threadpoolctl import threadpool_limits

from sensedb_build.cluster.hgfc import hgfc, product_memberships
from sensedb_build.cluster.paper import MAX_K, MAX_LEAVES, choose_spectral
from sensedb_build.cluster.spectral import self_tuning_affinity

sys.path.insert(0, str(Path(__file__).parents[1]))
import cluster_oracles

NOISE = 1.4


def scikit_learn_spectral(similarity):
    affinity, distances = self_tuning_affinity(similarity), 1 - similarity
    np.fill_diagonal(distances, 0)
    candidates = [
        SpectralClustering(k, affinity="precomputed", random_state=0).fit_predict(affinity)
        for k in range(2, MAX_K + 1)
    ]
    return [max(candidates, key=lambda c: silhouette_score(distances, c, metric="precomputed"))]


def our_spectral(similarity):
    stems = np.arange(len(similarity), dtype=np.int32)
    return [choose_spectral(similarity, similarity, stems).argmax(axis=1)]


def numpy_hgfc(similarity):
    return [level.argmax(axis=1) for level in cluster_oracles.hgfc(similarity)]


def our_hgfc(similarity):
    tree = hgfc(similarity, MAX_LEAVES)
    return [product_memberships(tree, level).argmax(axis=1) for level in range(len(tree.sizes))]


def measure(method, sets):
    """CPU milliseconds a set, the least of three runs, and the ARI of its best clustering."""
    times = []
    for _ in range(3):
        start = time.process_time()
        results = [method(similarity) for similarity, _ in sets]
        times.append(time.process_time() - start)
    quality = [
        max(adjusted_rand_score(truth, labels) for labels in result)
        for (_, truth), result in zip(sets, results, strict=True)
    ]
    return 1000 * min(times) / len(sets), np.mean(quality)


def main():
    print("| Task | Words | Baseline | Its ms | Our ms | Ratio | Its ARI | Our ARI |")
    print("|---|---|---|---|---|---|---|---|")
    for task, count, peer, baseline, ours in [
        (
            "Spectral, every k and the choice",
            8,
            "scikit-learn",
            scikit_learn_spectral,
            our_spectral,
        ),
        ("HGFC, the whole tree", 60, "plain numpy", numpy_hgfc, our_hgfc),
    ]:
        for n, k in [(25, 4), (180, 8)]:
            sets = [cluster_oracles.planted(n, k, 100 + seed, NOISE) for seed in range(count)]
            (slow, their_ari), (fast, our_ari) = measure(baseline, sets), measure(ours, sets)
            print(
                f"| {task} | {n} | {peer} | {slow:.1f} | {fast:.2f} | {slow / fast:.0f}× "
                f"| {their_ari:.2f} | {our_ari:.2f} |"
            )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
