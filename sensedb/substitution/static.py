"""The default ranker: a small network over a candidate's score, cues, senses and vectors."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensedb.labels import PARTS_OF_SPEECH
from sensedb.network import Floats, Network
from sensedb.substitution.candidates import Candidates
from sensedb.substitution.cues import CUES
from sensedb.substitution.queries import term_of
from sensedb.substitution.vectors import (
    INFLECTIONS,
    TOPIC_SIZE,
    Ints,
    Surroundings,
    TermFacts,
    WordVectors,
)

MODELS = Path(__file__).with_name("data")
STATIC_FILE = MODELS / "static.npz"

SENSE_FEATURES = ("membership", "sense weight", "sense fit", "sense topic")
FEATURES = (
    *CUES,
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
    """An entry's candidates in one inflection, with all that can be worked out in advance."""

    features: Floats  # (FEATURES, candidates); those that need a context are 0
    vectors: Floats  # of the inflected forms, less their average
    senses: Floats  # (candidates, senses), which averages candidates' values within each sense
    memberships: Floats


def prepare(words: WordVectors, facts: TermFacts, candidates: Candidates, tag: str) -> Prepared:
    entry, terms, scores, _, cues, memberships = candidates
    word, pos = term_of(entry), PARTS_OF_SPEECH.index(entry.pos)
    rows = facts.row.take(terms)
    forms, form_frequency = _forms(words, rows, tag)
    lemmas = words[np.append(rows, facts.row[word])].reshape(-1, 2, TOPIC_SIZE)
    lemmas /= np.sqrt(np.vecdot(lemmas, lemmas))[..., None] + 1e-6
    say = softmax(_SHARPNESS * scores)
    senses = memberships * say[:, None]
    sense_weights = senses.sum(axis=0)
    uses = facts.uses.take(terms, axis=0).astype(np.float32)

    features = np.zeros((len(FEATURES), len(terms)), np.float32)
    features[: len(CUES)] = cues.T
    features[_COLUMN["topics"] : _COLUMN["slots"] + 1] = np.vecdot(lemmas[:-1], lemmas[-1]).T
    for name, values in {
        "score": scores,
        "score gap": scores[0] - scores,
        "rank": np.log1p(np.arange(len(terms))),
        "frequency": facts.frequency.take(terms),
        "form frequency": form_frequency,
        "share": (uses[:, pos] + 0.1) / (uses.sum(axis=1) + 0.2),
        "phrase": facts.is_phrase.take(terms),
        "centrality": lemmas[:-1, 0] @ (say @ lemmas[:-1, 0]),
        "word frequency": facts.frequency[word],
        entry.pos if entry.pos in _COLUMN else "r": 1,
        "membership": memberships.max(axis=1),
        "sense weight": memberships @ sense_weights,
    }.items():
        features[_COLUMN[name]] = values
    vectors = words[forms]
    vectors -= say @ vectors
    return Prepared(features, vectors, senses / (sense_weights + 1e-9), memberships)


def _forms(words: WordVectors, rows: Ints, tag: str) -> tuple[Ints, Floats | int]:
    """The rows of the inflected forms, and how much more frequent each is than its lemma."""
    if tag not in INFLECTIONS:
        return rows, 0
    inflected = words.inflected[INFLECTIONS.index(tag)].take(rows)
    frequency = np.where(inflected, words.zipf.take(inflected), _UNSEEN_ZIPF)
    return np.where(inflected, inflected, rows), frequency - words.zipf.take(rows)


def features_in_context(prepared: Prepared, surroundings: Surroundings | None) -> Floats:
    """(candidates, FEATURES)"""
    if surroundings is None:
        return prepared.features.T
    features = prepared.features.copy()
    fits = features[_COLUMN["fit"] : _COLUMN["topic"] + 1]
    fits[0] = prepared.vectors @ surroundings.expectation
    fits[1] = prepared.vectors[:, :TOPIC_SIZE] @ surroundings.topic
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
