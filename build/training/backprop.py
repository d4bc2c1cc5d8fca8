"""Gradient descent on a `Network`, for losses that scikit-learn does not offer."""

from itertools import pairwise

import numpy as np

from sensedb.network import Network
from sensedb_build.tables import Floats


class Adam:
    """Updates the given arrays in place (Kingma and Ba 2015), with decoupled weight decay."""

    def __init__(self, arrays: list[Floats], decay: float = 0.0) -> None:
        self._state = [(array, np.zeros_like(array), np.zeros_like(array)) for array in arrays]
        self._decay = decay
        self._steps = 0

    def step(self, gradients: list[Floats], rate: float) -> None:
        self._steps += 1
        size = rate * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for (array, mean, square), gradient in zip(self._state, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient + 1e-20 - square)
            array -= size * mean / np.sqrt(square) + rate * self._decay * array


def random_network(sizes: list[int], random: np.random.Generator) -> Network:
    """An untrained network with layers of the given widths, inputs first."""
    weights = [random.normal(0, shape[0] ** -0.5, shape) for shape in pairwise(sizes)]
    return Network(
        tuple(weight.astype(np.float32) for weight in weights),
        tuple(np.zeros(size, np.float32) for size in sizes[1:]),
    )


def forward(network: Network, features: Floats) -> list[Floats]:
    """The input of every layer, then the network's output."""
    values = [features]
    for weight, bias in zip(network.weights, network.biases, strict=True):
        values.append(values[-1] @ weight + bias)
        if len(values) <= len(network.weights):
            np.maximum(values[-1], 0, out=values[-1])
    return values


def backward(network: Network, values: list[Floats], error: Floats) -> tuple[list[Floats], Floats]:
    """The gradients of the weights then the biases, and of the features, given the output's."""
    weights: list[Floats] = []
    biases: list[Floats] = []
    for layer in reversed(range(len(network.weights))):
        weights.insert(0, values[layer].T @ error)
        biases.insert(0, error.sum(axis=0))
        error = error @ network.weights[layer].T
        if layer:
            error *= values[layer] > 0
    return weights + biases, error
