import subprocess
import sys

import numpy as np

from sensedb.labels import FORWARD, RELATIONS, REVERSE
from sensedb_build.annotate.features import Description
from training.ratings import Examples, fit


def test_fitting_learns_a_score_and_a_direction_that_hold_for_new_pairs():
    chance, size = np.random.default_rng(0), 4000
    description = Description(
        chance.normal(size=(size, 6)).astype(np.float32),
        chance.normal(size=(size, 2, 3)).astype(np.float32),
        np.zeros((size, 2), np.int32),
        np.zeros(size, bool),
    )
    score = 3 + 0.4 * description.mutual[:, 5] + 0.3 * description.sides[:, 1, 0]
    relation = np.where(description.sides[:, 0, 1] > description.sides[:, 1, 1], FORWARD, REVERSE)
    possible = np.eye(len(RELATIONS), dtype=bool)[relation]
    examples = Examples([], description, score, possible, np.ones((size, 2), np.float32))

    unseen = np.arange(3000, size)
    ratings = fit(examples, np.arange(3000))(description, np.zeros_like(unseen), unseen)
    assert np.abs(ratings.score - score[unseen]).mean() < 0.15
    assert (ratings.relation == relation[unseen]).mean() > 0.9


def test_retraining_refuses_a_folder_without_the_data(tmp_path):
    command = [sys.executable, "-m", "training", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert "has no folder `ratings`" in done.stderr
