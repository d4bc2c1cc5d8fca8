"""The network that turns a pair's description into its scores and relation probabilities."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from sensedb import labels
from sensedb.network import Network
from sensedb_build.annotate.features import Description
from sensedb_build.resources.word_vectors import MODELS, load_word_vectors
from sensedb_build.tables import Floats, Ints

NETWORK_FILE, AXES_FILE = MODELS / "rating_network.npz", MODELS / "rating_axes.npz"
LOWEST_SCORE, HIGHEST_SCORE = 1, 5

CONVERSE = np.arange(len(labels.RELATIONS))
CONVERSE[[labels.FORWARD, labels.REVERSE]] = labels.REVERSE, labels.FORWARD
# The outputs are the score, the score of the reversed pair, and a logit for each relation.
REVERSED_OUTPUTS = np.array([1, 0, *(2 + CONVERSE)])

_ANTONYM_LOG_ODDS = 8  # Whatever else suggests, a listed antonym is no paraphrase.
_VALUE_STEPS, _WEIGHT_STEPS = 2**7, 2**10  # in each unit


class Ratings(NamedTuple):
    score: Floats
    probabilities: Floats  # (pairs, relations)

    @property
    def relation(self) -> Ints:
        """The likeliest relation; entailment that is as likely either way is equivalence."""
        relation: Ints = self.probabilities.argmax(axis=1).astype(np.int8)
        tied = self.probabilities[:, labels.FORWARD] == self.probabilities[:, labels.REVERSE]
        relation[tied & (relation == labels.FORWARD)] = labels.EQUIVALENCE
        return relation


@dataclass(frozen=True)
class RatingModel:
    """`axes` places each focus word in a small space, which lets `network` learn word classes."""

    axes: Network
    network: Network

    def __call__(self, description: Description, backwards: Ints, pair: Ints) -> Ratings:
        """Rate the described pairs numbered `pair`, each reversed where `backwards` says."""
        outputs = self._outputs(description)
        outputs[description.antonymous, 2 + labels.EXCLUSION] += _ANTONYM_LOG_ODDS
        odds = np.exp(outputs[:, 2:] - outputs[:, 2:].max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        return Ratings(
            np.clip(outputs[pair, backwards], LOWEST_SCORE, HIGHEST_SCORE),
            np.stack([odds, odds[:, CONVERSE]])[backwards, pair],
        )

    @cached_property
    def _places(self) -> Floats:
        return self.axes(load_word_vectors().vectors)

    @cached_property
    def _weights(self) -> list[Floats]:
        steps = (np.rint(weight * _WEIGHT_STEPS) for weight in self.network.weights)
        return [(weight / (_WEIGHT_STEPS * _VALUE_STEPS)).astype(np.float32) for weight in steps]

    def _outputs(self, description: Description) -> Floats:
        """The mean of what the network makes of each pair, and of its reverse."""
        even, odd = network_inputs(description, self._places[description.words])
        (first, *weights), (first_bias, *biases) = self._weights, self.network.biases
        # Both directions share the costly first layer.
        middle = _exact_product(even, first[: even.shape[1]]) + first_bias
        shift = _exact_product(odd, first[even.shape[1] :])
        values = np.concatenate([middle + shift, middle - shift])
        for weight, bias in zip(weights, biases, strict=True):
            values = _exact_product(np.maximum(values, 0, out=values), weight) + bias
        there, back = np.split(values, 2)
        mean: Floats = (there + back[:, REVERSED_OUTPUTS]) / 2
        return mean

    def save(self) -> None:
        self.axes.save(AXES_FILE)
        self.network.save(NETWORK_FILE)
        load_rating_model.cache_clear()


@cache
def load_rating_model() -> RatingModel:
    return RatingModel(Network.load(AXES_FILE), Network.load(NETWORK_FILE))


def network_inputs(description: Description, places: Floats) -> tuple[Floats, Floats]:
    """The inputs that reversing a pair leaves alone, and those that it negates."""
    left, right = description.sides[:, 0], description.sides[:, 1]
    here, there = places[:, 0], places[:, 1]
    even = np.concatenate([description.mutual, left + right, here + there, here * there], axis=1)
    return even, np.concatenate([left - right, here - there], axis=1)


def _exact_product(values: Floats, weights: Floats) -> Floats:
    """Round `values` in place, so that float32 holds every partial sum up to 128 exactly.

    BLAS adds in an order that depends on a row's place in its block; now that cannot matter.
    """
    values *= _VALUE_STEPS
    return np.rint(values, out=values) @ weights
