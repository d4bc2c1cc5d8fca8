"""The paper's similarities against dense formulas."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array
from scipy.spatial.distance import cdist

from sensedb.errors import UsageError
from sensedb_build.similarity.paper import (
    SIMILARITIES,
    check_source,
    entailment_weights,
    similarity,
    stem_ids,
)
from sensedb_build.similarity.sparse import sparse_gram
from sensedb_build.tables import Graph

TERMS = ["beetle", "error", "fault", "glitch", "insect", "lonely"]
BEETLE, ERROR, FAULT, GLITCH, INSECT, LONELY = range(6)
NOUN, VERB = 0, 1
# By entry: (paraphrase, score, p(independent)).
ENTRIES = {
    (BEETLE, NOUN): [(INSECT, 3.0, 0.1)],
    (ERROR, NOUN): [(FAULT, 7.0, 0.2), (GLITCH, 2.0, 0.5)],
    (FAULT, NOUN): [(ERROR, 4.0, 0.4), (GLITCH, 1.0, 0.9)],
    (FAULT, VERB): [(BEETLE, 4.0, 0.0)],
    (INSECT, NOUN): [(BEETLE, 3.5, 0.3)],
}


@pytest.fixture
def graph():
    term, score, independent = np.array([row for rows in ENTRIES.values() for row in rows]).T
    entry_term, entry_pos = np.array(list(ENTRIES), np.int32).T
    unused = dict.fromkeys(Graph.__dataclass_fields__)
    return replace(
        Graph(**unused),
        terms=TERMS,
        entry_term=entry_term,
        entry_pos=entry_pos,
        starts=np.cumsum([0, *map(len, ENTRIES.values())]),
        term=term.astype(np.int32),
        score=score.astype(np.float32),
        independent=independent.astype(np.float32),
    )


@pytest.fixture
def evidence():
    vectors = np.array([[1, 0], [0, 1], [0.6, 0.8], [-0.6, 0.8], [1, 0], [0, 0]], np.float32)
    translations = [[1, 0, 0], [0, 0.5, 0.5], [0, 1, 0], [0, 0, 1], [1, 0, 0], [0, 0, 0]]
    return SimpleNamespace(vectors=vectors, translations=csr_array(translations, dtype=np.float32))


@pytest.fixture
def matrix(graph, evidence):
    def compute(name, entailment=False, pos=NOUN):
        members = np.arange(6, dtype=np.int32)[None]
        weights = entailment_weights(graph, members, np.array([pos])) if entailment else 1
        return (similarity(name, graph, evidence, members, np.array([pos])) * weights)[0]

    return compute


@pytest.mark.parametrize("name", SIMILARITIES)
@pytest.mark.parametrize("entailment", [False, True])
@pytest.mark.parametrize("pos", [NOUN, VERB, 2])
def test_matrices_are_symmetric_and_scaled(matrix, name, entailment, pos):
    values = matrix(name, entailment, pos)
    assert values.dtype == np.float32
    assert values == pytest.approx(values.T)
    assert ((values >= 0) & (values <= 1)).all()
    assert not values[LONELY].any()


def test_scores_take_the_higher_direction_under_the_part_of_speech(matrix):
    scores = matrix("ppdb")
    assert scores[BEETLE] == pytest.approx([0, 0, 0, 0, 0.7, 0])
    assert scores[GLITCH, ERROR] == pytest.approx(0.4)
    assert scores[ERROR, FAULT] == 1
    assert matrix("ppdb", pos=VERB)[BEETLE, FAULT] == pytest.approx(0.8)


@pytest.mark.parametrize(("name", "metric"), [("ppdb-cosine", "cosine"), ("ppdb-js", "js")])
def test_second_order_similarities_compare_lists_of_paraphrases(matrix, name, metric):
    error, fault = [0, 7, 2], [4, 0, 1]
    distance = cdist([error], [fault], metric).item()
    expected = 1 - (distance if metric == "cosine" else distance**2 / np.log(2))
    assert matrix(name)[ERROR, FAULT] == pytest.approx(expected, abs=1e-6)
    assert matrix(name)[ERROR, BEETLE] == 0


def test_a_word_scores_itself_as_its_best_paraphrase_of_the_same_stem(graph, evidence):
    # The fourth term becomes a paraphrase of `error` and `fault` that shares the former's stem.
    graph = replace(graph, terms=[term.replace("glitch", "errors") for term in TERMS])
    members, pos = np.array([[ERROR, FAULT]], np.int32), np.array([NOUN])
    assert similarity("ppdb", graph, evidence, members, pos)[0].diagonal() == pytest.approx(
        [0.4, 0]
    )
    cosine = similarity("ppdb-cosine", graph, evidence, members, pos)[0, 0, 1]
    assert cosine == pytest.approx(1 - cdist([[2, 7, 2]], [[4, 0, 1]], "cosine").item())


def test_translations_and_vectors_are_cosines(matrix):
    assert matrix("translations")[ERROR] == pytest.approx([0, 1, 0.5**0.5, 0.5**0.5, 0, 0])
    assert matrix("distributional")[BEETLE] == pytest.approx([1, 0, 0.6, 0, 1, 0])


def test_entailment_scales_pairs_and_drops_the_rest(matrix):
    weighted = matrix("distributional", entailment=True)
    assert weighted[FAULT] == pytest.approx([0, 0.8 * 0.8, 1, 0.28 * 0.1, 0, 0], abs=1e-6)


def test_a_missing_source_is_named(graph, evidence):
    for name in SIMILARITIES:
        check_source(name, graph, evidence)
    bare = SimpleNamespace(vectors=np.zeros((6, 2)), translations=None)
    for name, source in [("translations", "--alignments"), ("distributional", "--embeddings")]:
        with pytest.raises(UsageError, match=source):
            check_source(name, graph, bare)
    with pytest.raises(UsageError, match="paraphrase pairs"):
        check_source("ppdb", replace(graph, term=graph.term[:0]), evidence)


def test_sparse_gram_matches_the_dense_product():
    rng = np.random.default_rng(0)
    matrix = random_array((40, 3000), density=0.1, format="csr", dtype=np.float32, rng=rng)
    members = rng.integers(-1, 40, size=(30, 7))
    rows = np.vstack([matrix.toarray(), np.zeros(3000)])[members]
    assert sparse_gram(matrix, members) == pytest.approx(rows @ rows.transpose(0, 2, 1), rel=1e-4)


def test_stems_join_inflections_of_words_and_phrases():
    terms = ["posts", "posting", "postal", "rents out", "rented out"]
    assert stem_ids(terms, np.arange(5)[None]).tolist() == [[0, 0, 1, 2, 2]]
