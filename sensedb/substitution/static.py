"""The default ranker: a small network over a candidate's score, senses and vectors."""

from functools import cache
from typing import NamedTuple

import numpy as np

from sensedb.network import Floats, Network
from sensedb.substitution.candidates import Candidates
from sensedb.substitution.vectors import (
    INFLECTIONS,
    MODELS,
    TOPIC_SIZE,
    Ints,
    Surroundings,
    WordVectors,
)

STATIC_FILE = MODELS / "static.npz"

SENSE_FEATURES = ("membership", "sense weight", "sense fit", "sense topic")
FEATURES = (
    *("score", "score gap", "rank"),
    *("frequency", "form frequency", "share", "phrase", "topics", "slots", "centrality"),
    *("word frequency", "n", "v", "a", "r"),
    *SENSE_FEATURES,
    *("fit", "topic", "context"),
)
_COLUMN = {name: column for column, name in enumerate(FEATURES)}
_SHARPNESS = 2  # A point of score multiplies a candidate's say in an average by e to this.
_UNSEEN_ZIPF = 2.3  # for an inflection that is too rare to have a vector


class Prepared(NamedTuple):
    """All that can be worked out for an entry's candidates before a context is known."""

    features: Floats  # (FEATURES, candidates); those that need a context are 0
    rows: Ints  # of their vectors
    say: Floats  # (candidates,), which averages their values
    senses: Floats  # (candidates, senses), which averages them within each sense
    memberships: Floats


def prepare(words: WordVectors, candidates: Candidates) -> Prepared:
    entry, word_frequency, terms, scores, frequencies, shares, memberships = candidates
    rows = words.rows(terms)
    say = softmax(_SHARPNESS * scores)
    senses = memberships * say[:, None]
    sense_weights = say @ memberships
    vectors, own = words[rows], words[words.rows([entry.word])[0]]
    topics, slots, own_slot = vectors[:, :TOPIC_SIZE], vectors[:, TOPIC_SIZE:], own[TOPIC_SIZE:]
    slot_lengths = np.sqrt(np.vecdot(slots, slots) * (own_slot @ own_slot) + 1e-9)

    features = np.zeros((len(FEATURES), len(terms)), np.float32)
    for name, values in {
        "score": scores,
        "score gap": scores[0] - scores,
        "rank": np.log(np.arange(1, len(terms) + 1)),
        "frequency": frequencies,
        "share": shares,
        "phrase": [" " in text for text in terms],
        "topics": topics @ own[:TOPIC_SIZE],
        "slots": slots @ own_slot / slot_lengths,
        "centrality": topics @ (say @ topics),
        "word frequency": word_frequency,
        entry.pos if entry.pos in _COLUMN else "r": 1,
        "membership": (memberships * memberships).sum(axis=1),
        "sense weight": memberships @ sense_weights,
    }.items():
        features[_COLUMN[name]] = values
    return Prepared(features, rows, say, senses / (sense_weights + 1e-9), memberships)


def features_in_context(
    words: WordVectors, prepared: Prepared, tag: str, surroundings: Surroundings | None
) -> Floats:
    """(candidates, FEATURES), for candidates in the inflection `tag`."""
    features, rows = prepared.features.copy(), prepared.rows
    if tag in INFLECTIONS:
        inflected = words.inflected[INFLECTIONS.index(tag)].take(rows)
        frequency = np.where(inflected, words.zipf.take(inflected), _UNSEEN_ZIPF)
        features[_COLUMN["form frequency"]] = frequency - words.zipf.take(rows)
        rows = np.where(inflected, inflected, rows)
    if surroundings:
        vectors = words[rows]
        fits = features[_COLUMN["fit"] : _COLUMN["topic"] + 1]
        np.matmul(vectors, surroundings.expectation, out=fits[0])
        np.matmul(vectors[:, :TOPIC_SIZE], surroundings.topic, out=fits[1])
        fits -= (fits @ prepared.say)[:, None]
        of_senses = fits @ prepared.senses @ prepared.memberships.T
        features[_COLUMN["sense fit"] : _COLUMN["sense topic"] + 1] = of_senses
        features[_COLUMN["context"]] = 1
    return features.T


def softmax(logits: Floats) -> Floats:
    weights: Floats = np.exp(logits - logits.max())
    weights /= weights.sum()
    return weights


@cache
def static_network() -> Network:
    return Network.load(STATIC_FILE)
