"""`sensedb eval senses`, from files to its output."""

import json

import numpy as np
import pytest
from nltk.corpus import wordnet

from sensedb.errors import InputError
from sensedb_build.evaluate import sets as sets_module
from sensedb_build.evaluate.scorer import by_target
from sensedb_build.evaluate.senses import score_database
from sensedb_build.evaluate.wordnet_gold import load_wordnet, wordnet_gold
from sensedb_build.sources import read_word_lists
from support import run_cli

SENSES = {
    "bug.n": ["insect beetle cockroach", "glitch error fault", "microphone wiretap"],
    "coach.n": ["trainer instructor tutor", "bus carriage"],
}
GOLD = "".join(f"{target} :: {sense}\n" for target in SENSES for sense in SENSES[target])


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    senses = [sense.split() for target in SENSES for sense in SENSES[target]] + [["thing"]]
    rng = np.random.default_rng(0)
    vectors = {
        word: np.eye(8)[number] + 0.1 * rng.random(8)
        for number, sense in enumerate(senses)
        for word in sense
    }
    texts = {
        "gold": GOLD,
        "sets": "".join(f"{target} :: thing {' '.join(SENSES[target])}\n" for target in SENSES),
        "vectors.txt": "".join(f"{w} {' '.join(map(str, v))}\n" for w, v in vectors.items()),
        "words.tsv": "".join(f"{w}\twort{'x' * n}\n" for n, s in enumerate(senses) for w in s),
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)


@pytest.fixture
def nltk_wordnet():
    try:
        return load_wordnet()
    except InputError:
        pytest.skip("NLTK's WordNet is not installed")


def evaluate(*arguments):
    code, out, err = run_cli("eval", "senses", *arguments, "--json")
    assert code == 0, err
    return json.loads(out)


ON_SETS = ("gold", "--sets", "sets", "--embeddings", "vectors.txt")


def test_the_authors_output_gets_its_known_scores(shared_data):
    folder = shared_data / "senses"
    result = evaluate(folder / "crowd.gold", "--clusters", folder / "crowd.authors-output")
    assert [round(result[name], 3) for name in ("f", "v", "ari")] == [0.485, 0.435, 0.241]
    assert result["intervals"]["f"][0] < result["f"] < result["intervals"]["f"][1]


def test_dropped_words_show_in_the_coverage(tmp_path):
    (tmp_path / "few").write_text("bug.n :: insect beetle\nother.v :: a b\n")
    result = evaluate("gold", "--clusters", "few", "--per-word")
    assert (result["f"], result["targets"], result["gold_targets"]) == (1, 1, 2)
    assert result["coverage"] == round(2 / 13, 4)
    assert [(row["word"], row["words"]) for row in result["per_word"]] == [("bug", 2)]
    table = run_cli("eval", "senses", "gold", "--clusters", "few", "--per-word").out
    assert "1 of 2 targets, 15% of the gold words" in table
    assert "bug.n" in table


def test_the_way_a_file_was_saved_changes_nothing(tmp_path):
    (tmp_path / "saved").write_bytes(GOLD.upper().replace("\n", " \r\n\r\n").encode("utf-8-sig"))
    result = evaluate("saved", "--clusters", "gold")
    assert (result["f"], result["v"], result["ari"], result["coverage"]) == (1, 1, 1, 1)


def test_a_database_is_scored_on_the_members_that_it_lists(small_path, tmp_path):
    (tmp_path / "bug").write_text("bug.n :: insect beetle\nbug.n :: germ wiretap absent\n")
    result = evaluate("bug", "--db", small_path)
    assert (result["precision"], result["recall"], result["coverage"]) == (0.3333, 0.5, 0.8)
    assert score_database(small_path, tmp_path / "bug") == result


def test_a_method_is_scored_under_both_protocols_beside_the_baselines():
    result = evaluate(*ON_SETS, "--similarity", "distributional", "--baselines")
    assert (result["protocol"], result["f"], result["trained_targets"]) == ("paper", 1, 0)
    others = {(row["method"], row["protocol"]): row for row in result["others"]}
    assert others[result["method"], "all"]["targets"] == 2
    assert others["one cluster", None]["recall"] == 1
    assert others["one cluster a word", None]["homogeneity"] == 1
    assert {("random", None), ("SEMCLUST", "paper"), ("SEMCLUST", "all")} < set(others)


def test_words_seen_in_training_do_not_pass_for_held_out(monkeypatch):
    monkeypatch.setattr(sets_module, "trained_on", lambda: {"bug"})
    result = evaluate(*ON_SETS, "--protocol", "paper")
    assert result["trained_targets"] == 1
    assert [(row["method"], row["targets"]) for row in result["others"]] == [
        ("default, unseen targets", 1)
    ]
    assert "Not held out" in run_cli("eval", "senses", *ON_SETS).out


def test_the_grid_has_every_configuration_and_agrees_with_the_presets(tmp_path):
    aligned = (*ON_SETS, "--alignments", "words.tsv")
    grid = (*aligned, "--grid", "--preset", "spectral*")
    result = evaluate(*grid, "--figure", "grid.svg")
    assert len(result["grid"]) == 2 * 100
    assert evaluate(*grid, "--jobs", 1) == result
    assert "Configurations" in (tmp_path / "grid.svg").read_text()
    cells = {tuple(cell.values())[:5]: cell for cell in result["grid"]}
    assert cells["paper", "spectral", "translations", "distributional", False]["f"] == 1
    for preset, plan in {
        "spectral*": ("spectral", "ppdb", "distributional", True),
        "hgfc*": ("hgfc", "distributional", "ppdb", True),
    }.items():
        alone = evaluate(*aligned, "--preset", preset, "--protocol", "all")
        assert (alone["f"], alone["v"]) == (cells["all", *plan]["f"], cells["all", *plan]["v"])
    assert "hgfc ppdb-js + entailment" in run_cli("eval", "senses", *grid).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*ON_SETS, "--grid"), "--alignments"),
        ((*ON_SETS, "--clusters", "gold"), "only one of"),
        ((*ON_SETS, "--figure", "gold"), "ends in .png"),
        ((*ON_SETS, "--preset", "best"), "preset"),
        (("gold", "gold", "--clusters", "gold"), "for each gold set"),
        (("gold", "--clusters", "gold", "--preset", "hgfc*"), "give --sets"),
        (("wordnet", "--clusters", "gold", "--save-gold", "gold"), "exists"),
        (("vectors.txt", "--clusters", "gold"), "line 1"),
        (("gold", "--clusters", "absent"), "absent"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    code, out, err = run_cli("eval", "senses", *arguments)
    assert code
    assert not out
    assert message in err


def test_files_with_no_word_in_common_are_an_error(tmp_path):
    (tmp_path / "other").write_text("bug.v :: insect\n")
    assert "share no word" in run_cli("eval", "senses", "gold", "--clusters", "other").err


def test_a_huge_set_is_refused_before_its_pairs_are_rated(tmp_path):
    (tmp_path / "huge").write_text("bug.n :: insect " + " ".join(f"w{n}" for n in range(2000)))
    arguments = ("huge", "--clusters", "huge", "--baselines", "--embeddings", "vectors.txt")
    assert "at most 2,000" in run_cli("eval", "senses", *arguments).err


def test_a_missing_wordnet_says_how_to_get_it(monkeypatch):
    def missing():
        raise LookupError

    monkeypatch.setitem(vars(wordnet), "ensure_loaded", missing)
    assert "nltk.downloader" in run_cli("eval", "senses", "wordnet", "--clusters", "gold").err


def test_generated_gold_equals_the_released_one(nltk_wordnet, shared_data):
    released = by_target(read_word_lists(shared_data / "senses" / "wordnet-plus.gold"))
    generated = by_target(wordnet_gold(nltk_wordnet, released))
    for (word, pos), clusters in released.items():
        expected = [sorted(set(cluster) - {word}) for cluster in clusters if cluster != [word]]
        assert sorted(map(sorted, generated[word, pos])) == sorted(expected)


def test_a_database_needs_no_gold_file(nltk_wordnet, small_path):
    generated = evaluate("wordnet", "--db", small_path, "--save-gold", "saved")
    assert generated["targets"] > 0
    assert evaluate("saved", "--db", small_path) == generated | {"gold": "saved"}
