import hashlib
from dataclasses import replace

import numpy as np
import pytest

from sensedb_build.induce import trained_on
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.similarity.in_context import Context
from sensedb_build.similarity.learned import same_sense
from sensedb_build.similarity.stack import Stack
from support_senses import TOPICS, annotated
from training.senses import feature_tables, fit, same_sense_labels
from training.senses_data import Example
from training.soule import read_soule

TERMS = ["bat", "club", "hop", "jump", "leap", "shore", "source", "spring", "stick", "well", "zzqx"]


@pytest.fixture(scope="module")
def no_vectors():
    return gather_evidence(TERMS, np.zeros((len(TERMS), 3), np.float32), False)


def probabilities(evidence, target, words):
    ids = np.array([TERMS.index(word) for word in (target, *words)])
    stack = Stack(ids[:1], np.zeros(1, np.int8), ids[None, 1:])
    return same_sense(evidence, stack, Context(evidence, stack), own_senses=False)[0]


def test_the_background_alone_separates_senses(no_vectors):
    matrix = probabilities(no_vectors, "spring", ["source", "well", "leap", "jump"])
    assert min(matrix[0, 1], matrix[2, 3]) > matrix[:2, 2:].max()


@pytest.mark.parametrize("width", [1, 3, 700])
def test_any_vectors_give_symmetric_probabilities_in_any_order(no_vectors, width):
    vectors = np.sign(np.random.default_rng(0).normal(size=(len(TERMS), width))) / width**0.5
    evidence = replace(no_vectors, vectors=vectors.astype(np.float32))
    words = ["club", "stick", "zzqx", "shore", "hop"]
    matrix = probabilities(evidence, "bat", words)
    assert (matrix == matrix.T).all()
    assert ((matrix > 0) & (matrix <= 1)).all()
    assert probabilities(evidence, "bat", words[::-1]) == pytest.approx(
        matrix[::-1, ::-1], abs=1e-4
    )


def test_no_reserved_lemma_was_trained_on():
    lemmas = trained_on()
    assert len(lemmas) > 1000
    assert all(hashlib.sha256(lemma.encode()).digest()[0] % 2 == 0 for lemma in lemmas)


def test_training_learns_planted_senses():
    _, evidence = annotated({"aqa": {word: 3 for topic in TOPICS for word in topic}})
    senses = np.repeat(np.eye(2, dtype=bool), 6, axis=0)
    examples = [Example("crowd", ("aqa", "n"), TOPICS[0][:6] + t[:6], senses) for t in TOPICS[1:]]
    tables = feature_tables(examples, evidence)
    network = fit(examples[1:], tables[1:])
    assert ((network(tables[0])[:, 0] > 0) == same_sense_labels(examples[0])).all()


def test_a_thesaurus_entry_is_read_by_numbered_sense(tmp_path):
    path = tmp_path / "thesaurus.txt"
    path.write_text(
        "~Keen~, _a._ ~1.~ Sharp, well-\nhoned (_a blade_).\n\n~2.~ [_Rare._] EAGER, all agog.\n"
        "\n~Keep at~, Persist.\n\n~2.~ Nag.\n\n~Kindly~, _ad._ Gently.\n"
    )
    assert read_soule(path) == [
        ("keen", "a", ("sharp", "well-honed")),
        ("keen", "a", ("eager", "all agog")),
        ("kindly", "r", ("gently",)),
    ]
