import numpy as np
import pytest

from sensedb.labels import FORWARD, RELATIONS, REVERSE
from sensedb_build.annotate.embedded import COSINE, EMBEDDED
from sensedb_build.annotate.features import Description
from sensedb_build.evaluate.ratings_metrics import fold_of
from training.known_senses import english_sheet
from training.senses_data import is_reserved
from training.sheet_examples import sheet_pairs


@pytest.fixture
def ratings(monkeypatch):
    pytest.importorskip("torch", reason="training needs the `train` extra")
    from training import ratings

    monkeypatch.setattr(ratings, "_STEPS", 300)
    return ratings


def test_fitting_learns_a_score_and_a_direction_that_hold_for_new_pairs(ratings):
    chance, size = np.random.default_rng(0), 4000
    features = {name: chance.normal(size=size) for name in (EMBEDDED, COSINE, "mutual")}
    features |= {name: chance.normal(size=(2, size)) for name in ("quality", "generality")}
    description = Description(
        features, np.zeros((1, 8), np.float32), np.zeros((2, size), np.int32), np.zeros(size, bool)
    )
    score = (3 + 0.4 * features["mutual"] + 0.3 * features["quality"][1]).astype(np.float32)
    relation = np.where(np.less(*features["generality"]), FORWARD, REVERSE)
    possible = np.eye(len(RELATIONS), dtype=bool)[relation]
    weights = np.ones((size, 2), np.float32)
    examples = ratings.Examples([], description, score, possible, weights, np.zeros(size, bool))

    unseen = np.arange(3000, size)
    found = ratings.fit(examples, np.arange(3000))(description, np.zeros_like(unseen), unseen)
    assert np.abs(found.score - score[unseen]).mean() < 0.15
    assert (found.relation == relation[unseen]).mean() > 0.9


def test_a_fold_is_trained_without_its_phrases_and_without_their_reversed_pairs(ratings):
    pairs = [(a, b) for a in "abcdefg" for b in "abcdefg" if a != b]
    tested = {a for a in "abcdefg" if fold_of([a], 3)[0] == 0}
    kept = {pairs[row] for row in ratings.rows_without_fold(pairs, 0, 3)}
    assert tested
    assert kept == {pair for pair in pairs if tested.isdisjoint(pair)}


def test_no_reserved_entry_of_the_sheet_gives_a_training_pair():
    sheet = english_sheet()
    some = sheet._replace(senses=dict(list(sheet.senses.items())[:200]))
    words = {pair.word for pair in sheet_pairs(some, reserved=False)}
    assert words == {word for word, _ in some.senses if not is_reserved(word)}
