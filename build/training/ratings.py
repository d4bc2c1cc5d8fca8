"""Trains the rating network: one model for the score and the relation, which help each other."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from sensedb.labels import (
    EQUIVALENCE,
    EXCLUSION,
    FORWARD,
    INDEPENDENT,
    PARTS_OF_SPEECH,
    RELATED,
    RELATIONS,
    REVERSE,
)
from sensedb_build.annotate.embedded import COSINE, EMBEDDED
from sensedb_build.annotate.features import Describer, Description
from sensedb_build.annotate.known import without_own_rows
from sensedb_build.annotate.model import (
    REVERSED_OUTPUTS,
    RatingModel,
    standardized,
    sums_and_differences,
)
from sensedb_build.annotate.rater import number_terms
from sensedb_build.evaluate.ratings_data import read_entailments, read_ratings
from sensedb_build.evaluate.ratings_metrics import fold_of
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.sources import embed
from sensedb_build.tables import UNKNOWN, Bools, Floats, Ints
from training.gradient import as_network, dense_layers, descend, input_scale
from training.known_senses import english_sheet
from training.sheet_examples import Labelled, framed_pairs, sheet_pairs

# Chosen by cross-validation on `ppdb-sample` and `entailment`, with an eye on `wiki-sample`.
_HIDDEN, _AXES = (144, 64), 48
_STEPS, _BATCH, _RATE, _DECAY = 2400, 512, 4e-3, 1.1
_DROPOUT, _WORD_DROPOUT = 0.05, 0.35
# The weights in the loss of a score and of a relation.
_RATED_WEIGHTS, _ENTAILMENT_WEIGHTS, _SHEET_WEIGHTS = (2.56, 0.5), (0, 1.5), (0.072, 0.048)
# How often a pair is shown with a noisy cosine, as from other embeddings, and with none.
_OTHER_EMBEDDINGS, _NO_EMBEDDINGS, _OTHER_NOISE = 0.25, 0.15, 0.15
_OWN_ROWS_SHOWN = 0.2  # How often a sheet's pair is shown with the row that labels it.
_SCORE_GRADIENT = 0.3  # Scaled down in the axes, where scores would overfit to particular words.
_GOOD_RATING = 4  # A pair rated this well is no exclusion.
_MIDDLE_SCORE = 3

_ANY = tuple(range(len(RELATIONS)))
_ENTAILING = (EQUIVALENCE, FORWARD, REVERSE)
_COMPATIBLE = (*_ENTAILING, RELATED, INDEPENDENT)


class Kind(NamedTuple):
    relations: tuple[int, ...]  # The relation is one of these.
    score: float | None  # on people's scale, in a word's commonest sense
    weight: float


KINDS = {
    "synonym": Kind((EQUIVALENCE,), 4.6, 1.5),
    "near": Kind((*_ENTAILING, RELATED), 3.6, 0.5),
    "broader": Kind((FORWARD,), 2.6, 1),
    "passed over": Kind((FORWARD, REVERSE, RELATED, INDEPENDENT), 2.7, 0.3),
    "removed": Kind((EXCLUSION, RELATED, INDEPENDENT), 1.7, 1.5),
    "opposite": Kind((EXCLUSION,), 1.3, 0.7),
    "framed synonym": Kind((EQUIVALENCE,), None, 0.4),
    "framed opposite": Kind((EXCLUSION,), 1.3, 0.4),
    "negation": Kind((EXCLUSION,), 1.3, 0.4),
    "double negation": Kind(_ENTAILING, None, 0.4),
}
# In a rarer sense, what a score has above a passed-over word's falls with this power of the share.
_SHARE_POWER, _PASSED_OVER = 0.25, 2.7


class Example(NamedTuple):
    pair: tuple[str, str]
    relations: tuple[int, ...]
    score: float
    weights: tuple[float, float]
    pos: int = UNKNOWN  # Only the sheet's pairs have one.


class Examples(NamedTuple):
    pairs: list[tuple[str, str]]
    description: Description
    score: Floats
    relations: Bools  # (pairs, relations), those that it may be; all, where nothing is known
    weights: Floats  # (pairs, 2), of the score and of the relation
    from_sheet: Bools


def train(data: Path) -> None:
    examples = gather_examples(data)
    fit(examples, np.arange(len(examples.pairs))).save()


def gather_examples(data: Path) -> Examples:
    """People's pairs, and those of the sheet's open lemmas; but none that `wiki-sample` has."""
    labelled = list(sheet_pairs(english_sheet(), reserved=False))
    found = [
        *(
            Example((a, b), _COMPATIBLE if rating >= _GOOD_RATING else _ANY, rating, _RATED_WEIGHTS)
            for a, b, rating in read_ratings(data, "ppdb")
        ),
        *(
            Example((a, b), (int(relation),), 0, _ENTAILMENT_WEIGHTS)
            for a, b, relation in read_entailments(data)
        ),
        *map(_from_sheet, [*labelled, *framed_pairs(labelled)]),
    ]
    tested = {frozenset(pair[:2]) for pair in read_ratings(data, "wiki")}
    kept = (example for example in found if frozenset(example.pair) not in tested)
    pairs, relations, scores, weights, tags = zip(*kept, strict=True)
    terms, ids = number_terms(pairs)
    pos = np.array(tags, np.int8)
    return Examples(
        list(pairs),
        Describer(gather_evidence(terms, *embed(terms, None)))(ids, pos),
        np.array(scores, np.float32),
        np.array([[each in possible for each in _ANY] for possible in relations]),
        np.array(weights, np.float32),
        pos != UNKNOWN,
    )


def _from_sheet(pair: Labelled) -> Example:
    relations, score, weight = KINDS[pair.kind]
    if score is not None and score > _PASSED_OVER:
        score = _PASSED_OVER + (score - _PASSED_OVER) * pair.share**_SHARE_POWER
    weights = weight * _SHEET_WEIGHTS[0] * (score is not None), weight * _SHEET_WEIGHTS[1]
    pos = PARTS_OF_SPEECH.index(pair.pos)
    return Example((pair.word, pair.other), relations, score or 0, weights, pos)


def fit(examples: Examples, rows: Ints) -> RatingModel:
    """Fit the examples numbered `rows`. Half of each batch is turned round.

    The loss is half the squared error of the score, and -log p(one of the possible relations).
    """
    random = np.random.default_rng(0)
    torch.manual_seed(0)
    features, names = examples.description.features, list(examples.description.features)
    shown, withheld = (
        torch.from_numpy(np.concatenate(sums_and_differences(each, names)).T.copy())
        for each in (features, without_own_rows(features, examples.from_sheet))
    )
    mean, scale = input_scale(shown[rows], least=0.1)
    mean[len(names) :] = 0  # Turning a pair round must only negate its differences.
    words = examples.description.words
    vectors = torch.from_numpy(standardized(examples.description.vectors))
    axes = torch.nn.Linear(vectors.shape[1], _AXES, bias=False)
    layers = dense_layers(len(mean) + 3 * _AXES, *_HIDDEN, len(REVERSED_OUTPUTS))

    # An example is drawn by the square root of its weight, and makes up the rest in the loss.
    chances = np.sqrt(examples.weights.max(axis=1), dtype=np.float64)
    batches = iter(random.choice(rows, (_STEPS, _BATCH), p=chances[rows] / chances[rows].sum()))
    weights = torch.from_numpy((examples.weights / chances[:, None]).astype(np.float32))
    scores = torch.from_numpy(examples.score - _MIDDLE_SCORE)
    impossible = torch.from_numpy(~examples.relations)
    is_turned = torch.arange(_BATCH)[:, None] % 2 == 1

    def dropout(values: Tensor, rate: float) -> Tensor:
        """Several times faster than PyTorch's own, on a CPU."""
        kept = random.integers(256, size=values.shape, dtype=np.uint8) >= 256 * rate
        return values * torch.from_numpy(kept.astype(np.float32) / np.float32(1 - rate))

    def loss() -> Tensor:
        batch = next(batches)
        values = torch.where(torch.rand(_BATCH, 1) < _OWN_ROWS_SHOWN, shown[batch], withheld[batch])
        _vary_embeddings(values, names.index(EMBEDDED), names.index(COSINE))
        values = dropout((values - mean) / scale, _DROPOUT)
        reduced = axes(dropout(vectors[words[:, batch]], _WORD_DROPOUT))
        learns = torch.where(weights[batch, :1] > 0, _SCORE_GRADIENT, 1.0)
        here, there = reduced.detach().lerp(reduced, learns)
        even = [here + there, here * there, values[:, : len(names)]]
        odd = torch.cat([values[:, len(names) :], here - there], dim=1)
        outputs = layers(torch.cat([*even, torch.where(is_turned, -odd, odd)], dim=1))
        outputs = torch.where(is_turned, outputs[:, REVERSED_OUTPUTS], outputs)
        logits = outputs[:, 2:]
        possible = logits.masked_fill(impossible[batch], -torch.inf)
        losses = (
            (outputs[:, 0] - scores[batch]) ** 2 / 2,
            logits.logsumexp(1) - possible.logsumexp(1),
        )
        return (weights[batch] * torch.stack(losses, dim=1)).sum() / _BATCH

    descend([axes.weight, *layers.parameters()], loss, _STEPS, _RATE, _DECAY)
    unscaled = 2 * _AXES, _AXES  # the reduced vectors, before and after the features
    pad = torch.nn.functional.pad
    network = as_network(layers, pad(mean, unscaled), pad(scale, unscaled, value=1))
    network.biases[-1][:2] += _MIDDLE_SCORE
    return RatingModel(names, axes.weight.detach().numpy().T, network)


def _vary_embeddings(values: Tensor, flag: int, cosine: int) -> None:
    draw = torch.rand(len(values))
    values[:, cosine] += (draw < _OTHER_EMBEDDINGS) * _OTHER_NOISE * torch.randn(len(values))
    values[:, [flag, cosine]] *= draw[:, None] < 1 - _NO_EMBEDDINGS


def rows_without_fold(pairs: list[tuple[str, str]], fold: int, folds: int) -> Ints:
    """For cross-validation: leave out the fold's phrases, and their pairs turned round."""
    in_fold = fold_of([phrase for phrase, _ in pairs], folds) == fold
    tested = {pairs[row] for row in np.flatnonzero(in_fold).tolist()}
    return np.flatnonzero([pair not in tested and pair[::-1] not in tested for pair in pairs])
