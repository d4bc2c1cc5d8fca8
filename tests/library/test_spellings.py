"""A word is found under another spelling, but only if nothing has its own."""

import json

import pytest

import sensedb
from support import run_cli, write_database

WORDS = (
    "naive.a,ma'am.n,ice cream.n,well-known.a,mother-in-law.n,four-wheel drive.n,cooperate.v,"
    "resume.v,résumé.n,resign.v,re-sign.v,setup.n,set-up.a,do in.v,мои.x"
)
RESPELLED = [
    ("naïve", "naive"),
    ("NAI\N{COMBINING DIAERESIS}VE", "naive"),
    ("ma’am", "ma'am"),
    ("ice-cream", "ice cream"),
    ("ice\N{NON-BREAKING HYPHEN}creams", "ice cream"),
    ("well known", "well-known"),
    ("wellknown", "well-known"),
    ("motherinlaw", "mother-in-law"),
    ("mother inlaw", "mother-in-law"),
    ("four wheel drive", "four-wheel drive"),
    ("four-wheel-drive", "four-wheel drive"),
    ("co-operate", "cooperate"),
    ("re sign", "re-sign"),
]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("spellings") / "words.db"
    entries = {name: ["sorbet"] for name in [*WORDS.split(","), "sorbet.n"]}
    forms = [("ice creams", "ice cream.n", "NNS"), ("sorbets", "sorbet.n", "NNS")]
    with sensedb.open(write_database(path, entries, forms=forms)) as db:
        yield db


@pytest.mark.parametrize(("typed", "stored"), RESPELLED)
def test_every_query_finds_the_stored_spelling(db, typed, stored):
    (sense,) = db.senses(typed)
    assert sense.word == stored
    assert db.senses(typed, level=0) == [sense]
    assert db.tree(typed, sense.pos) == db.tree(stored, sense.pos)
    assert db.paraphrases(typed) == db.paraphrases(stored)
    assert db.synonyms(typed) == ["sorbet"]
    assert db.disambiguate(typed, context=f"Is {typed} here?")[0][0] == sense
    assert json.loads(run_cli("lookup", typed, "--json", "--db", db.path).out)["word"] == stored


def test_a_respelling_in_a_sentence_keeps_its_inflection(db):
    (found,) = db.substitutes("ice cream", context="We ate two ice-creams.")
    assert found.text == "sorbets"


@pytest.mark.parametrize("word", ["resume", "résumé", "resign", "re-sign", "setup", "set-up"])
def test_an_exact_match_wins(db, word):
    assert [sense.word for sense in db.senses(word)] == [word]


@pytest.mark.parametrize(
    ("word", "pos"), [("setup", "a"), ("doin", None), ("мой", None), ("-", None), ("", None)]
)
def test_another_word_is_not_a_respelling(db, word, pos):
    assert db.senses(word, pos) == []


@pytest.mark.parametrize("word", ["well-kn own", "mot her-in-law", "fourwheeldrive"])
def test_a_hyphenated_word_is_not_found_with_other_breaks(db, word):
    assert db.senses(word) == []
