import json
import random

import pytest

from sensedb_build.induce import sets
from support import run_cli
from support_senses import TOPICS


def cluster(text, *options):
    outcome = run_cli("cluster", "-", *options, stdin=text)
    assert outcome.code == 0, outcome.err
    return outcome.out.splitlines()


def groups(lines):
    return {frozenset(line.split(" :: ")[1].split()) for line in lines}


def test_the_default_separates_senses_and_leaves_one_sense_whole():
    lines = cluster(
        "spring.n :: fountain well leap jump bound springtime coil\nsofa.n :: couch settee divan\n"
    )
    sense_of = {word: group for group in groups(lines) for word in group}
    assert sense_of["leap"] >= {"jump", "bound"}
    assert len({sense_of[word] for word in ("fountain", "leap", "springtime")}) == 3
    assert lines[-1] == "sofa.n :: couch settee divan"


@pytest.mark.parametrize(
    "options", [(), ("--method", "hgfc"), ("--similarity", "distributional"), ("--preset", "hgfc*")]
)
def test_order_and_other_lines_change_nothing(topic_vectors, options):
    words = TOPICS[0][:6] + TOPICS[1][:4] + TOPICS[2][:3]
    options = (*options, "--embeddings", topic_vectors)
    alone = cluster(f"aqa.n :: {' '.join(words)}", *options)
    assert set().union(*groups(alone)) == set(words)
    random.Random(0).shuffle(words)
    among = cluster(f"bqb.v :: {' '.join(TOPICS[3])}\naqa.n :: {' '.join(words)}", *options)
    assert groups(line for line in among if line.startswith("aqa.n")) == groups(alone)


def test_candidates_keep_their_spelling(topic_vectors):
    a, b = TOPICS[0][:2]
    text = f"\ufeffTake_Off.VB :: {a.upper()} {a} {b}_{a} {b}\r\n\r\nempty.n ::\r\nlone.a :: 3D\r\n"
    assert cluster(text, "--embeddings", topic_vectors) == [
        f"Take_Off.VB :: {a.upper()} {a} {b}_{a} {b}",
        "lone.a :: 3D",
    ]


def test_a_long_list_loses_no_candidate(topic_vectors, monkeypatch):
    monkeypatch.setattr(sets, "MAX_LEARNED", 16)
    lines = cluster(f"aqa.n :: {' '.join(TOPICS[0] + TOPICS[1])}", "--embeddings", topic_vectors)
    assert groups(lines) == {frozenset(TOPICS[0]), frozenset(TOPICS[1])}


def test_json(topic_vectors):
    words = TOPICS[0][:3]
    (line,) = cluster(f"aqa.n :: {' '.join(words)}", "--json", "--embeddings", topic_vectors)
    assert json.loads(line) == {"word": "aqa", "pos": "n", "words": words}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("aqa.n :: zqax", ("--method", "kmeans"), "--method should be 'hgfc' or 'spectral'"),
        ("aqa.n :: zqax", ("--similarity", "translations"), "--alignments"),
        ("aqa.n :: zqax\nno colons", (), "expected `word.pos :: a b c_d`"),
    ],
)
def test_mistakes_are_named(topic_vectors, text, options, message):
    outcome = run_cli("cluster", "-", "--embeddings", topic_vectors, *options, stdin=text)
    assert outcome.code != 0
    assert message in outcome.err
    assert not outcome.out
