import pytest

import sensedb
from sensedb import Paraphrase
from support import Given, write_database


def texts(db, *arguments, **options):
    return [paraphrase.text for paraphrase in db.paraphrases(*arguments, **options)]


def test_a_paraphrase_has_every_field(small_db):
    first = Paraphrase("bug", "n", "insect", 4.61237, "forward", 0.2, 0.3, "ppdb")
    assert small_db.paraphrases("bugs", limit=1) == [first]


def test_the_unclustered_tail_is_there_and_exclusions_are_not(small_db):
    assert texts(small_db, "bug", "n")[-2:] == ["flaw", "gnat"]


def test_relations(small_db):
    assert texts(small_db, "bug", relations="exclusion") == ["feature"]
    assert texts(small_db, "bug", relations={"reverse", "forward"}) == ["insect", "beetle"]
    assert texts(small_db, "odd", relations=["exclusion"]) == ["even"]


def test_min_score_keeps_an_equal_score(small_db):
    assert texts(small_db, "bug", "n", min_score=4.3) == ["insect", "beetle", "cockroach"]


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("simple", ["glad", "lucky"]),
        ("complex", ["cheerful", "content"]),
        ("formal", ["cheerful", "content"]),
        ("casual", ["glad", "lucky"]),
    ],
)
def test_a_style_keeps_half_and_sorts_before_the_limit(small_db, style, expected):
    assert texts(small_db, "happy", style=style) == expected
    assert texts(small_db, "happy", style=style, limit=1) == expected[:1]


def test_an_unknown_relation_is_none(tmp_path):
    entries = {"a.x": Given(["an"], relations={"an": None})}
    db = sensedb.open(write_database(tmp_path / "x.db", entries))
    assert db.paraphrases("a")[0].relation is db.sense("a.x.01").members[0].relation is None


@pytest.mark.parametrize(
    "options", [{"style": "fancy"}, {"relations": ["synonym"]}, {"limit": -1}, {"min_score": "4"}]
)
def test_bad_options_raise(small_db, options):
    with pytest.raises(sensedb.UsageError):
        small_db.paraphrases("nonesuch", **options)
