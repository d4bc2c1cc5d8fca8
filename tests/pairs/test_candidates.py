import numpy as np
import pytest

from sensedb import Error
from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.pairs.candidates import collect
from sensedb_build.pairs.neighbours import add_neighbours
from sensedb_build.pairs.pivot import pivot
from sensedb_build.pairs.settings import CandidateSettings
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.sources import read_alignments
from sensedb_build.tables import Tally
from support_graphs import graph_of, listing

SPANISH = "bug|bicho|n", "insect|bicho|n", "bug|fallo|n", "error|fallo|n", "fault|fallo|n"
GERMAN = "bug|fehler|n", "error|fehler|n", "bug|nerven|v", "annoy|nerven|v"


@pytest.fixture
def translations(tmp_path):
    for name, rows in {"es": SPANISH, "de": GERMAN}.items():
        text = "\n".join(["english|foreign|pos", *rows]).replace("|", "\t")
        (tmp_path / f"{name}.tsv").write_text(text)
    return read_alignments([str(tmp_path / "es.tsv"), str(tmp_path / "de.tsv")], Tally())


def test_pivoting_averages_the_formula_over_languages(translations):
    pairs = pivot(translations)
    rows = zip(pairs.left, pairs.right, pairs.pos, pairs.probability, strict=True)
    found = {(pairs.terms[a], pairs.terms[b], PARTS_OF_SPEECH[pos]): p for a, b, pos, p in rows}
    assert found["bug", "error", "n"] == pytest.approx((1 / 2 * 1 / 3 + 1 / 2 * 1 / 2) / 2)
    assert found["insect", "bug", "n"] == pytest.approx(1 / 2)
    assert found["bug", "annoy", "v"] == pytest.approx(1 / 2 * 1 / 2 / 2)
    assert ("insect", "error", "n") not in found


def test_alignments_alone_are_pivoted(translations):
    entries = listing(collect(None, translations, CandidateSettings(), Tally()))
    assert entries["bug.n"] == ["error", "fault", "insect"]
    assert entries["bug.v"] == ["annoy"]


def test_pivoting_without_alignments_names_them():
    with pytest.raises(Error, match="alignments"):
        collect(None, None, CandidateSettings(), Tally())


def test_a_builds_own_translations_join_the_background(translations):
    terms, vectors = ["bug", "bugs", "zorblat"], np.zeros((3, 2), np.float32)
    plain = gather_evidence(terms, vectors, False)
    aligned = gather_evidence(terms, vectors, False, translations)
    assert plain.translations is None
    assert plain.background_id[0] == plain.background_id[1] != plain.background_id[2] == -1
    assert aligned.forward.nnz == plain.forward.nnz + 4


def test_cleaning_drops_typos_foreign_words_and_wrong_tags(tmp_path):
    lines = ["letter|" + other + "|n" for other in ("missive", "lettre", "leter", "write", "l2")]
    graph = graph_of(tmp_path, lines, CandidateSettings(clean=True))
    assert listing(graph) == {"letter.n": ["missive"], "missive.n": ["letter"]}


def test_neighbours_are_paraphrases_of_paraphrases(tmp_path):
    graph = graph_of(tmp_path, ["big|large|a", "large|huge|a", "cold|chilly|a"])
    evidence = gather_evidence(graph.terms, np.eye(5, dtype=np.float32), False)
    wider = add_neighbours(graph, evidence, CandidateSettings(neighbours=5))
    assert listing(wider) == listing(graph) | {
        "big.a": ["large", "huge"],
        "huge.a": ["large", "big"],
    }
    assert wider.source_names[wider.source[1]] == "neighbour"
