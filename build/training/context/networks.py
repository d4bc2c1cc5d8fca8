"""Fitting the slot vectors, the tagger and the predictor together, in PyTorch.

The predictor's negative examples are the other targets of its batch. They follow the targets'
own distribution, so its logits approach pointwise mutual information.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding

from sensedb.substitution.context import AROUND, NEAR, TAGS, UNKNOWN, Ints, decode
from sensedb.substitution.tokens import SHAPES
from sensedb.vectors import load_vectors
from sensedb_build.tables import Floats

SLOT_SIZE = 64
STEPS = 9000
_PREDICTOR_LAYERS, _TAGGER_LAYERS = (384, 256), (160, 64)
_GAPS, _GROUPS, _TAGGED = 3072, 3, 768  # in a batch; the gaps share negatives within a group
_RATE, _DECAY = 4e-3, 0.05
_FORGOTTEN = 0.05  # The share of rarer words that lose their correction, to train the projection.
_COMMON = 2000


class Examples(NamedTuple):
    """A stream of token codes, and the places in it to learn from."""

    codes: Ints
    gaps: Ints
    lemmas: Ints  # the code of the lemma at each gap
    tagged: Ints
    tags: Ints


class Networks(nn.Module):  # type: ignore[misc]
    """A correction is a projection of a language model's embedding, plus a free offset."""

    def __init__(self, embeddings: Floats) -> None:
        super().__init__()
        self.shared = torch.from_numpy(load_vectors()[np.arange(len(load_vectors().words))])
        self.embeddings = torch.from_numpy(embeddings)
        self.projection = nn.Parameter(0.3 * torch.randn(self.shared.shape[1], SLOT_SIZE))
        self.embedding_projection = nn.Parameter(0.3 * torch.randn(embeddings.shape[1], SLOT_SIZE))
        self.offsets = nn.Parameter(torch.zeros(len(embeddings), SLOT_SIZE))
        self.shapes = nn.Parameter(torch.zeros(SHAPES, SLOT_SIZE))
        target_size = SLOT_SIZE + self.shared.shape[1]
        self.predictor = _layers(2 * NEAR * SLOT_SIZE, *_PREDICTOR_LAYERS, target_size)
        self.tagger = _layers((2 * NEAR + 1) * SLOT_SIZE, *_TAGGER_LAYERS, len(TAGS))

    def corrections(self, ids: Tensor) -> Tensor:
        return self.embeddings[ids] @ self.embedding_projection + embedding(ids, self.offsets)

    def losses(self, gaps: Ints, lemmas: Ints, tagged: Ints, tags: Ints) -> tuple[Tensor, Tensor]:
        codes, where = np.unique(np.r_[gaps.ravel(), tagged.ravel(), lemmas], return_inverse=True)
        rows, ids, shapes = map(torch.from_numpy, decode(codes))
        ids[(ids > _COMMON) & (torch.rand(len(ids)) < _FORGOTTEN)] = UNKNOWN
        shared = self.shared[rows]
        slots = shared @ self.projection + self.corrections(ids)
        at_gaps, at_tagged, at_lemmas = torch.tensor(where).split([gaps.size, tagged.size, _GAPS])
        inputs = slots + embedding(shapes, self.shapes)
        targets = embedding(at_lemmas, torch.hstack([slots, shared]))
        predicted = self.predictor(embedding(at_gaps, inputs).view(_GAPS, -1))
        size = _GAPS // _GROUPS
        logits = predicted.view(_GROUPS, size, -1) @ targets.view(_GROUPS, size, -1).mT
        tag_logits = self.tagger(embedding(at_tagged, inputs).view(_TAGGED, -1))
        return (
            cross_entropy(logits.view(_GAPS, size), torch.arange(size).repeat(_GROUPS)),
            cross_entropy(tag_logits, torch.from_numpy(tags)),
        )


def _layers(*sizes: int) -> nn.Sequential:
    layers = [layer for ends in pairwise(sizes) for layer in (nn.Linear(*ends), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def fit(examples: Examples, embeddings: Floats) -> dict[str, Floats]:
    """The arrays of `ContextModel`, by name."""
    torch.manual_seed(0)
    random, model = np.random.default_rng(0), Networks(embeddings)
    optimizer = torch.optim.AdamW(model.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _RATE, STEPS, pct_start=0.03, anneal_strategy="linear", cycle_momentum=False
    )
    window = np.arange(-NEAR, NEAR + 1)
    for step in range(STEPS):
        gaps = random.integers(len(examples.gaps), size=_GAPS)
        tagged = random.integers(len(examples.tagged), size=_TAGGED)
        gap_loss, tag_loss = model.losses(
            examples.codes[examples.gaps[gaps, None] + window[AROUND]],
            examples.lemmas[gaps],
            examples.codes[examples.tagged[tagged, None] + window],
            examples.tags[tagged],
        )
        optimizer.zero_grad()
        torch.autograd.backward(gap_loss + tag_loss)
        optimizer.step()
        schedule.step()
        if step % 500 == 0:
            print(f"step {step}: gaps {gap_loss:.3f}, tags {tag_loss:.3f}", flush=True)

    tensors = {
        "corrections": model.corrections(torch.arange(len(embeddings))),
        "projection": model.projection,
        "shapes": model.shapes,
    }
    for name, network in ("predictor", model.predictor), ("tagger", model.tagger):
        for number, layer in enumerate(m for m in network if isinstance(m, nn.Linear)):
            tensors[f"{name} weights {number}"] = layer.weight.T
            tensors[f"{name} bias {number}"] = layer.bias
    return {name: tensor.detach().numpy() for name, tensor in tensors.items()}
