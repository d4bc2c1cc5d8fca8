"""Whole builds that succeed."""

import hashlib
import json
import random
from pathlib import Path

import pytest

import sensedb
from sensedb_build.annotate import annotate
from support import run_cli
from support_builds import PAIRS, TOPICS, WORDS, content, names_in, query, write_pairs

COMMAND = "build", "pairs.tsv", "-o", "out.db", "--embeddings", "vectors.txt"


def random_rows(seed):
    """Pair-list rows with repeats, ties, gaps and exclusions, and one word paired with all."""
    rng = random.Random(seed)
    pairs = [rng.sample(WORDS, 2) for _ in range(80)] + [("bug", w) for w in WORDS if w != "bug"]
    scores, relations = ["", "2", "3.5", "4"], ["", "", "equivalence", "forward", "exclusion"]
    return [(a, b, "n", rng.choice(scores), rng.choice(relations)) for a, b in pairs]


def write_rows(name, rows):
    header = "phrase", "paraphrase", "pos", "score", "relation"
    Path(name).write_text("".join("\t".join(row) + "\n" for row in [header, *rows]))


def test_the_command_builds_reports_and_shows_progress(folder):
    with (folder / "pairs.tsv").open("a") as file:
        file.write("bug\tbugs\tn\n")
    code, out, err = run_cli(*COMMAND)
    assert code == 0
    report = [line.split() for line in out.splitlines()]
    assert ["Read", str(len(PAIRS) + 1), "pairs.tsv"] in report
    assert "1  two forms of one word" in out
    assert ["Stored", str(len(WORDS)), "entries"] in report
    assert "Clustering" in err
    assert names_in(folder) == {"pairs.tsv", "vectors.txt", "out.db"}
    with sensedb.open("out.db") as db:
        senses = [{member.text for member in sense.members} for sense in db.senses("bugs", "n")]
    assert any({"insect", "beetle"} <= sense and "error" not in sense for sense in senses)


def test_json_and_quiet(folder):
    code, out, err = run_cli(*COMMAND, "--json", "--quiet", "--set", "max_encoded=7")
    assert (code, err) == (0, "")
    assert json.loads(out)["stored"]["paraphrases"] == 2 * len(PAIRS)
    with sensedb.open("out.db") as db:
        assert db.info().recipe["max_encoded"] == 7


def test_the_file_is_the_same_for_any_number_of_jobs(build, folder):
    build(jobs=1, output="one.db")
    build(jobs=3, output="three.db")
    assert (folder / "one.db").read_bytes() == (folder / "three.db").read_bytes()


def test_the_length_of_a_run_changes_nothing(build, monkeypatch):
    build(output="short.db")
    monkeypatch.setattr("sensedb_build.pipeline.RUN_ROWS", 10_000)
    build(output="long.db")
    assert content("short.db") == content("long.db")


@pytest.mark.parametrize("seed", range(2))
def test_input_order_changes_nothing(build, seed):
    rows = random_rows(seed)
    parts = {"a.tsv": rows[:50], "b.tsv": rows[50:]}
    for output, names in ("first.db", ["a.tsv", "b.tsv"]), ("second.db", ["b.tsv", "a.tsv"]):
        for name, part in parts.items():
            write_rows(name, random.Random(output).sample(part, len(part)))
        build(inputs=names, output=output)
    assert content("first.db") == content("second.db")


@pytest.mark.parametrize(("seed", "preset"), list(enumerate(["default", "spectral*", "hgfc*"])))
def test_no_paraphrase_is_lost_and_memberships_sum_to_one(build, seed, preset):
    rows = random_rows(seed)
    write_rows("pairs.tsv", rows)
    build(max_clustered=8, preset=preset)
    stored = query("out.db", "SELECT word, paraphrase, relation, sense FROM paraphrases")
    given = {pair for a, b, *_ in rows for pair in ((a, b), (b, a))}
    assert sorted(row[:2] for row in stored) == sorted(given)
    assert all((sense is None) == (relation == "exclusion") for *_, relation, sense in stored)
    sums = query(
        "out.db",
        "SELECT sum(membership) FROM cluster_members GROUP BY word, method, level, k, member",
    )
    assert [total for (total,) in sums] == pytest.approx([1] * len(sums))
    members = query("out.db", "SELECT DISTINCT member FROM sense_members WHERE word = 'bug'")
    assert len(members) == 8


def test_scores_and_labels_of_real_ppdb_lines_come_back_through_sql(build, shared_data):
    source = shared_data / "ppdb" / "ppdb-2.0-lexical-a.txt"
    build(inputs=[source], embeddings="mvlsa")
    labels = {"Equivalence": "equivalence", "ForwardEntailment": "forward"}
    labels |= {"ReverseEntailment": "reverse", "OtherRelated": "related"}
    given = set()
    for line in source.read_text().splitlines():
        *_, features, _, label = line.split(" ||| ")
        score = float(features.split()[0].removeprefix("PPDB2.0Score="))
        given.add((round(score, 5), labels.get(label, label.lower())))
    stored = query("out.db", "SELECT round(score, 5), relation FROM paraphrases")
    assert {score for score, _ in stored} <= {score for score, _ in given}
    assert len(given & set(stored)) > len(given) / 2  # The rest fold into a better row.


def test_alignments_alone_are_pivoted_and_take_given_labels(build, folder):
    rows = [f"{word}\tmot{i}\n" for i, topic in enumerate(TOPICS) for word in topic.split()]
    (folder / "fr.tsv").write_text("english\tforeign\n" + "".join(rows))
    (folder / "labels.tsv").write_text("road\thighway\texclusion\n")
    report = build(inputs=[], alignments=["fr.tsv"], entailments=["labels.tsv"])
    assert report.read == {"fr.tsv": len(rows), "labels.tsv": 1}
    with sensedb.open("out.db") as db:
        assert {pair.text for pair in db.paraphrases("road", "n")} == {"street", "avenue"}


def test_labels_that_match_no_pair_are_refused(build, folder):
    (folder / "labels.tsv").write_text("north\tsouth\tantonym\n")
    with pytest.raises(sensedb.InputError, match=r"labels\.tsv: labels none of the build's pairs"):
        build(entailments=["labels.tsv"])


def test_the_report_says_how_each_file_was_understood(build):
    assert "pairs, with pos; split at tabs" in str(build())


def test_min_score_drops_and_counts(build):
    write_rows("pairs.tsv", [("bug", "insect", "n", "4", ""), ("bug", "flaw", "n", "2", "")])
    assert build(min_score=3).skipped == {"scored below min_score": 2}
    assert query("out.db", "SELECT paraphrase FROM paraphrases WHERE word = 'bug'") == [("insect",)]
    with pytest.raises(sensedb.InputError, match=r"no paraphrase is left.*min_score: 4"):
        build(min_score=5)


def test_bad_lines_stop_a_build_or_are_counted(folder):
    write_rows("pairs.tsv", [("bug", "insect", "n", "4", ""), ("bug", "flaw", "n", "high", "")])
    code, _, err = run_cli(*COMMAND)
    assert code == 1
    assert "pairs.tsv, line 3" in err
    code, out, _ = run_cli(*COMMAND, "--skip-bad-lines")
    assert code == 0
    assert "1  bad line" in out


def test_a_recipe_stores_its_sources_and_scores_but_no_folder(folder):
    (folder / "data").mkdir()
    pairs = write_pairs(folder / "data" / "nouns.tsv")
    gold = [f"bug.n :: {topic.removeprefix('bug ')}\n" for topic in TOPICS[:3]]
    (folder / "data" / "bug.gold").write_text("".join(gold))
    (folder / "data" / "other.gold").write_text("cat.n :: feline kitten\n")
    (folder / "data" / "recipe.toml").write_text(
        f"""
        output = "senses.db"
        inputs = ["nouns.tsv"]
        embeddings = '{folder / "vectors.txt"}'
        gold = ["*.gold"]
        licence = "CC0-1.0"
        jobs = 2

        [[sources]]
        name = "*.tsv"
        licence = "CC BY 4.0"
        credit = "A test"

        [[sources]]
        name = "A lexicon"
        licence = "MIT"
        """
    )
    code, out, _ = run_cli("build", "--recipe", str(folder / "data" / "recipe.toml"))
    assert code == 0
    assert "other.gold: no word in common" in out
    output = folder / "data" / "senses.db"
    assert folder.name.encode() not in output.read_bytes()
    with sensedb.open(output) as db:
        info = db.info()
    checksum = hashlib.sha256(pairs.read_bytes()).hexdigest()
    assert [source.name for source in info.sources[:3]] == ["nouns.tsv", "vectors.txt", "A lexicon"]
    assert info.sources[0] == ("nouns.tsv", checksum, "CC BY 4.0", "A test")
    assert (info.licence, info.recipe["inputs"]) == ("CC0-1.0", ("nouns.tsv",))
    _, rescored, _ = run_cli("eval", "senses", "data/bug.gold", "--db", str(output), "--json")
    assert info.evaluation["bug.gold"]["f"] == json.loads(rescored)["f"] > 0.5
    assert "bug.gold" in run_cli("info", "--db", str(output))[1]


def test_a_rater_that_is_set_up_before_the_vectors_gives_the_same_scores(build, monkeypatch):
    build(output="early.db")
    monkeypatch.setattr(
        "sensedb_build.pipeline.annotate", lambda graph, evidence, _: annotate(graph, evidence)
    )
    build(output="late.db")
    assert content("early.db") == content("late.db")


def test_phrases_keep_senses_apart_in_a_very_large_build(build, monkeypatch):
    monkeypatch.setattr("sensedb_build.resources.evidence.MANY_TERMS", 0)
    money = ["the invoice", "an invoice", "of invoices", "the receipt", "their receipts"]
    law = ["the statute", "of statutes", "this legislation", "the legislation", "of laws"]
    Path("bill.tsv").write_text("".join(f"bill\t{text}\tn\t4\n" for text in money + law))
    build(inputs=[Path("bill.tsv")], output="bill.db", embeddings="mvlsa")
    with sensedb.open("bill.db") as db:
        senses = [{member.text for member in sense.members} for sense in db.senses("bill", "n")]
    assert sorted(senses, key=lambda sense: money[0] in sense) == [set(law), set(money)]
