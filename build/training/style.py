"""Trains the style network on people's ratings of formality and complexity."""

from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from sensedb.network import Network
from sensedb_build.annotate.styles import COMPLEXITY, STYLE_FILE, StyleFeatures
from sensedb_build.evaluate import ratings_data
from sensedb_build.tables import Bools, Floats, Ints
from training.gradient import as_network, dense_layers, descend, input_scale

_HIDDEN = 48
_STEPS, _BATCH, _RATE, _DECAY = 1000, 256, 4e-3, 1.8
_PAIR_BATCH, _PAIR_SHARPNESS, _PAIR_WEIGHT = 64, 3.0, 0.03


class StyleExamples(NamedTuple):
    texts: list[str]
    features: Floats
    targets: Floats  # (texts, 2), NaN where nobody rated the text
    pairs: Ints  # (pairs, 2), a simpler text and a more complex one


def train(data: Path) -> None:
    examples = gather_examples(data)
    fit(examples, np.ones(len(examples.texts), bool)).save(STYLE_FILE)


def gather_examples(data: Path) -> StyleExamples:
    rated = ratings_data.read_formality(data), ratings_data.read_complexity(data)
    pairs = ratings_data.read_complexity_pairs(data, "training")
    texts = sorted({*chain(*rated), *chain(*pairs)})
    targets = np.array([[each.get(text, np.nan) for each in rated] for text in texts], np.float32)
    features = StyleFeatures(texts)(0, len(texts))
    return StyleExamples(texts, features, targets, np.searchsorted(texts, pairs))


def fit(examples: StyleExamples, allowed: Bools) -> Network:
    """Fit the ratings of the `allowed` texts, and the order of the pairs made of them.

    The loss is half the squared error, plus a logistic loss on each pair's gap in complexity.
    """
    random = np.random.default_rng(0)
    torch.manual_seed(0)
    rated = np.flatnonzero(allowed & ~np.isnan(examples.targets).all(axis=1))
    pairs = examples.pairs[allowed[examples.pairs].all(axis=1)]
    features, targets = torch.from_numpy(examples.features), torch.from_numpy(examples.targets)
    mean, scale = input_scale(features[rated], least=0.5)
    features = (features - mean) / scale
    layers = dense_layers(len(mean), _HIDDEN, 2)

    def loss() -> Tensor:
        rows, ordered = random.choice(rated, _BATCH), random.choice(pairs, _PAIR_BATCH)
        errors = (layers(features[rows]).sigmoid() - targets[rows]).nan_to_num()
        simpler, harder = layers(features[ordered.T])[..., COMPLEXITY]
        disorder = softplus(_PAIR_SHARPNESS * (simpler - harder))
        total: Tensor = errors.square().sum() / 2 + _PAIR_WEIGHT * disorder.sum()
        return total / _BATCH

    descend(layers.parameters(), loss, _STEPS, _RATE, _DECAY)
    return as_network(layers, mean, scale)
