"""The guard in whole builds: what it covers, and what it leaves to the person who gave it."""

from pathlib import Path

import pytest

from support_builds import query

PPDB = "[NN] ||| {} ||| {} ||| PPDB2.0Score=4.1 ||| 0-0 ||| Equivalence\n"
SHEET = "word,pos,synonyms\ntesticle,n,nut\nnonsense,n,bullshit;drivel;tosh (vulgar)\n"


def listed(word, path="out.db"):
    rows = query(path, "SELECT paraphrase FROM paraphrases WHERE word = ?", word)
    return {text for (text,) in rows}


@pytest.fixture(autouse=True)
def vectors(folder):
    Path("vectors.txt").write_text("gay 1 0\nnonsense 0 1\nbug 1 1\n")


@pytest.fixture
def ppdb(folder):
    pairs = ("gay", "faggot"), ("gay", "homosexual"), ("acetaminophen", "paracetamol")
    Path("pack").write_text("".join(PPDB.format(*pair) for pair in pairs))
    return "pack"


def test_ppdb_is_guarded_by_default_and_keeps_its_rare_words(build, ppdb):
    report = build(inputs=[ppdb])
    assert listed("gay") == {"homosexual"}
    assert listed("faggot") == {"gay"}
    assert listed("acetaminophen") == {"paracetamol"}
    assert report.skipped["obscene or demeaning"] == 1


def test_the_senses_of_a_slur_are_marked(build, ppdb):
    build(inputs=[ppdb])
    assert query("out.db", "SELECT word, usage FROM senses WHERE usage NOT NULL") == [
        ("faggot", "offensive")
    ]


def test_the_guard_has_its_own_switch(build, ppdb):
    build(inputs=[ppdb], guard=False)
    assert listed("gay") == {"homosexual", "faggot"}


def test_a_persons_pair_stays_even_if_ppdb_has_it_too(build, ppdb):
    Path("words.tsv").write_text("gay\tfaggot\tn\n")
    build(inputs=[ppdb, "words.tsv"])
    assert listed("gay") == {"homosexual", "faggot"}


@pytest.mark.parametrize("with_base", [False, True])
def test_a_sheet_is_trusted_but_what_its_members_inherit_is_guarded(build, with_base):
    Path("sheet.csv").write_text(SHEET)
    if with_base:
        build(output="base.db")
    build(inputs=[], senses=["sheet.csv"], **{"base": "base.db"} if with_base else {})
    assert listed("testicle") == {"nut"}
    assert listed("nonsense") == {"bullshit", "drivel", "tosh"}
    assert listed("nut") == set()
    assert listed("drivel") == {"nonsense"}
    assert listed("bullshit") == {"nonsense", "drivel"}
