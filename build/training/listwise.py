"""Training a network to rank lists, by the cross-entropy of a softmax over each list."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensedb.network import Network
from sensedb_build.tables import Floats
from training.backprop import Adam, backward, forward, random_network

_BATCH = 32
_RATE = 0.01
_DECAY = 0.1


class Ranked(NamedTuple):
    features: Floats  # (candidates, features)
    gains: Floats  # what each candidate is worth in first place


def fit_ranker(lists: Sequence[Ranked], *, hidden: int, members: int, epochs: int) -> Network:
    """The average of several networks with one hidden layer, joined into one."""
    lists = [ranked for ranked in lists if ranked.gains.any()]
    rows = np.vstack([ranked.features for ranked in lists])
    mean, deviation = rows.mean(axis=0), rows.std(axis=0)
    scale = np.divide(1, deviation, out=np.zeros_like(deviation), where=deviation > 1e-3)
    scaled = [Ranked((features - mean) * scale, gains) for features, gains in lists]
    networks = [_fit(scaled, hidden, epochs, seed) for seed in range(members)]
    first = np.hstack([network.weights[0] for network in networks]) * scale[:, None]
    bias = np.hstack([network.biases[0] for network in networks]) - mean @ first
    last = np.vstack([network.weights[1] for network in networks]) / np.float32(members)
    return Network((first, last), (bias, np.zeros(1, np.float32)))


def _fit(lists: list[Ranked], hidden: int, epochs: int, seed: int) -> Network:
    random = np.random.default_rng(seed)
    network = random_network([lists[0].features.shape[1], hidden, 1], random)
    adam = Adam([*network.weights, *network.biases], _DECAY)
    order = np.concatenate([random.permutation(len(lists)) for _ in range(epochs)])
    for start in range(0, len(order), _BATCH):
        features, gains = zip(*(lists[i] for i in order[start : start + _BATCH]), strict=True)
        values = forward(network, np.vstack(features))
        error = _error(values[-1][:, 0], np.concatenate(gains), list(map(len, gains)))
        adam.step(backward(network, values, error[:, None])[0], _RATE * (1 - start / len(order)))
    return network


def _error(logits: Floats, gains: Floats, sizes: list[int]) -> Floats:
    """The gradient of the loss, for lists laid end to end."""
    starts = np.cumsum([0, *sizes[:-1]])
    weights = np.exp(logits - np.repeat(np.maximum.reduceat(logits, starts), sizes))
    totals = np.add.reduceat(gains, starts) / np.add.reduceat(weights, starts)
    error: Floats = weights * np.repeat(totals, sizes) - gains
    return error
