"""Trains the style network on people's ratings of formality and complexity."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from sensedb.network import Network
from sensedb_build.annotate.styles import STYLE_FILE, StyleFeatures
from sensedb_build.evaluate import ratings_data
from sensedb_build.evaluate.ratings_data import Ordered
from sensedb_build.tables import Bools, Floats, Ints
from training.backprop import Adam, backward, forward, random_network

_HIDDEN = 48
_STEPS, _BATCH, _RATE, _DECAY = 1500, 256, 4e-3, 0.5
_PAIR_BATCH, _PAIR_SHARPNESS, _PAIR_WEIGHT = 64, 3.0, 0.03
FORMALITY, COMPLEXITY = range(2)


class StyleExamples(NamedTuple):
    texts: list[str]
    features: Floats
    targets: Floats  # (texts, 2), NaN where nobody rated the text
    pairs: Ints  # (pairs, 2), a simpler text and a more complex one

    def ids(self, pairs: list[Ordered]) -> Ints:
        return np.searchsorted(np.array(self.texts), np.array(pairs))


def train(data: Path) -> None:
    examples = gather_examples(data)
    fit(examples, np.ones(len(examples.texts), bool)).save(STYLE_FILE)


def gather_examples(data: Path, others: Iterable[str] = ()) -> StyleExamples:
    """The rated texts, with features for the `others` too."""
    rated = ratings_data.read_formality(data), ratings_data.read_complexity(data)
    pairs = ratings_data.read_complexity_pairs(data, "training")
    texts = sorted({*others, *chain(*rated), *chain(*pairs)})
    targets = np.array([[each.get(text, np.nan) for each in rated] for text in texts], np.float32)
    examples = StyleExamples(texts, StyleFeatures(texts)(0, len(texts)), targets, np.empty(0, int))
    return examples._replace(pairs=examples.ids(pairs))


def fit(examples: StyleExamples, allowed: Bools) -> Network:
    """Fit the ratings of the `allowed` texts, and the order of the pairs made of them."""
    random = np.random.default_rng(0)
    rated = np.flatnonzero(allowed & ~np.isnan(examples.targets).all(axis=1))
    pairs = examples.pairs[allowed[examples.pairs].all(axis=1)]
    network = random_network([examples.features.shape[1], _HIDDEN, 2], random)
    optimizer = Adam([*network.weights, *network.biases], _DECAY)
    for step in range(_STEPS):
        rows, ordered = random.choice(rated, _BATCH), random.choice(pairs, _PAIR_BATCH)
        values = forward(network, examples.features[np.concatenate([rows, *ordered.T])])
        error = np.zeros_like(values[-1])
        error[:_BATCH] = np.nan_to_num(expit(values[-1][:_BATCH]) - examples.targets[rows])
        simpler, harder = values[-1][_BATCH:, COMPLEXITY].reshape(2, -1)
        doubt = _PAIR_WEIGHT * _PAIR_SHARPNESS * expit(_PAIR_SHARPNESS * (simpler - harder))
        error[_BATCH:, COMPLEXITY] = np.concatenate([doubt, -doubt])
        gradients, _ = backward(network, values, error / np.float32(_BATCH))
        optimizer.step(gradients, _RATE * (1 - step / _STEPS))
    return network
