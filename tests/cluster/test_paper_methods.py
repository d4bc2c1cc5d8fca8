"""Choosing a clustering: planted senses, degenerate sets, and what holds for any matrix."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import adjusted_rand_score

from cluster_oracles import planted
from sensedb_build.cluster.hgfc import hgfc, nested_memberships, product_memberships
from sensedb_build.cluster.memberships import near_best
from sensedb_build.cluster.paper import choose_hgfc, choose_spectral

seeded = settings(deadline=None, derandomize=True, database=None, max_examples=150)


@pytest.fixture(params=["spectral", "hgfc"])
def senses(request):
    def choose(similarity, judge=None, stems=None):
        similarity = np.array(similarity, np.float32, order="C")
        judge = similarity if judge is None else np.array(judge, np.float32, order="C")
        stems = np.array(stems or range(len(similarity)), np.int32)
        if request.param == "spectral":
            return choose_spectral(similarity, judge, stems).argmax(axis=1)
        return choose_hgfc(similarity, judge, stems)[2].argmax(axis=1)

    return choose


def blocks(labels, within=0.8, between=0.0):
    return np.where(np.equal.outer(labels, labels), within, between)


def same(labels, expected):
    return adjusted_rand_score(labels, expected) == 1


@pytest.mark.parametrize(("n", "k"), [(8, 2), (25, 4), (180, 6)])
def test_planted_senses_are_found(senses, n, k):
    similarity, truth = planted(n, k, noise=0.7)
    assert adjusted_rand_score(senses(similarity), truth) > 0.85


@pytest.mark.parametrize("n", [1, 2, 3, 10, 60])
@pytest.mark.parametrize("value", [0.1, 0.5, 1.0])
def test_a_uniform_matrix_is_one_sense(senses, n, value):
    assert len(set(senses(np.full((n, n), value)))) == 1


@pytest.mark.parametrize("seed", range(5))
def test_close_words_are_one_sense(senses, seed):
    assert len(set(senses(planted(15, 1, seed, noise=0.6)[0]))) == 1


@pytest.mark.parametrize("truth", [[0, 0, 1], [0, 1, 0, 1], [0, 0, 0, 1, 1, 2, 2, 2, 2, 3, 3]])
@pytest.mark.parametrize("between", [0.0, 0.1])
def test_small_and_disconnected_sets(senses, truth, between):
    assert same(senses(blocks(truth, between=between)), truth)


@pytest.mark.parametrize("truth", [[0, 1], [0, 1, 2], [0, 0, 0, 1, 2, 3, 3]])
def test_an_isolated_word_is_a_sense_of_its_own(senses, truth):
    assert same(senses(blocks(truth)), truth)


def test_words_with_one_stem_stay_together(senses):
    labels = senses(blocks([0, 0, 0, 1, 1, 1, 2]), stems=[0, 1, 2, 3, 4, 5, 0])
    assert same(labels, [0, 0, 0, 1, 1, 1, 0])


def test_the_judge_picks_the_granularity(senses):
    fine = np.repeat(np.arange(4), 5)
    similarity = blocks(fine, 0.6) + blocks(fine // 2, 0.2, 0.01)
    assert same(senses(similarity, blocks(fine)), fine)
    assert same(senses(similarity, blocks(fine // 2)), fine // 2)
    assert same(senses(similarity, np.zeros((20, 20))), senses(similarity))


@pytest.mark.parametrize("seed", range(10))
def test_the_order_of_the_words_changes_nothing(senses, seed):
    similarity, _ = planted(30, 4, seed, noise=1.8)
    order = np.random.default_rng(seed).permutation(30)
    assert same(senses(similarity[np.ix_(order, order)]), senses(similarity)[order])


def test_near_ties_put_a_word_in_both_clusters():
    memberships = np.array([[0.499, 0.501], [0.45, 0.55]], np.float32)
    assert near_best(memberships).tolist() == [[True, True], [False, True]]


@st.composite
def problems(draw):
    n = draw(st.integers(1, 14))
    values = st.sampled_from([0, 0, 1]) | st.floats(0, 1, width=32)
    similarity, judge = (draw(arrays(np.float32, (n, n), elements=values)) for _ in range(2))
    stems = draw(arrays(np.int32, n, elements=st.integers(0, 2 * n), fill=st.nothing()))
    return np.maximum(similarity, similarity.T), np.maximum(judge, judge.T), stems


def assert_distributions(memberships, n):
    assert (memberships >= 0).all()
    assert memberships.sum(axis=1) == pytest.approx(np.ones(n), abs=1e-4)


def assert_nested(tree, n):
    assert tree.sizes[-1] == 1
    assert (np.diff(tree.sizes) < 0).all()
    assert (tree.parents[-1] == -1).all()
    assert_distributions(tree.leaves, n)
    for level, size in enumerate(tree.sizes[1:]):
        parents = tree.parents[level, : tree.sizes[level]]
        assert set(parents) == set(range(size))
        summed = nested_memberships(tree, level) @ np.eye(size)[parents]
        assert nested_memberships(tree, level + 1) == pytest.approx(summed, abs=1e-5)


@seeded
@given(problems())
def test_any_matrix_gives_a_nested_tree(problem):
    similarity = problem[0]
    tree = hgfc(similarity, 8)
    assert_nested(tree, len(similarity))
    for level in range(len(tree.sizes)):
        assert_distributions(product_memberships(tree, level), len(similarity))


@seeded
@given(problems())
def test_any_set_keeps_every_word(problem):
    n = len(problem[0])
    tree, level, memberships = choose_hgfc(*problem)
    assert_nested(tree, n)
    assert memberships.shape == (n, tree.sizes[level])
    assert_distributions(memberships, n)
    spectral = choose_spectral(*problem)
    assert_distributions(spectral, n)
    assert set(spectral.argmax(axis=1)) == set(range(spectral.shape[1]))
    assert (choose_spectral(*problem) == spectral).all()
