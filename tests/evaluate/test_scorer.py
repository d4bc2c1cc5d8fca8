"""The scorer against the official one, and against scikit-learn."""

import csv

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, homogeneity_completeness_v_measure

from sensedb_build.evaluate.baselines import blind_baselines, semclust
from sensedb_build.evaluate.scorer import (
    average,
    bootstrap,
    by_target,
    score,
    score_members,
    score_targets,
)
from sensedb_build.sources import read_word_lists


def clusters(text):
    return [cluster.split() for cluster in text.split("|")]


def test_every_row_of_the_authors_scores_is_matched(shared_data):
    folder = shared_data / "senses"
    gold, output = (
        by_target(read_word_lists(folder / name)) for name in ("crowd.gold", "crowd.authors-output")
    )
    scores = score_targets(gold, output)
    words = {t: set().union(*gold[t]) & set().union(*output[t]) for t in gold}
    blind = blind_baselines(gold, words)
    lines = (folder / "crowd.authors-scores.tsv").read_text("utf-8").splitlines()
    rows = list(csv.DictReader(lines, delimiter="\t"))
    assert len(rows) == len(scores) == 41
    for row in rows:
        target = tuple(row.pop("target").split("."))
        ours = scores[target]._asdict() | {
            "gold_senses": scores[target].gold_clusters,
            "one_cluster_f": blind["one cluster"][target].f,
            "singletons_v": blind["one cluster a word"][target].v,
        }
        expected = {name: float(value) for name, value in row.items()}
        assert {name: ours[name] for name in row} == pytest.approx(expected, abs=0.001), target


@pytest.mark.parametrize("seed", range(40))
def test_partitions_score_as_in_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 12)
    gold, predicted = (rng.integers(rng.integers(1, 6), size=n) for _ in range(2))
    ours = score_members(*(np.eye(5, dtype=bool)[labels] for labels in (gold, predicted)))
    expected = homogeneity_completeness_v_measure(gold, predicted)
    assert (ours.homogeneity, ours.completeness, ours.v) == pytest.approx(expected, abs=1e-9)
    assert ours.ari == pytest.approx(adjusted_rand_score(gold, predicted))


def test_a_cluster_of_one_is_a_pair():
    result = score(clusters("a b c | d"), clusters("a b | c | d"))
    assert (result.precision, result.recall) == (2 / 3, 2 / 4)


def test_overlaps_repeat_the_last_label():
    result = score(clusters("a b c | c d"), clusters("a b | b c d"))
    gold, predicted = [0, 0, 0, 0, 1, 1], [0, 0, 1, 1, 1, 1]
    assert result.v == pytest.approx(homogeneity_completeness_v_measure(gold, predicted)[2])
    assert (result.precision, result.recall) == (3 / 4, 3 / 4)


def test_only_shared_words_count():
    result = score(clusters("a b x | c | y"), clusters("a b | c z | w"))
    assert (result.f, result.clusters, result.gold_clusters) == (1, 2, 2)
    assert score(clusters("a"), clusters("b")) is None


def test_targets_weigh_as_many_as_their_gold_clusters():
    right = score(clusters("a | b | c"), clusters("a | b | c"))
    wrong = score(clusters("a b"), clusters("a | b"))
    mean = average([right, wrong])
    assert (mean.f, mean.clusters) == (3 / 4, 2.5)
    (low, high), (near_low, near_high) = (bootstrap([right, wrong] * n) for n in (5, 50))
    assert low.f < near_low.f < mean.f < near_high.f < high.f


def test_semclust_cuts_weak_edges_and_adds_none():
    weights = np.full((5, 5), 0.2, np.float32)
    weights[:2, :2] = weights[2:, 2:] = 0.8
    is_pair = np.ones((5, 5), bool)
    is_pair[4] = is_pair[:, 4] = False
    assert semclust(is_pair, weights).argmax(axis=1).tolist() == [0, 0, 1, 1, 2]
    assert semclust(is_pair, np.ones_like(weights)).argmax(axis=1).tolist() == [0, 0, 0, 0, 1]
