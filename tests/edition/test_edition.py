"""Floors under the bundled edition's quality, a little below the figures in docs/quality.md."""

import hashlib
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from wordfreq import top_n_list

import sensedb
from sensedb_build.evaluate.scorer import average, score_targets
from sensedb_build.evaluate.senses import evaluate_database, read_gold
from sensedb_build.resources.lexicon import FUNCTION_WORDS, load_lexicon

SHEET = Path(__file__).parents[2] / "build" / "recipes" / "senses"


def select(sql):
    with closing(sqlite3.connect(sensedb.default_path())) as connection:
        return connection.execute(sql).fetchall()


def test_size():
    assert Path(sensedb.default_path()).stat().st_size <= 90_000_000


def test_it_was_built_from_the_sheet_as_it_stands():
    files = {
        (path.name, hashlib.sha256(path.read_bytes()).hexdigest()) for path in SHEET.glob("*.csv")
    }
    assert set(select("SELECT name, checksum FROM sources WHERE name LIKE '%.csv'")) == files


def test_common_words_have_defined_senses():
    lexicon = load_lexicon()
    words = [
        word
        for word in top_n_list("en", 5000)
        if len(word) > 2 and lexicon.lemmas(word)
        if word not in FUNCTION_WORDS and word not in lexicon.names
    ]
    defined = [any(sense.definition for sense in sensedb.senses(word)) for word in words]
    assert sum(defined) / len(defined) > 0.97


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("bank", "money"),
        ("apple", "fruit"),
        ("coffee", "drink"),
        ("app", "program"),
        ("selfie", "photo"),
        ("podcast", "audio"),
    ],
)
def test_the_usual_sense_leads(word, said):
    assert said in sensedb.senses(word, "n")[0].definition


@pytest.mark.parametrize(
    ("word", "pos", "wrong"),
    [
        ("coffee", "n", "chocolate"),
        ("train", "n", "teach"),
        ("repair", "v", "bushel"),
        ("vomit", "v", "cat"),
    ],
)
def test_no_sibling_or_fossil_is_a_member(word, pos, wrong):
    members = {member.text for sense in sensedb.senses(word, pos) for member in sense.members}
    assert members
    assert wrong not in members


def test_members_have_entries():
    """The few that lack one are listed only by a word that the guard would not offer back."""
    sql = """
        SELECT DISTINCT member, pos FROM sense_members
        EXCEPT SELECT form, pos FROM forms"""
    assert len(select(sql)) < 200


def test_induced_senses_agree_with_wordnet():
    """Needs no research data: the gold is each synset's words, with its hypernyms'."""
    lexicon = load_lexicon()
    targets = select("SELECT DISTINCT word, pos FROM senses WHERE origin = 'induced'")
    gold, stored = {}, {}
    for target in random.Random(0).sample(sorted(targets), 20_000):
        found = [[m.text for m in s.members] for s in sensedb.senses(*target, exact=True)]
        listed = set().union(*found)
        clusters = [
            listed & {t for s in (synset, *lexicon.hypernyms[synset]) for t in lexicon.members(s)}
            for synset in lexicon.synsets(*target)
        ]
        if sum(len(cluster) > 1 for cluster in clusters) > 1:
            gold[target], stored[target] = [sorted(c) for c in clusters if c], found
    assert len(gold) > 300
    assert average(score_targets(gold, stored).values()).ari > 0.27


def test_twsi(shared_data):
    gold = read_gold(shared_data / "senses" / "twsi-inventory.tsv")
    with sensedb.open(sensedb.default_path()) as db:
        scores = evaluate_database(gold, db).inventory
    assert scores.found > 0.74
    assert scores.matched > 0.58
    assert scores.first > 0.53
