from itertools import product

import numpy as np
import pytest

from sensedb_build.induce.agreement import agreement, calibrated_memberships, refine
from sensedb_build.induce.fitted import Granularity
from sensedb_build.induce.methods import learned_hgfc, learned_spectral

GRANULARITY = Granularity(base=0.23, slope=0.48, highest=0.55, sharpness=11.0, rare_discount=0.2)


def planted(labels, inside=0.8, outside=0.1):
    labels = np.array(labels)
    probabilities = np.where(labels[:, None] == labels, inside, outside).astype(np.float32)
    np.fill_diagonal(probabilities, 1)
    return probabilities[None]


def gains_of(probabilities, zipf=5):
    return GRANULARITY.gains(probabilities, np.array([zipf], np.float32))


def spectral(probabilities, zipf=5):
    return learned_spectral(probabilities, gains_of(probabilities, zipf), GRANULARITY.sharpness)[0]


@pytest.mark.parametrize(("zipf", "senses"), [(5, 2), (3, 1), (0, 2)])
def test_a_word_known_to_be_rare_is_divided_less(zipf, senses):
    assert spectral(planted([0, 0, 0, 1, 1, 1], outside=0.4), zipf).any(axis=0).sum() == senses


@pytest.mark.parametrize("seed", range(5))
def test_no_single_move_improves_a_refined_clustering(seed):
    random = np.random.default_rng(seed)
    values = random.random((1, 9, 9), np.float32)
    gains = gains_of(values * values.transpose(0, 2, 1))[0]
    labels = random.integers(0, 3, 9, np.int32)
    refine(gains, labels)
    assert set(labels) == set(range(labels.max() + 1))
    for word, sense in product(range(9), range(9)):
        moved = labels.copy()
        moved[word] = sense
        assert agreement(gains, moved) <= agreement(gains, labels) + 1e-4


def test_both_methods_choose_the_planted_number_of_senses():
    labels = [0, 1, 0, 2, 1, 0, 1, 3, 2, 0]
    probabilities = planted(labels)
    assert spectral(probabilities).argmax(axis=1).tolist() == labels
    trees = learned_hgfc(probabilities, gains_of(probabilities), np.array([6]))
    assert trees.sizes[0, trees.chosen[0]] == 4


@pytest.mark.parametrize("size", [2, 3, 10])
def test_a_uniform_set_is_one_sense_or_none_shared(size):
    assert not spectral(planted([0] * size, inside=0.7)).argmax(axis=1).any()
    assert len(set(spectral(planted([0] * size, inside=0.1)).argmax(axis=1))) == size


def test_a_word_between_two_senses_belongs_to_both():
    labels = np.array([0, 0, 0, 0, 1, 1, 1], np.int32)
    probabilities = planted(labels)
    probabilities[0, 0, 4:] = probabilities[0, 4:, 0] = 0.75
    memberships = calibrated_memberships(gains_of(probabilities)[0], labels, GRANULARITY.sharpness)
    assert memberships.sum(axis=1) == pytest.approx(1)
    assert 0.5 < memberships[0, 0] < 0.7
    assert memberships[1:].max(axis=1).min() > 0.95
