import copy
import inspect
import pickle
import unicodedata

import pytest

import sensedb
from sensedb import Entry, Member
from support import Given, write_database


def ids(senses):
    return [sense.id for sense in senses]


def texts(sense):
    return [member.text for member in sense.members]


def test_a_sense_has_every_field(small_db):
    sense = small_db.senses("bug", "n")[2]
    assert sense._asdict() == {
        "id": "bug.n.03",
        "word": "bug",
        "pos": "n",
        "label": "microbe, germ, virus",
        "weight": 0.2,
        "method": "hgfc",
        "level": 0,
        "k": 4,
        "parent": "bug.n.hgfc1.02",
        "members": (
            Member("microbe", 1.0, 3.7, "equivalence"),
            Member("germ", 1.0, 3.6, "equivalence"),
            Member("virus", 0.6, 3.5, "equivalence"),
        ),
        "definition": None,
        "example": None,
        "usage": (),
        "origin": "induced",
        "synsets": ("01384491-n",),
    }
    assert repr(sense) == "<Sense bug.n.03: microbe, germ, virus>"


def test_a_given_score_keeps_five_decimals(small_db):
    assert small_db.senses("bug", "n")[0].members[0] == Member("insect", 1.0, 4.61237, "forward")


@pytest.mark.parametrize("pos", ["n", "N", "NN", "NNS", "NOUN", "noun", " n "])
def test_parts_of_speech_in_any_tagset(small_db, pos):
    assert ids(small_db.senses("coach", pos)) == ["coach.n.01", "coach.n.02"]


@pytest.mark.parametrize("pos", ["z", "", "nounish", 1])
def test_an_unknown_part_of_speech_raises_even_for_an_unknown_word(small_db, pos):
    for query in small_db.senses, small_db.paraphrases, small_db.tree:
        with pytest.raises(sensedb.UsageError, match="part of speech"):
            query("nonesuch", pos)
    with pytest.raises(sensedb.UsageError, match="part of speech"):
        small_db.entries(pos)


@pytest.mark.parametrize(
    ("spelling", "word"),
    [
        ("  BUG\n", "bug"),
        ("take_off", "take off"),
        ("Took  Off", "take off"),
        (unicodedata.normalize("NFD", "CAFÉ"), "café"),
        ("us", "us"),
        ("100%", "100%"),
    ],
)
def test_spellings_that_resolve(small_db, spelling, word):
    assert {sense.word for sense in small_db.senses(spelling)} == {word}


@pytest.mark.parametrize(
    "word", ["nonesuch", "", "b%", "b_g", "bug'", '"bug"', "bug\0", "bug\udcff", "errors", "odd"]
)
def test_a_word_without_senses_gives_an_empty_list(small_db, word):
    assert small_db.senses(word) == small_db.senses(word, k=2) == small_db.paraphrases(word) == []
    assert small_db.tree(word, "a") is None


@pytest.mark.parametrize("word", [None, 3, b"bug", ["bug"]])
def test_a_word_must_be_a_string(small_db, word):
    with pytest.raises(sensedb.UsageError, match="must be a string"):
        small_db.senses(word)


def test_exact_matches_come_before_lemmas(small_db):
    assert [sense.word for sense in small_db.senses("saw", "v")] == ["saw", "see", "see", "see"]
    assert ids(small_db.senses("saw", exact=True)) == ["saw.n.01", "saw.v.01"]
    assert small_db.senses("bugs", exact=True) == []


def test_a_form_with_two_tags_gives_its_entry_once(small_db):
    assert ids(small_db.senses("bugged")) == ["bug.v.01", "bug.v.02"]


def test_the_richer_part_of_speech_comes_first(tmp_path):
    path = write_database(tmp_path / "x.db", {"go.n": ["try"], "go.v": ["leave move travel"]})
    assert ids(sensedb.open(path).senses("go")) == ["go.v.01", "go.n.01"]


@pytest.mark.parametrize(
    ("options", "first", "k"),
    [
        ({"k": 4}, "bug.n.01", 4),
        ({"k": 99}, "bug.n.01", 4),
        ({"k": 2}, "bug.n.hgfc2.01", 2),
        ({"level": 0}, "bug.n.01", 4),
        ({"level": 1}, "bug.n.hgfc1.01", 3),
        ({"level": 99}, "bug.n.hgfc3.01", 1),
        ({"method": "spectral"}, "bug.n.spectral4.01", 4),
        ({"method": "spectral", "k": 1}, "bug.n.spectral3.01", 3),
    ],
)
def test_choosing_a_clustering(small_db, options, first, k):
    senses = small_db.senses("bug", "n", **options)
    assert (senses[0].id, senses[0].k, len(senses)) == (first, k, k)


def test_a_spectral_default_has_no_level_or_parent(small_db):
    sense = small_db.senses("see")[0]
    assert (sense.id, sense.method, sense.level, sense.parent) == (
        "see.v.01",
        "spectral",
        None,
        None,
    )
    assert small_db.senses("see", method="hgfc")[0].id == "see.v.hgfc0.01"


@pytest.mark.parametrize(
    "options",
    [
        {"method": "kmeans"},
        {"k": 0},
        {"k": 2.5},
        {"k": "2"},
        {"level": -1},
        {"k": 2, "level": 1},
        {"method": "spectral", "level": 0},
        {"min_membership": 50},
        {"min_score": "3"},
        {"min_score": float("nan")},
    ],
)
def test_bad_options_raise(small_db, options):
    with pytest.raises(sensedb.UsageError):
        small_db.senses("bug", **options)


def test_thresholds_drop_members_and_then_senses(small_db):
    sure = small_db.senses("bug", "n", min_membership=0.6)
    assert [texts(sense) for sense in sure[2:]] == [
        ["microbe", "germ", "virus"],
        ["microphone", "wiretap"],
    ]
    assert ids(small_db.senses("bug", "n", min_score=4)) == ["bug.n.01", "bug.n.02"]


def test_changing_a_result_leaves_the_cache_alone(small_db):
    small_db.senses("bug").clear()
    assert len(small_db.senses("bug")) == 6


def test_members_are_ordered_by_membership_and_score(small_db):
    assert texts(small_db.sense("bug.n.04")) == ["microphone", "wiretap", "virus"]
    assert texts(small_db.sense("bug.n.hgfc1.02"))[2:] == ["virus", "microphone", "wiretap"]


def test_a_label_passes_over_members_that_tell_little(tmp_path):
    leaves = ["bank_account organisation organization firm:0.5 lender trust", "shore firm:0.5"]
    db = sensedb.open(write_database(tmp_path / "x.db", {"bank.n": Given(leaves)}))
    assert db.senses("bank")[0].label == "organisation, lender, trust"


def test_senses_with_the_same_members_get_different_labels(tmp_path):
    entry = Given(["one:0.55 two:0.45", "one:0.45 two:0.55"], scores={"one": 4, "two": 2})
    db = sensedb.open(write_database(tmp_path / "x.db", {"a.x": entry}))
    assert [sense.label for sense in db.senses("a")] == ["one, two", "two, one"]


def test_fetching_by_id(small_db):
    assert small_db.sense("take_off.v.02").label == "remove"
    assert small_db.sense("Take Off.v.2").id == "take_off.v.02"
    assert small_db.sense("bug.n.spectral3.02").method == "spectral"
    assert small_db.sense("bug.n.hgfc0.01") == small_db.sense("bug.n.01")


@pytest.mark.parametrize(
    "id", ["bug", "bug.n.00", "bug.n.05", "bugs.n.01", "bug.z.01", "bug.n.hgfc9.01", "", None]
)
def test_an_unknown_id_raises(small_db, id):
    with pytest.raises(sensedb.NotFoundError, match="no sense has the id"):
        small_db.sense(id)


def test_words_with_dots_and_digits_have_ids_that_resolve(tmp_path):
    entries = {"u.s..n": ["america"], "a.n.01.n": ["one"], "a.n": ["two"]}
    db = sensedb.open(write_database(tmp_path / "x.db", entries))
    senses = [sense for entry in db.entries() for sense in db.senses(*entry)]
    assert [db.sense(sense.id) for sense in senses] == senses
    assert len(senses) == 3


def test_the_tree_runs_from_the_root_to_the_finest_level(small_db):
    root = small_db.tree("coaches", "n")
    assert (root.sense.id, root.sense.weight, root.sense.parent) == ("coach.n.hgfc2.01", 1, None)
    assert [child.sense for child in root.children] == small_db.senses("coach", "n")
    people, vehicles = root.children
    assert (len(people.children), people.branches) == (1, ())
    assert [texts(branch.sense) for branch in vehicles.branches] == [["bus"], ["carriage"]]


def test_entries(small_db):
    assert list(small_db.entries("adjective")) == [Entry("happy", "a")]
    entries = list(small_db.entries())
    assert len(entries) == small_db.info().counts["entries"] == 15
    assert all(small_db.senses(*entry, exact=True) for entry in entries)


def test_entries_continue_past_one_batch(tmp_path):
    words = [f"w{number:04}" for number in range(1005)]
    db = sensedb.open(write_database(tmp_path / "x.db", {f"{w}.n": ["thing"] for w in words}))
    assert [entry.word for entry in db.entries()] == words


def test_info(small_db, small_path):
    info = small_db.info()
    assert (info.path, info.size) == (str(small_path), small_path.stat().st_size)
    assert (info.format_version, info.licence) == (2, "CC BY-SA 4.0")
    assert info.sources == (("pairs.tsv", "ab" * 32, "CC BY 3.0", "Made for the tests"),)
    assert info.recipe["preset"] == "default"
    assert info.predicted["scores"] == info.counts["paraphrases"] - 1
    with pytest.raises(TypeError):
        info.counts["entries"] = 0


def test_results_are_values(small_db):
    sense = small_db.sense("bug.n.01")
    others = small_db.tree("bug", "n"), small_db.paraphrases("bug")[0], next(small_db.entries())
    for value in sense, sense.members[0], small_db.info(), *others:
        for twin in pickle.loads(pickle.dumps(value)), copy.deepcopy(value):
            assert (type(twin), twin, hash(twin)) == (type(value), value, hash(value))
        with pytest.raises(AttributeError):
            setattr(value, value._fields[0], None)
        with pytest.raises(AttributeError):
            value.extra = None


def test_a_notebook_shows_tables_in_which_words_stay_text(small_db):
    for value in small_db.sense("100%.x.01"), small_db.tree("100%", "x"):
        html = value._repr_html_()
        assert html.startswith("<table")
        assert "&lt;b&gt;all&lt;/b&gt;" in html
        assert "<b>" not in html
    assert small_db.tree("bug", "n")._repr_html_().count("<tr>") == 1 + 7


def test_module_functions_follow_the_environment(small_path, small_db, tmp_path, monkeypatch):
    monkeypatch.setenv("SENSEDB_PATH", str(small_path))
    assert sensedb.senses("bug", pos="n") == small_db.senses("bug", "n")
    other = write_database(tmp_path / "x.db", {"bug.n": ["defect"]})
    monkeypatch.setenv("SENSEDB_PATH", str(other))
    assert sensedb.sense("bug.n.01").label == "defect"
    assert sensedb.open().path == str(other)


def test_module_functions_look_like_functions():
    assert next(iter(inspect.signature(sensedb.senses).parameters)) == "word"
    assert pickle.loads(pickle.dumps(sensedb.senses)) is sensedb.senses
