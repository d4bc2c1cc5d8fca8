import numpy as np
import pytest

from sensedb.labels import PARTS_OF_SPEECH, RELATIONS
from sensedb_build.pairs.forms import inflected_forms
from sensedb_build.pairs.frequency import entry_weights
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.tables import Tally
from support_graphs import graph_of, listing


@pytest.fixture
def folded(tmp_path):
    return lambda *lines, tally=None: graph_of(tmp_path, lines, tally=tally)


def test_inflections_fold_into_lemmas_both_ways_round(folded):
    tally = Tally()
    graph = folded("coaches|trainers", "coach|trainer", "coach|coaches", tally=tally)
    assert listing(graph) == {"coach.n": ["trainer"], "trainer.n": ["coach"]}
    assert tally.skipped == {"two forms of one word": 1}


def test_a_form_that_is_a_lemma_keeps_its_entry(folded):
    entries = listing(folded("glasses|spectacles", "days|periods"))
    assert entries["glasses.n"] == ["spectacles"]
    assert "glass.n" not in entries
    assert entries["days.n"] == entries["day.n"] == ["period"]
    assert entries["period.n"] == ["day"]


def test_an_irregular_form_that_is_a_lemma_is_read_by_its_paraphrase(folded):
    entries = listing(folded("saw|watched", "saw|cut|v", "found|establish|v", "found|discover|v"))
    assert entries["see.v"] == ["watch"]
    assert entries["saw.v"] == ["cut"]
    assert entries["found.v"] == ["establish"]
    assert entries["discover.v"] == ["find"]


def test_lemmatising_is_not_eager(folded):
    entries = listing(folded("boss|chief", "physics|science", "us|ourselves"))
    assert entries["chief.n"] == ["boss"]
    assert entries["science.n"] == ["physics"]
    assert entries["us.x"] == ["ourselves"]


@pytest.mark.parametrize(
    ("line", "word", "meaning"),
    [
        ("AIDS|acquired immunodeficiency syndrome", "aids", "acquired immunodeficiency syndrome"),
        ("aids|acquired immunodeficiency syndrome", "aids", "acquired immunodeficiency syndrome"),
        ("light-emitting diode|led", "led", "light-emitting diode"),
        ("GPS|satnav", "gps", "satnav"),
        ("AIDS|HIV", "aids", "hiv"),
    ],
)
def test_an_acronym_is_no_inflected_form(folded, line, word, meaning):
    assert listing(folded(line, "aids|assists|v")) == {
        f"{word}.n": [meaning],
        f"{meaning}.n": [word],
        "aid.v": ["assist"],
        "assist.v": ["aid"],
    }


def test_a_file_in_capitals_still_folds(folded):
    assert listing(folded("CARS|AUTOS")) == {"auto.n": ["car"], "car.n": ["auto"]}


def test_untagged_pairs_take_the_parts_of_speech_that_fit_both_words(folded):
    entries = listing(folded("bug|insect", "bug|annoy", "bug|zorblat", "frob|quux"))
    assert entries["bug.n"] == ["insect", "zorblat"]
    assert entries["bug.v"] == ["annoy"]
    assert entries["frob.x"] == ["quux"]


def test_words_with_no_part_of_speech_in_common_are_not_lost(folded):
    assert listing(folded("decide|decision")) == {
        "decide.v": ["decision"],
        "decision.n": ["decide"],
    }


def test_the_best_row_wins_and_a_mirrored_row_reverses_its_relation(folded):
    graph = folded("dogs|animals|n|4.5|forward", "dog|animal|n|2.0|related")
    assert listing(graph) == {"animal.n": ["dog"], "dog.n": ["animal"]}
    assert graph.score.tolist() == [4.5, 4.5]
    assert [RELATIONS[r] for r in graph.relation] == ["reverse", "forward"]


def test_a_given_direction_beats_a_mirrored_one(folded):
    graph = folded("car|auto|n|4.5", "auto|car|n|3.0")
    assert dict(zip(listing(graph), graph.score.tolist(), strict=True)) == {
        "auto.n": 3,
        "car.n": 4.5,
    }


def test_the_order_of_rows_changes_nothing(folded):
    lines = ["cars|autos|n|3|related", "car|auto|n|3|equivalence", "auto|motor|n|2|forward"]
    first, second = folded(*lines), folded(*reversed(lines))
    assert listing(first) == listing(second)
    assert np.array_equal(first.relation, second.relation)


def test_a_table_of_inflections_alone_gives_an_empty_graph(folded):
    assert listing(folded("dog|dogs")) == {}


def test_forms_cover_irregular_words_and_phrases(folded):
    graph = folded("take off|depart|v", "head of state|leader|n", "good|fine|a", "mouse|rodent|n")
    forms = {
        (f, graph.terms[t], PARTS_OF_SPEECH[p], tag) for f, t, p, tag in inflected_forms(graph)
    }
    assert forms >= {
        ("took off", "take off", "v", "VBD"),
        ("departed", "depart", "v", "VBN"),
        ("heads of state", "head of state", "n", "NNS"),
        ("better", "good", "a", "JJR"),
        ("mice", "mouse", "n", "NNS"),
    }


def test_translations_rank_parts_of_speech_that_the_corpus_lacks(tmp_path):
    graph = graph_of(tmp_path, ["cherry|fruit|n", "cherry|red|a", "cherry|scarlet|a"])
    evidence = gather_evidence(graph.terms, np.zeros((len(graph.terms), 2), np.float32), False)
    weights = dict(zip(listing(graph), entry_weights(graph, evidence), strict=True))
    assert weights["cherry.n"] > weights["cherry.a"]
