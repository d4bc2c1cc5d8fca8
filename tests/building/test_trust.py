import pytest

import sensedb
from sensedb_build.pipeline import build
from sensedb_build.settings import Settings


def paraphrases(tmp_path, text, word, **settings):
    (tmp_path / "mine.csv").write_text(text)
    output = tmp_path / "mine.db"
    build(Settings(inputs=[tmp_path / "mine.csv"], output=output, embeddings="mvlsa", **settings))
    with sensedb.open(output) as db:
        return {found.text: found for found in db.paraphrases(word)}


@pytest.mark.parametrize("settings", [{}, {"rescore": True, "min_score": 3}])
def test_a_persons_own_pair_is_an_equivalence_with_a_high_score(tmp_path, settings):
    found = paraphrases(tmp_path, "k8s,kubernetes\npod,workload\n", "kubernetes", **settings)["k8s"]
    assert (found.relation, found.score >= 4) == ("equivalence", True)


def test_the_model_rates_a_list_that_is_too_long_to_be_a_persons(tmp_path):
    text = "banana,justice\ncar,automobile\n"
    found = paraphrases(tmp_path, text, "banana", max_trusted_pairs=1)["justice"]
    assert (found.relation, found.score < 2.5) == ("independent", True)


def test_a_low_given_score_is_no_claim_of_equivalence(tmp_path):
    found = paraphrases(tmp_path, "banana,justice,0.1\nbanana,nana,0.9\n", "banana")
    assert (found["justice"].relation, found["nana"].relation) == ("independent", "equivalence")


@pytest.mark.parametrize(("best", "worst"), [(0.99, 0.05), (95, 5), (-0.1, -9)])
@pytest.mark.parametrize("rescore", [False, True])
def test_a_blank_score_is_predicted_on_the_scale_of_the_others(tmp_path, best, worst, rescore):
    text = f"bug,insect,{best}\nbug,glitch,\nbug,banana,{worst}\n"
    found = paraphrases(tmp_path, text, "bug", rescore=rescore)
    assert list(found) == ["insect", "glitch", "banana"]
    assert worst < found["glitch"].score < best
