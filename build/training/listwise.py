"""Fitting a network that gives the rows of a list probabilities, by a softmax over the list."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from sklearn.preprocessing import StandardScaler
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from sensedb.network import Network
from sensedb_build.tables import Floats

_BATCH = 128
_RATE = 0.01
_DECAY = 0.1
_MEMBERS = 4  # Networks that are fitted apart and then averaged, which steadies them.


class Ranked(NamedTuple):
    features: Floats  # (rows, features)
    gains: Floats  # how right each row is
    weight: float


def fit_listwise(lists: Sequence[Ranked], *, hidden: int, epochs: int, any_right: bool) -> Network:
    """A network with `hidden` units in each of its members.

    The loss is the cross-entropy with the gains. With `any_right`, it is the negative log of the
    expected gain, which is content with any one of several right rows.
    """
    lists = [one for one in lists if one.gains.any() and len(one.gains) > 1]
    scaler = StandardScaler().fit(np.vstack([one.features for one in lists]))
    mean, scale = scaler.mean_.astype(np.float32), scaler.scale_.astype(np.float32)
    features = _padded([(one.features - mean) / scale for one in lists])
    gains = _padded([one.gains for one in lists])
    padding = _padded([np.ones_like(one.gains) for one in lists]).clamp(1e-20).log()
    weights = torch.tensor([float(one.weight) for one in lists])

    torch.manual_seed(0)
    first = nn.Linear(len(mean), _MEMBERS * hidden)
    last = nn.Parameter(torch.randn(_MEMBERS, hidden) / hidden)
    order = torch.cat([torch.randperm(len(lists)) for _ in range(epochs)]).split(_BATCH)
    optimizer = torch.optim.AdamW([*first.parameters(), last], _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(order))
    for batch in order:
        units = first(features[batch]).relu().unflatten(-1, last.shape)
        chances = ((units * last).sum(-1) + padding[batch, :, None]).log_softmax(1)
        if any_right:
            losses = -(chances.exp() * gains[batch, :, None]).sum(1).log()
        else:
            losses = -(chances * gains[batch, :, None]).sum(1)
        optimizer.zero_grad()
        torch.autograd.backward((weights[batch] @ losses).sum())
        optimizer.step()
        schedule.step()

    inner = first.weight.detach().numpy().T / scale[:, None]
    bias = first.bias.detach().numpy() - mean @ inner
    outer = last.detach().numpy().reshape(-1, 1) / _MEMBERS
    return Network((inner, outer), (bias, np.zeros(1, np.float32)))


def _padded(arrays: list[Floats]) -> Tensor:
    return pad_sequence([torch.from_numpy(array) for array in arrays], batch_first=True)
