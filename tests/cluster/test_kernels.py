"""The kernels against scikit-learn, scipy and plain formulas."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.metrics import adjusted_rand_score, silhouette_score

import cluster_oracles
from cluster_oracles import planted
from sensedb_build.cluster.hgfc import factorize, hgfc, nested_memberships, product_memberships
from sensedb_build.cluster.kmeans import kmeans
from sensedb_build.cluster.linkage import average_linkage, cut
from sensedb_build.cluster.silhouette import silhouette
from sensedb_build.cluster.spectral import (
    partition,
    self_tuning_affinity,
    soft_memberships,
    spectral_embedding,
)

SIZES = [(12, 2), (25, 4), (90, 7)]


def distances_of(similarity):
    distances = 1 - similarity.astype(float)
    np.fill_diagonal(distances, 0)
    return distances


@pytest.mark.parametrize(("n", "k"), SIZES)
def test_linkage_matches_scipy(n, k):
    similarity, _ = planted(n, k, noise=2)
    expected = hierarchy.linkage(squareform(distances_of(similarity), checks=False), "average")
    merges, heights = average_linkage(similarity)
    assert 1 - heights == pytest.approx(expected[:, 2], abs=1e-5)
    for groups in (1, 2, k, n - 1):
        labels = hierarchy.fcluster(expected, groups, "maxclust")
        assert adjusted_rand_score(cut(merges, groups), labels) == 1


@pytest.mark.parametrize(("n", "k"), SIZES)
def test_silhouette_matches_scikit_learn(n, k):
    similarity, labels = planted(n, k, noise=2)
    labels[0] = k + 2  # a cluster of one, after two empty ones
    expected = silhouette_score(distances_of(similarity), labels, metric="precomputed")
    assert silhouette(similarity, labels.astype(np.int32)) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_kmeans_ends_where_scikit_learn_would_stay(seed):
    points = np.random.default_rng(seed).normal(size=(60, 5))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    labels = kmeans((points @ points.T).astype(np.float32), 6, 0)
    centres = np.array([points[labels == cluster].mean(axis=0) for cluster in range(6)])
    assert (KMeans(6, init=centres).fit_predict(points) == labels).all()


def test_affinity_follows_the_formula():
    similarity, _ = planted(30, 3)
    distances = distances_of(similarity)
    scales = np.sort(distances, axis=1)[:, 5]
    expected = np.exp(-(distances**2) / np.outer(scales, scales)) - np.eye(30)
    assert self_tuning_affinity(similarity) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("n", "k"), SIZES)
def test_spectral_finds_planted_clusters_as_scikit_learn_does(n, k):
    similarity, truth = planted(n, k)
    affinity = self_tuning_affinity(similarity)
    embedding = spectral_embedding(affinity, 19)
    labels = partition(embedding, k)
    expected = SpectralClustering(k, affinity="precomputed", random_state=0).fit_predict(affinity)
    assert adjusted_rand_score(labels, expected) == adjusted_rand_score(labels, truth) == 1
    assert (soft_memberships(embedding, labels).argmax(axis=1) == labels).all()


@pytest.mark.parametrize("k", [2, 3, 4, 5])
def test_spectral_keeps_components_whole(k):
    component = np.repeat(np.arange(5), [6, 4, 4, 2, 1])
    affinity = (component[:, None] == component).astype(np.float32) - np.eye(17, dtype=np.float32)
    labels = partition(spectral_embedding(affinity, 19), k)
    assert len(set(labels)) == k
    assert len(set(zip(component, labels, strict=True))) == 5


def test_factorization_follows_the_multiplicative_updates():
    similarity, _ = planted(20, 3)
    links = np.random.default_rng(0).random((20, 4), dtype=np.float32)
    expected = cluster_oracles.factorize(similarity, links.astype(float), 30)
    factorize(similarity, links, 30, 0.0)
    assert links == pytest.approx(expected, abs=1e-3)
    assert links.sum() == pytest.approx(similarity.sum(), rel=1e-4)


@pytest.mark.parametrize(("n", "k"), SIZES)
@pytest.mark.parametrize(
    ("memberships", "least"), [(nested_memberships, 1), (product_memberships, 0.9)]
)
def test_a_level_of_hgfc_holds_the_planted_clusters(n, k, memberships, least):
    similarity, truth = planted(n, k, noise=0.7)
    tree = hgfc(similarity, 32)
    levels = [memberships(tree, level).argmax(axis=1) for level in range(len(tree.sizes))]
    assert max(adjusted_rand_score(labels, truth) for labels in levels) >= least


def test_hgfc_puts_a_bridging_word_in_both_clusters():
    similarity = np.zeros((9, 9), np.float32)
    similarity[:5, :5] = similarity[4:, 4:] = 1
    memberships = nested_memberships(hgfc(similarity, 2), 0)
    assert memberships[4] == pytest.approx([0.5, 0.5], abs=0.05)
    assert np.delete(memberships, 4, axis=0).max(axis=1).min() > 0.95
