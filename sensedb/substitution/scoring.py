"""The three models of a ranker, run in turn: the sense, then the candidates, then confidence."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from sensedb.errors import UsageError
from sensedb.network import Floats, Network
from sensedb.substitution.context import MODELS
from sensedb.substitution.features import Batch, Evidence
from sensedb.substitution.reader import Occurrence, Reader

PARTS = ("senses", "candidates", "confidence")
_NEVER = -30  # A log probability that stands for none.


class Scores(NamedTuple):
    """For a batch, laid end to end."""

    batch: Batch
    senses: Floats  # the probability of each sense
    features: Floats  # of each candidate
    log_probabilities: (
        Floats  # of each candidate, among the substitutes that are given and accepted
    )
    confidences: Floats


class Ranker(NamedTuple):
    senses: Network
    candidates: Network  # ranks those of one sense
    confidence: Network  # a logistic regression on the log probability and the features
    evidence: Evidence | None = None

    def sense_probabilities(self, batch: Batch) -> Floats:
        return np.exp(batch.senses.log_softmax(self.senses(batch.sense_features())[:, 0]))

    def log_probabilities(self, batch: Batch, senses: Floats, features: Floats) -> Floats:
        """The log of the sum over senses of p(sense | context) p(candidate | sense, context).

        A sense's probability goes to its own candidates alone, however rare they are as words.
        The word itself takes only that of a sense with no candidates.
        """
        runs, rows, inputs = batch.options(features)
        logits = self.candidates(inputs)[:, 0]
        logits[runs.starts] = _NEVER
        joint = runs.spread(senses) * np.exp(runs.log_softmax(logits))
        return np.asarray(np.log(np.bincount(rows, joint) + np.exp(_NEVER)), np.float32)

    def score(self, reader: Reader, occurrences: Sequence[Occurrence]) -> Scores:
        batch = Batch(reader, occurrences, self.evidence)
        senses = self.sense_probabilities(batch)
        features = batch.candidate_features(senses)
        chances = self.log_probabilities(batch, senses, features)
        (weights,), (bias,) = self.confidence.weights, self.confidence.biases
        odds = np.exp(chances * weights[0, 0] + features @ weights[1:, 0] + bias)
        # The regression was fitted where the part of speech was known.
        readings = np.array([one.certainty for one in occurrences], np.float32)
        confidences = odds / (1 + odds) * batch.candidates.spread(readings)
        chances += np.log(odds / (1 + odds))  # The best is both thought of and accepted.
        chances[batch.candidates.starts] = _NEVER  # The word does not replace itself.
        return Scores(batch, senses, features, batch.candidates.log_softmax(chances), confidences)


def ranker_named(name: str) -> Ranker:
    if name == "static":
        return load_ranker("static")
    kind, _, model = str(name).partition(":")
    if kind != "neural":
        raise UsageError(f"unknown ranker {name!r}: use static, neural or neural:MODEL")
    try:
        from sensedb.substitution.neural import neural_evidence

        return load_ranker("neural")._replace(evidence=neural_evidence(model))
    except ModuleNotFoundError as error:
        raise UsageError(
            f"the neural ranker needs {error.name}: install it with pip install 'sensedb[neural]'"
        ) from error


@cache
def load_ranker(kind: str) -> Ranker:
    return Ranker(*(Network.load(MODELS / f"{kind}-{part}.npz") for part in PARTS))  # type: ignore[arg-type]
