import gzip
import json
from collections import Counter

import pytest

from sensedb import Substitute
from sensedb_build.evaluate.substitutes import gap, score_rankings
from sensedb_build.evaluate.substitutes_data import Item, read_items
from sensedb_build.evaluate.substitutes_swords import Judged, score_swords
from support import run_cli

SENTENCES = (
    "bug.n\t1\t3\twe fixed two bugs , at last\n"
    "run.n.v\t2\t2\tshe ran the shop\n"  # The index is a token out.
    "zebra.N\t3\t1\ta zebra\n"
    "bug.n\t4\t0\tbug\n"
)
GOLD = (
    "bug.n 1 :: glitch 2;error 1;pn 1;\n"
    "run.n.v 2 :: manage 3;look-after 1;\n"
    "zebra.N 3 ::  horse 2;\n"
    "bug.n 4 :: insect 1;\n"
)


def evaluate(db, folder, sentences=SENTENCES, gold=GOLD, encoding="utf-8"):
    (folder / "set.tsv").write_bytes(sentences.encode(encoding))
    (folder / "set.gold").write_bytes(gold.encode(encoding))
    return run_cli("eval", "substitutes", folder / "set.tsv", "--db", db.path, "--json")


def test_scores_by_hand():
    golds = [{"clever": 3, "well lit": 1}, {"shiny": 1, "clear": 1}, {"vivid": 2}]
    items = [Item("bright", "a", "", 0, Counter(gold)) for gold in golds]
    rankings = [["well-lit", "well lit", "x", "clever"], [*"abcdefghij", "shiny"], []]
    scores = score_rankings(items, rankings)
    assert scores._asdict() == pytest.approx(
        {
            "items": 3, "best": 25 / 3, "best_mode": 0, "oot": 100 / 3, "oot_mode": 50,
            "p_at_1": 100 / 3, "gap": (60 + 50) / 3, "recall": 50,
        },
        abs=0.01,
    )  # fmt: skip


def test_gap():
    gold = Counter(a=3, b=1)
    assert gap(gold, "ab") == 1
    assert gap(gold, "xab") == pytest.approx((3 / 2 + 4 / 3) / (3 + 2))


def test_the_command(db, tmp_path):
    scores = json.loads(evaluate(db, tmp_path).out)
    assert scores["items"] == 3  # One item has a single answer.
    assert scores["recall"] == pytest.approx((100 + 75 + 0) / 3, abs=0.01)
    assert scores["oot"] == scores["recall"]


@pytest.mark.parametrize(
    "sentences",
    [
        "Trial set\nword\tid\tindex\tsentence\n" + SENTENCES,
        SENTENCES.replace("\t", " \t ").replace("bug.n", "Bug.N"),
        "".join('{};{};{};"{}"\n'.format(*row.split("\t")) for row in SENTENCES.splitlines()),
        "".join('{},{},{},"{}"\n'.format(*row.split("\t")) for row in SENTENCES.splitlines()),
    ],
    ids=["header", "spaces", "semicolons", "commas"],
)
def test_files_as_users_save_them(db, tmp_path, sentences):
    saved = (text.replace("\n", "\r\n\r\n") for text in (sentences, GOLD.upper()))
    assert evaluate(db, tmp_path, *saved, "utf-8-sig") == evaluate(db, tmp_path)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sentences": GOLD}, "set.tsv, line 1: expected word"),
        ({"gold": SENTENCES}, "set.gold, line 1: expected"),
        ({"gold": GOLD.replace("error 1", "error one")}, "set.gold, line 1: expected"),
        ({"gold": GOLD + GOLD}, "line 5: bug.n 1 is listed twice"),
        ({"gold": GOLD + "cat.n 9 :: pet 2;"}, "no sentence for cat.n 9"),
        ({"gold": ""}, "empty"),
        ({"sentences": SENTENCES + SENTENCES}, "line 5: bug.n 1 is listed twice"),
        ({"sentences": SENTENCES.replace("\t3\twe", "\t30\twe")}, "line 1: the token index is 30"),
        ({"sentences": SENTENCES.replace("zebra.N", "zebra.Q")}, "line 3: unknown part of speech"),
        ({"encoding": "utf-16"}, "UTF-16"),
    ],
)
def test_bad_files_are_named(db, tmp_path, changes, message):
    code, out, err = evaluate(db, tmp_path, **changes)
    assert (code, out) == (1, "")
    assert message in err


@pytest.mark.parametrize(("name", "count"), [("semeval-trial", 295), ("coinco-test", 10_014)])
def test_the_published_sets_are_read(shared_data, name, count):
    folder = shared_data / "lexsub"
    assert len(read_items(folder / f"{name}.tsv", folder / f"{name}.gold")) == count


def test_swords_by_hand():
    votes = Counter(good=10, fine=10, bad=10, nice=10)
    judged = Judged(Item("great", "a", "", 0, Counter(good=9, fine=6, bad=5, nice=8)), votes)
    guesses = [Substitute(text, text, 0, "", 0.5) for text in ("good", "unjudged", "bad")]
    scores = score_swords([judged], [guesses])
    assert scores == pytest.approx((1, 200 / 5, 200 / 6, 100, 100, 50, 50), abs=0.01)


def test_the_command_reads_swords(db, tmp_path):
    data = {
        "contexts": {"c": {"context": "We fixed two bugs."}},
        "targets": {"t": {"context_id": "c", "target": "bugs", "offset": 13, "pos": "NOUN"}},
        "substitutes": {w: {"target_id": "t", "substitute": w} for w in ("glitches", "insect")},
        "substitute_labels": {"glitches": ["TRUE", "UNSURE"], "insect": ["FALSE"]},
    }
    path = tmp_path / "swords.json.gz"
    path.write_bytes(gzip.compress(json.dumps(data).encode()))
    scores = json.loads(run_cli("eval", "substitutes", path, "--db", db.path, "--json").out)
    assert scores["items"] == 1
    assert scores["f_lenient"] > scores["f_strict"] > 0
    path.write_bytes(gzip.compress(b"[]"))
    assert "expected SWORDS's JSON" in run_cli("eval", "substitutes", path, "--db", db.path).err


def test_the_command_reads_twsi(db, tmp_path):
    (tmp_path / "twsi-inventory.tsv").write_text("bug\t1\tinsect:5\nbug\t2\tglitch:4, error:1\n")
    path = tmp_path / "twsi-contexts.tsv"
    path.write_text(
        "bug\t1\t2\ta bug crawled up the wall\nbug\t2\t23\tThe programmer found a bug in the code\n"
    )
    scores = json.loads(run_cli("eval", "substitutes", path, "--db", db.path, "--json").out)
    assert scores == {"items": 2, "right": 1, "first_sense": 0.5, "possible": 1}
    path.write_text("bug\t3\t2\ta bug\n")
    assert "line 1: expected" in run_cli("eval", "substitutes", path, "--db", db.path).err
