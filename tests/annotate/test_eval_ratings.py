import json

import numpy as np
import pytest

from sensedb_build.evaluate import ratings_metrics as metrics
from sensedb_build.evaluate.ratings_data import read_ratings
from support import run_cli


def test_ranking_measures_average_over_phrases_with_a_good_paraphrase():
    phrases = ["a", "a", "a", "b", "b", "c"]
    predicted, rated = np.array([[3, 2, 1, 2, 1, 1], [1, 3, 4.5, 3, 1, 2]], np.float32)
    found = metrics.ranking_measures(phrases, predicted, rated)
    assert found["mrr@3"] == pytest.approx((1 / 2 + 1) / 2)
    assert found["ap@3"] == pytest.approx(((1 / 2 + 2 / 3) / 2 + 1) / 2)
    assert found["ap@4.5"] == found["mrr@4"] == pytest.approx(1 / 3)
    assert found["p@1"] == 0.5


def test_ties_gain_nothing_from_the_order_of_the_file():
    phrases, rated = np.repeat(np.arange(200), 2).astype(str), np.tile([5.0, 1.0], 200)
    assert metrics.ranking_measures(phrases, np.zeros(400), rated)["p@1"] == pytest.approx(
        0.5, abs=0.1
    )
    assert metrics.pairwise_accuracy(np.array([1, 2, 3, 1]), np.array([2, 2, 1, 2])) == 0.625


def test_calibration_error_is_the_gap_within_each_bin():
    probability = np.array([0.25] * 4 + [1.0] * 4)
    happened = np.array([1, 0, 0, 0, 1, 1, 0, 0], bool)
    assert metrics.calibration_error(probability, happened) == pytest.approx(0.25)


def test_a_saved_ratings_file_reads_as_the_clean_one(tmp_path):
    (tmp_path / "ratings").mkdir()
    path = tmp_path / "ratings" / "ppdb-sample.tsv"
    path.write_text("4.5\t[NN]\tcar\t-lrb- auto\t4,5\n")
    clean = read_ratings(tmp_path, "ppdb")
    path.write_text("\ufeffRating;Tag;Phrase;Paraphrase\r\n\r\n4,5;[NN]; Car ;( auto\r\n", "utf-8")
    assert read_ratings(tmp_path, "ppdb") == clean == [("car", "( auto", 4.5)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "ppdb-sample.tsv: cannot be read"),
        ("4\t[NN]\tcar\tauto\nhigh\t[NN]\ta\tb\n", "line 2: expected a number from 1 to 5"),
        ("45\t[NN]\tcar\tauto\n", "line 1: expected a number from 1 to 5"),
    ],
)
def test_a_bad_data_folder_is_one_clear_error(tmp_path, text, cause):
    (tmp_path / "ratings").mkdir()
    if text:
        (tmp_path / "ratings" / "ppdb-sample.tsv").write_text(text)
    outcome = run_cli("eval", "ratings", tmp_path)
    assert outcome.code != 0
    assert cause in outcome.err


def test_style_beats_length_and_frequency(shared_data):
    outcome = run_cli("eval", "ratings", shared_data, "--only", "style", "--json")
    table = json.loads(outcome.out)["style"]
    for name, accuracy in table["sensedb"].items():
        assert accuracy > max(table["length"][name], table["frequency"][name]) + 0.02
