import json
from collections import Counter

import pytest

from sensedb_build.evaluate.substitutes import gap, score_rankings
from sensedb_build.evaluate.substitutes_data import Item, read_items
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
