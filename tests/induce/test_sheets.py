"""Sense sheets, from their rows to what a lookup gives."""

import pytest

import sensedb
from sensedb_build.pipeline import build
from sensedb_build.recipe import load_settings
from sensedb_build.sources import read_sheets
from support_builds import query, write_pairs, write_vectors

SHEET = """\
word,pos,share,definition,synonyms,near,broader,opposites,example,topics,usage,remove
bug,n,60,a fault in a program,glitch;error,"defect, flaw, fault, problem, gremlin (informal)",,feature,Fix the bug.,code;crash,,wiretap
bug,n,30,a small crawling animal,insect,pest;problem,animal,,A bug bit me.,leg;wing,informal,
bug,n,10%,a mild illness,,,illness,,I caught a bug.,flu;sick,informal;uk,
k8s,,,,kubernetes,,,,,,,
blog,v,,to write posts,,post,,,,,,
road,n,,,,,,,,,,*
"""  # noqa: E501


def built(folder, sheet=SHEET, **settings):
    (folder / "sheet.csv").write_text(sheet)
    settings = {"inputs": write_pairs(folder / "pairs.tsv")} | settings
    paths = {"senses": folder / "sheet.csv", "embeddings": write_vectors(folder / "vectors.txt")}
    build(load_settings(output=folder / "out.db", **paths, **settings))
    return sensedb.open(folder / "out.db")


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return built(tmp_path_factory.mktemp("sheet"))


def test_given_senses_are_the_default(db):
    first, second, third = db.senses("bugs", "n")
    assert (first.definition, first.example) == ("a fault in a program", "Fix the bug.")
    assert [sense.weight for sense in (first, second, third)] == [0.6, 0.3, 0.1]
    assert (first.origin, first.usage, third.usage) == ("given", (), ("informal", "uk"))
    assert [(m.text, m.relation) for m in first.members[:3]] == [
        ("glitch", "equivalence"),
        ("error", "equivalence"),
        ("defect", "related"),
    ]
    assert [m.usage for m in first.members if m.text == "gremlin"] == [("informal",)]
    assert [(m.text, m.relation) for m in third.members] == [("illness", "forward")]
    sql = "SELECT definition, usage, origin FROM senses WHERE sense = 'bug.n.03'"
    assert query(db.path, sql) == [("a mild illness", "informal uk", "given")]
    assert query(db.path, "PRAGMA foreign_key_check") == []


def test_a_word_in_two_senses_shares_its_membership(db):
    shares = [m.membership for s in db.senses("bug") for m in s.members if m.text == "problem"]
    assert len(shares) == 2
    assert sum(shares) == pytest.approx(1)


def test_they_are_one_level_of_the_tree_and_the_rest_is_computed(db):
    given = db.senses("bug", "n")
    assert (given[0].method, given[0].level) == ("hgfc", 1)
    assert db.senses("bug", "n", level=1) == given
    finer = db.senses("bug", "n", level=0)
    assert len(finer) > len(given)
    assert sum(s.weight for s in finer if s.parent == "bug.n.01") == pytest.approx(0.6)
    root = db.tree("bug", "n").sense
    assert {m.text for m in root.members} == {m.text for s in given for m in s.members}
    assert db.senses("bug", "n", method="spectral")[0].origin == "induced"


def test_other_candidates_stand_below_the_given(db):
    found = db.paraphrases("bug", "n")
    given = {m.text for sense in db.senses("bug", "n") for m in sense.members}
    assert {p.text for p in found[: len(given)]} == given
    assert "beetle" in [p.text for p in found[len(given) :]]
    assert [p.score for p in found] == sorted((p.score for p in found), reverse=True)
    assert "feature" in [p.text for p in db.paraphrases("bug", relations="exclusion")]


def test_removals_go_both_ways(db):
    assert "wiretap" not in [
        p.text for p in db.paraphrases("bug", relations=sensedb.labels.RELATIONS)
    ]
    assert "bug" not in [p.text for p in db.paraphrases("wiretap")]
    assert db.senses("road") == []
    assert {p.text for p in db.paraphrases("street")} <= {"avenue", "highway"}


def test_a_synonym_inherits_the_sense_and_its_definition(db):
    (back,) = db.paraphrases("kubernetes", "n")
    assert (back.text, back.relation) == ("k8s", "equivalence")
    glitch = db.senses("glitch")[0]
    assert (glitch.definition, glitch.example, glitch.origin) == (
        "a fault in a program",
        None,
        "induced",
    )
    assert all(db.senses(m.text, "n") for sense in db.senses("bug") for m in sense.members)


def test_a_new_word_is_inflected(db):
    assert [sense.id for sense in db.senses("blogging")] == ["blog.v.01"]


def test_a_sheet_is_enough_and_no_setting_filters_it(tmp_path):
    db = built(tmp_path, "word,near\nbug,zzqx\n", inputs=[], clean=True, min_score=4.9)
    assert [m.text for m in db.sense("bug.n.01").members] == ["zzqx"]


def test_more_senses_than_words(tmp_path):
    db = built(tmp_path, "word,broader\n" + "bug,thing\n" * 5)
    senses = db.senses("bug")
    assert [sense.label for sense in senses] == ["thing"] * 5
    assert db.tree("bug", "n").sense.members[0].membership == 1


def test_the_file_is_small(db):
    assert db.info().size < 100_000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,synonym list\na,b\n", "line 1: unknown column 'synonym list'"),
        ("synonyms\nb\n", "the column `word`"),
        ("word,definition\nbat,an animal\n", "line 2: bat needs a word under synonyms"),
        ("word,near\na,b (slang)\n", "unknown usage 'slang'"),
        ("word,near\na,b,c\n", "more cells than the header"),
        ("word,near,share\na,b,most\n", "expected a number"),
        ("word,near,pos\na,b,q\n", "unknown part of speech"),
        ("word,near\n" + "a,b\n" * 101, "100 senses"),
    ],
    ids=range(8),
)
def test_a_bad_sheet_names_the_cause(tmp_path, text, message):
    (tmp_path / "sheet.csv").write_text(text)
    with pytest.raises(sensedb.InputError, match=message):
        read_sheets([tmp_path / "sheet.csv"])
