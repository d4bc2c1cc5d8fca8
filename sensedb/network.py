"""The small feed-forward networks behind every learned score, stored as plain arrays."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def sigmoid(logits: Floats) -> Floats:
    """Probabilities from log odds. SciPy's own is slow to import."""
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def softmax(logits: NDArray[np.floating]) -> Floats:
    """Probabilities along the last axis."""
    weights: Floats = np.exp(logits - logits.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


@dataclass(frozen=True)
class Network:
    """Dense layers with a ReLU between them. Input scaling is folded into the first."""

    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    def __call__(self, features: Floats) -> Floats:
        """Map features (n, inputs) to raw outputs (n, outputs): scores or logits."""
        values = features @ self.weights[0]
        for bias, weight in zip(self.biases, self.weights[1:], strict=False):
            values += bias
            values = np.maximum(values, 0, out=values) @ weight
        values += self.biases[-1]
        return values

    @classmethod
    def load(cls, path: Path) -> "Network":
        with np.load(path) as file:
            arrays = [file[name].astype(np.float32) for name in file.files]
        return cls(tuple(arrays[0::2]), tuple(arrays[1::2]))

    def save(self, path: Path) -> None:
        layers = zip(self.weights, self.biases, strict=True)
        np.savez_compressed(path, *(array for layer in layers for array in layer))
