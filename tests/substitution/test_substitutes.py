import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sensedb

INSECTS = {"insect", "beetle", "cockroach"}
FAULTS = {"glitch", "error", "flaw", "defect"}


def texts(db, word, pos=None, **options):
    return [found.text for found in db.substitutes(word, pos, limit=None, **options)]


@pytest.mark.parametrize(
    ("word", "context", "wanted"),
    [
        ("bug", "The programmer found a bug in the code", FAULTS),
        ("bug", "a bug crawled up the wall", INSECTS),
        ("run", "She will run the company next year.", {"manage", "operate", "direct"}),
        ("take off", "The plane took off from the airport.", {"depart", "lift off", "leave"}),
    ],
)
def test_the_context_chooses_the_sense(db, word, context, wanted):
    best = db.substitutes(word, context=context)[0]
    (sense, chance), *others = db.disambiguate(word, context=context)
    assert best.lemma in wanted
    assert best.sense_id == sense.id
    assert chance + sum(other for _, other in others) == pytest.approx(1)
    assert all(chance >= other for _, other in others)


def test_without_a_context_every_sense_contributes(db):
    found = db.substitutes("bug", "n", limit=None)
    assert {one.sense_id for one in found} == {sense.id for sense in db.senses("bug", "n")}
    assert [one.score for one in found] == sorted((one.score for one in found), reverse=True)
    assert db.substitutes("bug", "n", limit=3) == found[:3]
    assert db.substitutes("bug", "n", limit=0) == []


@pytest.mark.parametrize(
    ("word", "context", "wanted"),
    [
        ("bugs", "We fixed two bugs.", "glitches"),
        ("bug", "We fixed two bugs.", "glitches"),
        ("bugs", None, "glitches"),
        ("bugs", "That noise really bugs me.", "annoys"),
        ("ran", "She ran the shop.", "managed"),
        ("run", "She is running the shop.", "managing"),
        ("took off", "The plane took off at noon.", "lifted off"),
        ("take_off", "He took his wet coat off.", "removed"),
        ("take off", "It has taken\n off.", "left"),
        ("ate", "He ate it.", "took"),
        ("eat", "He has eaten it.", "taken"),
        ("better", "We need a better plan.", "finer"),
        ("saw", "I saw her yesterday.", "noticed"),
        ("saw", "He cut the plank with a rusty saw.", "blade"),
        ("good", "This is the best wine.", "finest"),
        ("good", "This is the best wine.", "most excellent"),
        ("bugs", "Bugs are everywhere.", "Insects"),
        ("bugs", "TWO BUGS WERE FIXED", "GLITCHES"),
        ("take off", "The Rocket Took Off", "Lifted Off"),
        ("Bugs", None, "Insects"),
        ("café", "İt is a cafe\u0301.", "bistro"),
    ],
)
def test_substitutes_fit_the_slot(db, word, context, wanted):
    assert wanted in texts(db, word, context=context)


def test_a_participle_is_told_from_a_past_tense(db):
    assert "got" in texts(db, "buy", context="Yesterday she bought a car.")
    assert "managed" in texts(db, "run", context="The shop was run by her aunt.")
    assert "manage" in texts(db, "run", context="They want to run the shop.")


def test_never_the_word_itself_an_opposite_or_a_repeat(db):
    assert set(texts(db, "good")) == {"fine", "excellent", "top notch"}
    found = texts(db, "bug", "n", relations=["equivalence", "exclusion"])
    assert not {"feature", "computer bug"} & set(found)
    assert len({"wiretap", "wire-tap"} & set(found)) == 1
    assert texts(db, "odd") == []


def test_an_offset_chooses_the_occurrence(db):
    context = "Café  owners say that a bug really bugs them."
    assert "insect" in texts(db, "bug", context=context, offset=context.index("bug"))
    assert "annoys" in texts(db, "bug", context=context, offset=context.index("bugs"))
    assert "annoys" in texts(db, "bug", context=context, offset=context.index("bugs") + 3)


def test_an_offset_may_point_at_a_form_that_the_file_lacks(db):
    assert "insect" in texts(db, "bug", "n", context="Two buhgs here", offset=4)
    assert "insect" in texts(db, "bug", "n", context="One bug, two bugz", offset=13)


def test_relations_and_style(db):
    assert texts(db, "bug", "n", relations="forward") == ["insect"]
    assert set(texts(db, "bug", "n", relations=["forward", "reverse"])) == {"insect", "beetle"}
    simple, plain, hard = (texts(db, "buy", style=style) for style in ("simple", None, "complex"))
    assert set(simple) == set(plain) == set(hard)
    assert simple[0] == "get"
    assert hard.index("get") > simple.index("get")


def test_an_unknown_word_has_no_results(db):
    assert db.substitutes("zebra", context="A zebra.") == []
    assert db.substitutes("bug", "r") == []
    assert db.disambiguate("zebra", context="A zebra.") == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"context": "We debugged it."}, "no form of 'bug' is in the context"),
        ({"context": ""}, "no form of 'bug'"),
        ({"context": "A bug here", "offset": 7}, "at offset 7"),
        ({"context": "A bug", "offset": 5}, "offset must be"),
        ({"context": "A bug", "offset": -1}, "offset must be"),
        ({"context": "A bug", "offset": "two"}, "offset must be"),
        ({"offset": 2}, "needs a context"),
        ({"context": ["a", "bug"]}, "must be a string"),
        ({"context": "bug " * 30_000}, "100,000 characters"),
        ({"ranker": "bert"}, "unknown ranker"),
        ({"style": "posh"}, "unknown style"),
        ({"relations": "same"}, "unknown relation"),
        ({"limit": -1}, "limit"),
        ({"pos": "q"}, "part of speech"),
    ],
)
def test_bad_arguments_are_named(db, options, message):
    with pytest.raises(sensedb.UsageError, match=message):
        db.substitutes("bug", **options)


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(), max_size=30), st.text(st.characters(), max_size=30))
def test_any_text_may_surround_the_word(db, left, right):
    found = db.substitutes("bug", "n", context=f"{left} bugs {right}", offset=len(left) + 1)
    assert all(one.text.endswith("s") for one in found)
    assert found
    assert all(0 <= one.score <= 1 for one in found)


def test_a_batch_is_lazy_and_equals_single_calls(db):
    query = {"word": "bugs", "context": "We fixed two bugs."}
    results = db.substitutes_many((query | {"id": n} for n in count()), limit=2)
    assert list(islice(results, 3)) == [db.substitutes(**query, limit=2)] * 3
    with pytest.raises(sensedb.UsageError, match="query 2: expected a mapping"):
        list(db.substitutes_many([query, "bugs"]))


def test_threads_and_copies_agree(db, ranked_path):
    def ask(database):
        return database.substitutes("bugs", context="We fixed two bugs.")

    with sensedb.open(ranked_path) as fresh, ThreadPoolExecutor(16) as pool:
        assert list(pool.map(ask, [fresh] * 16)) == [ask(db)] * 16
        assert ask(pickle.loads(pickle.dumps(fresh))) == pickle.loads(pickle.dumps(ask(db)))
    with pytest.raises(sensedb.Error, match="closed"):
        ask(fresh)


def test_a_file_without_vectors_ranks_by_score(small_db):
    assert texts(small_db, "bugs", "n", context="Two bugs.")[0] == "insects"
    assert small_db.disambiguate("bug", "n", context="A bug.")[0][0].id == "bug.n.01"


def test_the_default_ranker_needs_only_numpy(ranked_path):
    program = (
        "import sys, sensedb; assert 'numpy' not in sys.modules;"
        "assert sensedb.open(sys.argv[1]).substitutes('bug', context='A bug.');"
        "assert not {'scipy', 'onnxruntime', 'sensedb_build', 'typer'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, ranked_path], check=True)
