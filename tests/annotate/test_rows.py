from dataclasses import fields, replace

import numpy as np
import pytest

from sensedb.labels import EQUIVALENCE, EXCLUSION, INDEPENDENT, RELATED
from sensedb_build.annotate import annotate
from sensedb_build.resources.evidence import gather_evidence
from support_graphs import graph_of, listing

HEADER = "phrase|paraphrase|pos|score|relation"


def annotated(graph):
    vectors = np.zeros((len(graph.terms), 1), np.float32)
    return annotate(graph, gather_evidence(graph.terms, vectors, False))


def row_of(graph, word, paraphrase):
    words = graph.entry_term[graph.row_entry]
    [row] = np.flatnonzero(
        (words == graph.terms.index(word)) & (graph.term == graph.terms.index(paraphrase))
    )
    return row


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    lines = [
        HEADER, "cold|hot|a|6.5|", "cold|chilly|a||", "cold|purple|a|4.9|equivalence",
        "cold|icy|a||independent", "cold|wooden|a||",
    ]  # fmt: skip
    return annotated(graph_of(tmp_path_factory.mktemp("mixed"), lines))


def test_what_the_input_has_is_kept_and_the_rest_is_marked_as_predicted(mixed):
    rows = [row_of(mixed, "cold", word) for word in ("hot", "chilly", "purple", "icy")]
    assert mixed.predicted_score[rows].tolist() == [False, True, False, True]
    assert mixed.predicted_relation[rows].tolist() == [True, True, False, False]
    assert mixed.score[rows[0::2]].tolist() == pytest.approx([6.5, 4.9])
    assert mixed.relation[rows].tolist() == [EXCLUSION, EQUIVALENCE, EQUIVALENCE, INDEPENDENT]


def test_every_row_gets_a_probability_of_independence_that_fits_its_label(mixed):
    assert ((mixed.independent >= 0) & (mixed.independent <= 1)).all()
    assert mixed.independent[row_of(mixed, "cold", "icy")] == 1
    assert mixed.independent[row_of(mixed, "cold", "purple")] == 0


def test_rows_run_best_first_with_exclusions_last(mixed):
    first, *_, weakest, last = listing(mixed)["cold.a"]
    assert (first, weakest, last) == ("purple", "wooden", "hot")


def test_annotating_twice_changes_nothing(mixed):
    again = annotated(mixed)
    for field in fields(mixed):
        assert np.array_equal(
            np.array(getattr(again, field.name)).astype(str),
            np.array(getattr(mixed, field.name)).astype(str),
        )


def test_ties_go_by_spelling_and_scores_may_be_negative(tmp_path):
    words = ["zany", "odd", "daft", "weird", "batty"]
    graph = graph_of(tmp_path, [HEADER, *(f"crazy|{word}|a||" for word in words)])
    given = dict(zip(words, [2, -1.5, 2, -0.5, 2], strict=True))
    graph = replace(
        graph,
        score=np.array([given.get(graph.terms[term], 1) for term in graph.term], np.float32),
        relation=np.full_like(graph.relation, RELATED),
    )
    assert listing(annotated(graph))["crazy.a"] == ["batty", "daft", "zany", "weird", "odd"]


@pytest.mark.parametrize(("field", "good", "poor"), [("cost", 5, 120), ("probability", 0.5, 0)])
def test_the_inputs_own_evidence_moves_a_predicted_score(tmp_path, field, good, poor):
    graph = graph_of(tmp_path, ["cold|chilly|a"])
    better, plain, worse = (
        annotated(replace(graph, **{field: np.full_like(graph.score, value)})).score[0]
        for value in (good, np.nan, poor)
    )
    assert better > plain > worse
