"""The network that turns a pair's description into its scores and relation probabilities."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensedb import labels
from sensedb.network import Network, softmax
from sensedb_build.annotate.features import Description
from sensedb_build.annotate.overlaps import Features
from sensedb_build.tables import Floats, Ints, converse

RATING_FILE = Path(__file__).parents[1] / "data" / "rating_network.npz"
LOWEST_SCORE, HIGHEST_SCORE = 1, 5

CONVERSE = converse(np.arange(len(labels.RELATIONS)))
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
    """`axes` reduces each focus word's vector to a few numbers, for `network` to learn its class.

    The network's inputs are first those that reversing a pair leaves alone: the sum and the product
    of the reduced vectors, and the features, those of the two sides summed. Then come those that it
    negates: the differences of the sides' features, and of the reduced vectors.
    """

    features: list[str]
    axes: Floats  # (the word vectors' dimensions, fewer)
    network: Network

    def __call__(self, description: Description, backwards: Ints, pair: Ints) -> Ratings:
        """Rate the described pairs numbered `pair`, each reversed where `backwards` says."""
        outputs = self._outputs(description)
        outputs[description.antonymous, 2 + labels.EXCLUSION] += _ANTONYM_LOG_ODDS
        odds = softmax(outputs[:, 2:])
        return Ratings(
            np.clip(outputs[pair, backwards], LOWEST_SCORE, HIGHEST_SCORE),
            np.stack([odds, odds[:, CONVERSE]])[backwards, pair],
        )

    @cached_property
    def _weights(self) -> list[Floats]:
        steps = (np.rint(weight * _WEIGHT_STEPS) for weight in (self.axes, *self.network.weights))
        return [(weight / (_WEIGHT_STEPS * _VALUE_STEPS)).astype(np.float32) for weight in steps]

    def _outputs(self, description: Description) -> Floats:
        """The mean of what the network makes of each pair, and of its reverse."""
        (axes, first, *weights), (first_bias, *biases) = self._weights, self.network.biases
        rows, places = np.unique(description.words, return_inverse=True)
        here, there = _exact_product(standardized(description.vectors[rows]), axes)[places]
        sums, differences = sums_and_differences(description.features, self.features)
        even = np.concatenate([(here + there).T, (here * there).T, sums]).T
        odd = np.concatenate([differences, (here - there).T]).T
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
        layers = zip(self.network.weights, self.network.biases, strict=True)
        arrays = [array.astype(np.float16) for array in (self.axes, *sum(layers, ()))]
        np.savez_compressed(RATING_FILE, np.array(self.features), *arrays)
        load_rating_model.cache_clear()


@cache
def load_rating_model() -> RatingModel:
    with np.load(RATING_FILE) as file:
        features, *arrays = file.values()
    axes, *layers = (array.astype(np.float32) for array in arrays)
    return RatingModel(features.tolist(), axes, Network(tuple(layers[::2]), tuple(layers[1::2])))


def standardized(vectors: Floats) -> Floats:
    """Unit vectors, scaled to a variance of 1 in each dimension."""
    return vectors * np.float32(vectors.shape[-1] ** 0.5)


def sums_and_differences(features: Features, names: list[str]) -> tuple[Floats, Floats]:
    """(names, pairs) sums of the sides, or else the pair's value; and the sides' differences."""
    values = [features[name].astype(np.float32, copy=False) for name in names]
    sums = np.array([value if value.ndim == 1 else value[0] + value[1] for value in values])
    return sums, np.array([value[0] - value[1] for value in values if value.ndim == 2])


def _exact_product(values: Floats, weights: Floats) -> Floats:
    """Round `values` in place, so that float32 holds every partial sum up to 128 exactly.

    BLAS adds in an order that depends on a row's place in its block; now that cannot matter.
    """
    values *= _VALUE_STEPS
    return np.rint(values, out=values) @ weights
