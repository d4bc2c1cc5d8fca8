"""The kinds of wrong substitute that the bundled edition must not give, with an example of each."""

import sqlite3

import pytest

import sensedb
from sensedb.labels import OFFENSIVE_USAGES
from support import Given, write_database


def offered(word, context=None, pos=None):
    return [one.text for one in sensedb.substitutes(word, pos, context=context, limit=None)]


@pytest.mark.parametrize(
    ("word", "context", "wrong"),
    [
        ("milk", "She poured milk in her tea", "semen cum sperm spunk jizz"),
        ("eggs", "I boiled two eggs", "testicles balls nuts bollocks testes gonads"),
        ("boy", None, "catamite"),
        ("learning disability", None, "retardation retard"),
        ("weeks", "The kitten is 2 weeks old", "days months years hours"),
        ("coffee", "I drink coffee", "tea cocoa milk"),
        ("never", "I never lie", "forever always ever"),
        ("sister", "My sister is here", "brother"),
        ("cows", "He owns three cows", "oxens cattles"),
        ("facts", "Consider these facts", "informations datas evidences"),
        ("cows", "The cows graze", "bull cow animal"),
        ("faster", "He ran faster", "quickly rapidly swiftly"),
    ],
)
def test_what_is_never_offered(word, context, wrong):
    found = offered(word, context)
    assert found
    assert not set(wrong.split()) & set(found)


@pytest.mark.parametrize(
    ("word", "context", "wanted"),
    [
        ("bug", "The spies planted a bug in the embassy.", {"listening device", "wiretap", "tap"}),
        ("bug", "I caught a stomach bug on holiday.", {"virus", "infection", "germ"}),
        ("mole", "A mole was leaking secrets to Moscow.", {"spy", "informant", "infiltrator"}),
        ("club", "The caveman hit him with a wooden club.", {"stick", "cudgel", "bat"}),
    ],
)
def test_a_rare_sense_is_not_led_by_the_words_of_a_common_one(word, context, wanted):
    sense, _ = sensedb.disambiguate(word, context=context)[0]
    found = sensedb.substitutes(word, context=context, limit=2)
    assert {one.sense_id for one in found} == {sense.id}
    assert {one.text for one in found} <= wanted


@pytest.mark.parametrize(
    ("word", "context", "pos"),
    [
        ("Black", "She is a Black writer", None),
        ("black", "She is a black writer", None),
        ("white", "Many white families moved", "a"),
        ("it", "I like it", None),
        ("us", "Come with us", None),
        ("Bill", "I spoke to Bill", None),
        ("Bill", "I spoke to Bill", "NNP"),
        ("Bill", "Bill said so", "NNP"),
        ("turns", "It turns out that he was right", None),
    ],
)
def test_words_that_have_no_substitute(word, context, pos):
    assert offered(word, context, pos) == []


@pytest.mark.parametrize(
    ("word", "context", "wanted"),
    [
        ("black", "She wore a black dress", "dark"),
        ("bill", "I paid the bill", "invoice"),
        ("win", "I won't go unless she wins", "triumphs"),
        ("faster", "He ran faster", "more quickly"),
        ("facts", "Consider these facts", "details"),
        ("TV", "We watched TV", "television"),
        ("television", "We watched television", "TV"),
        ("turn out", "It turned out to be true", "proved"),
    ],
)
def test_what_is_offered_instead(word, context, wanted):
    assert wanted in offered(word, context)


def test_no_word_is_found_inside_a_contraction():
    with pytest.raises(sensedb.UsageError, match="no form of 'win'"):
        offered("win", "I won't go")


@pytest.mark.parametrize(
    ("context", "member"),
    [
        ("The spies planted a bug", "listening device"),
        ("The compiler has a bug", "glitch"),
        ("A bug crawled up the wall", "insect"),
        ("I caught a nasty stomach bug", "virus"),
    ],
)
def test_the_sense_comes_from_its_description(context, member):
    sense, _ = sensedb.disambiguate("bug", context=context)[0]
    assert member in [one.text for one in sense.members]
    assert member in offered("bug", context)


def test_confidence_compares_across_words():
    sure = sensedb.substitutes("purchased", context="She purchased a car.")[0]
    doubtful = sensedb.substitutes("sister", context="My sister is here.")
    assert sure.confidence > 0.7 > 0.4 > max(one.confidence for one in doubtful)
    assert len(doubtful) < 10


def test_no_member_marked_offensive_is_offered():
    rows = sensedb.open().connection.query(
        """SELECT word, pos, text FROM default_members JOIN kinds ON kinds.id = kind
        JOIN entries ON entries.id = entry
        WHERE usage LIKE '%vulgar%' OR usage LIKE '%offensive%'"""
    )
    assert rows
    for word, pos, text in rows[:: len(rows) // 100 + 1]:
        assert text not in [one.lemma for one in sensedb.substitutes(word, pos, limit=None)]


@pytest.mark.parametrize("usage", sorted(OFFENSIVE_USAGES))
def test_a_marked_sense_offers_none_of_its_members(tmp_path, usage):
    entries = {"bug.n": Given(["insect beetle", "glitch error"])}
    path = write_database(tmp_path / "marked.db", entries)
    with sensedb.open(path) as db:
        assert "glitch" in [one.text for one in db.substitutes("bug")]
    connection = sqlite3.connect(path)
    with connection:
        connection.execute("UPDATE default_senses SET usage = ? WHERE number = 1", (usage,))
    connection.close()
    with sensedb.open(path) as db:
        assert {one.text for one in db.substitutes("bug")} == {"insect", "beetle"}
