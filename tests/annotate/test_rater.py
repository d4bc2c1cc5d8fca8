import random

import numpy as np
import pytest

from sensedb.labels import INDEPENDENT, RELATIONS
from sensedb_build.annotate import Rater, rater
from sensedb_build.annotate.model import CONVERSE
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.run.workers import limit_cores
from sensedb_build.sources import read_alignments
from sensedb_build.tables import Tally

EXPECTED = {
    "exclusion": "hot/cold, increase/decrease, warm/cold, raise/reduce, increased/decreasing, "
    "hotter/colder, huge/tiny, harmful/harmless, clickable/unclickable, toxic/non-toxic, "
    "before/after, the top of/the bottom of, is good/is not good, can/can't, "
    "with sugar/without sugar",
    "equivalence": "big/large, car/automobile, buy/purchase, begin/start, happy/glad, "
    "doctor/physician, a boat/the boat, not possible/impossible",
    "forward": "dog/animal, oak/tree, a red car/a car",
    "reverse": "animal/dog, vehicle/truck",
    "independent": "banana/justice, window/sing",
}
CASES = [
    (*pair.split("/"), relation)
    for relation, pairs in EXPECTED.items()
    for pair in pairs.split(", ")
]
ODD_TEXTS = ["zzqx", "?", "-", "3.14", "naïve", "日本語", "'s", "a " * 60 + "b", "x" * 200, "nan"]
TEXTS = sorted({text for case in CASES for text in case[:2]} | set(ODD_TEXTS))


def random_vectors(dimensions, offset=0.0):
    def vectors(terms):
        table = np.random.default_rng(0).normal(offset, 1, (len(terms), dimensions))
        return (table / np.linalg.norm(table, axis=1, keepdims=True)).astype(np.float32)

    return vectors


@pytest.fixture(scope="module")
def every_pair():
    left, right = np.indices((len(TEXTS), len(TEXTS))).reshape(2, -1)
    shared = Rater(gather_evidence(TEXTS, random_vectors(20)(TEXTS), False))
    return shared, left, right, shared.rate(left, right)


@pytest.fixture(scope="module")
def relations(rate):
    found = rate([case[:2] for case in CASES]).relation
    return {case[:2]: RELATIONS[index] for case, index in zip(CASES, found, strict=True)}


@pytest.mark.parametrize(("phrase", "paraphrase", "relation"), CASES)
def test_plain_cases_get_their_relation(relations, phrase, paraphrase, relation):
    assert relations[phrase, paraphrase] == relation


def test_listed_antonyms_are_exclusions_and_synonyms_very_seldom_are(rate):
    lexicon = load_lexicon()
    words = lexicon.words
    antonyms = [(a, b) for a in words for b in lexicon.antonyms(a) if a != b]
    sample = random.Random(0).sample(words, 2000)
    synonyms = [(a, b) for a in sample for b in sorted(lexicon.synonyms(a))]
    excluded = rate(antonyms + synonyms).relation == RELATIONS.index("exclusion")
    assert excluded[: len(antonyms)].all()
    assert excluded[len(antonyms) :].mean() < 0.005


def test_synonyms_outscore_lookalikes_siblings_and_relatives(rate):
    triples = [
        ("bug", "insect", "bag"), ("bug", "glitch", "bug out"), ("coach", "trainer", "couch"),
        ("coach", "bus", "coachman"), ("doctor", "physician", "nurse"),
        ("house", "home", "house music"), ("happy", "glad", "happiness"),
    ]  # fmt: skip
    scores = rate([(word, other) for word, *others in triples for other in others]).score
    assert (scores[0::2] > scores[1::2]).all()


def test_siblings_are_not_equivalent_and_score_low(rate):
    siblings = "coffee/chocolate tea/coffee week/day sister/brother red/blue violin/guitar"
    ratings = rate([pair.split("/") for pair in siblings.split()])
    assert "equivalence" not in {RELATIONS[index] for index in ratings.relation}
    assert (ratings.score < 2.7).all()


def test_a_synonym_counts_only_in_its_part_of_speech(rate):
    noun, verb = rate([("coach", "bus")] * 2, pos="nv").score
    assert noun > verb


def test_results_are_in_range_for_any_text(every_pair):
    *_, ratings = every_pair
    assert ((ratings.score >= 1) & (ratings.score <= 5)).all()
    assert (ratings.probabilities >= 0).all()
    np.testing.assert_allclose(ratings.probabilities.sum(axis=1), 1, atol=1e-5)


def test_reversing_a_pair_reverses_its_relation_exactly(every_pair):
    _, left, right, ratings = every_pair
    reverse = right * len(TEXTS) + left
    assert np.array_equal(ratings.probabilities, ratings.probabilities[reverse][:, CONVERSE])
    assert np.array_equal(ratings.relation, CONVERSE[ratings.relation[reverse]])


@pytest.mark.parametrize(("block", "jobs"), [(97, 1), (600, 2)])
def test_order_blocks_and_threads_change_nothing(every_pair, monkeypatch, block, jobs):
    shared, left, right, ratings = every_pair
    monkeypatch.setattr(rater, "BLOCK", block)
    some = np.random.default_rng(block).permutation(len(left))[:1500]
    with limit_cores(jobs):
        again = shared.rate(left[some], right[some])
    assert np.array_equal(again.score, ratings.score[some])
    assert np.array_equal(again.probabilities, ratings.probabilities[some])


def test_no_pairs_give_no_ratings(every_pair):
    nothing = np.empty(0, np.int32)
    assert every_pair[0].rate(nothing, nothing).probabilities.shape == (0, len(RELATIONS))


def test_other_terms_change_nothing(rate):
    pairs = [("buyers", "sellers"), ("took off", "lower"), ("unhappier", "is happy")]
    crowded = rate(pairs + [(text, "sell") for text in TEXTS])
    assert np.array_equal(rate(pairs).probabilities, crowded.probabilities[: len(pairs)])


@pytest.mark.parametrize(("dimensions", "offset"), [(3, 0), (300, 0), (300, 3)])
def test_uninformative_embeddings_of_any_scale_do_little_harm(rate, dimensions, offset):
    pairs = [case[:2] for case in CASES]
    scores = rate(pairs, vectors=random_vectors(dimensions, offset)).score
    assert np.abs(scores - rate(pairs).score).mean() < 0.3


def test_embeddings_speak_for_unknown_words(rate):
    def vectors(terms):
        table = random_vectors(50)(terms)
        table[terms.index("qorv")] = table[terms.index("blinth")]
        return table

    near, far = rate([("blinth", "qorv"), ("blinth", "qurv")], vectors=vectors).score
    assert near > far + 0.2


def test_a_builds_own_translations_speak_for_unknown_words(rate, tmp_path):
    path = tmp_path / "en-xx.tsv"
    path.write_text(
        "english\tforeign\nblinth\tuno\nqorv\tuno\nblinth\tdos\nqorv\tdos\nqurv\ttres\n"
    )
    translations = read_alignments([str(path)], Tally())
    ratings = rate([("blinth", "qorv"), ("blinth", "qurv")], translations=translations)
    assert ratings.score[0] > ratings.score[1] + 0.3
    assert ratings.probabilities[0, INDEPENDENT] < ratings.probabilities[1, INDEPENDENT]
