"""Gradient descent with PyTorch, for the losses that scikit-learn does not offer."""

from collections.abc import Callable, Iterable
from itertools import pairwise

import torch
from torch import Tensor, nn

from sensedb.network import Network

_WARM_UP = 50  # steps


def dense_layers(*widths: int) -> nn.Sequential:
    """An untrained `Network` with layers of these widths, the inputs first."""
    layers = [part for shape in pairwise(widths) for part in (nn.Linear(*shape), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def descend(
    parameters: Iterable[Tensor], loss: Callable[[], Tensor], steps: int, rate: float, decay: float
) -> None:
    """AdamW on a fresh batch's `loss` at each step, at a rate that falls in a line to 0."""
    torch.set_num_threads(1)  # So that the weights do not depend on the number of cores.
    torch.set_flush_denormal(True)  # Adam's averages decay into numbers that are slow to add.
    optimizer = torch.optim.AdamW(parameters, rate, (0.9, 0.99), weight_decay=decay, fused=True)
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = rate * min((step + 1) / _WARM_UP, 1 - step / steps)
        optimizer.zero_grad()
        torch.autograd.backward(loss())
        optimizer.step()


def input_scale(features: Tensor, least: float) -> tuple[Tensor, Tensor]:
    """What to subtract from each column, and what then to divide it by.

    `least` keeps a column that hardly varies from being blown up.
    """
    return features.mean(0), features.std(0) + least


def as_network(layers: nn.Sequential, mean: Tensor, scale: Tensor) -> Network:
    """The network that gives `layers((inputs - mean) / scale)`."""
    linear = [layer for layer in layers if isinstance(layer, nn.Linear)]
    weights = [layer.weight.detach().T for layer in linear]
    biases = [layer.bias.detach() for layer in linear]
    weights[0] = weights[0] / scale[:, None]
    biases[0] = biases[0] - mean @ weights[0]
    return Network(tuple(w.numpy().copy() for w in weights), tuple(b.numpy() for b in biases))
