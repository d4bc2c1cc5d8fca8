"""Trains the rating network: one model for the score and the relation, which help each other."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from sensedb.labels import RELATIONS
from sensedb.network import Network
from sensedb_build.annotate.embedded import Embedded
from sensedb_build.annotate.features import Describer, Description
from sensedb_build.annotate.model import REVERSED_OUTPUTS, RatingModel, network_inputs
from sensedb_build.annotate.rater import number_terms
from sensedb_build.evaluate.ratings_data import read_entailments, read_ratings
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.resources.word_vectors import load_word_vectors
from sensedb_build.sources import embed
from sensedb_build.tables import UNKNOWN, Bools, Floats, Ints
from training.backprop import Adam, backward, forward, random_network
from training.lexicon_examples import COMPATIBLE, Example, lexicon_examples

_HIDDEN, _AXES = (96, 48), 48
_EPOCHS, _BATCH, _RATE, _DECAY, _WARM_UP = 16, 256, 3.5e-3, 0.3, 50
_DROPOUT, _WORD_DROPOUT = 0.05, 0.35
_SCORE_WEIGHT, _LEXICON_SCORE_WEIGHT, _LEXICON_RELATION_WEIGHT = 1.6, 0.4, 0.45
# How often a pair is shown as if its vectors were another model's, and as if it had none.
_OTHER_EMBEDDINGS, _NO_EMBEDDINGS, _OTHER_NOISE = 0.25, 0.15, 0.15

_RATED_SHARE = 0.3  # Given their full say in the axes, ratings overfit to particular words.
_GOOD_RATING = 4  # A pair rated this well is no exclusion.
_ANY = tuple(range(len(RELATIONS)))


class Examples(NamedTuple):
    pairs: list[tuple[str, str]]
    description: Description
    score: Floats
    relations: Bools  # (pairs, relations), those that it may be; all, where nothing is known
    weights: Floats  # (pairs, 2), of the score and of the relation


def train(data: Path) -> None:
    examples = gather_examples(data)
    fit(examples, np.arange(len(examples.pairs))).save()


def gather_examples(data: Path) -> Examples:
    """The rated and the labelled pairs, and the lexicon's; but none that `wiki-sample` has."""
    tested = {frozenset(pair[:2]) for pair in read_ratings(data, "wiki")}
    people = [
        *(
            Example(*pair[:2], COMPATIBLE if pair.value >= _GOOD_RATING else _ANY, pair.value)
            for pair in read_ratings(data, "ppdb")
        ),
        *(Example(*pair[:2], (int(pair.value),), None) for pair in read_entailments(data)),
    ]
    weighted = [
        (example, (0 if example.score is None else for_score, for_relation))
        for examples, for_score, for_relation in (
            (people, _SCORE_WEIGHT, 1),
            (lexicon_examples(), _LEXICON_SCORE_WEIGHT, _LEXICON_RELATION_WEIGHT),
        )
        for example in examples
        if frozenset(example[:2]) not in tested
    ]
    examples, weights = zip(*weighted, strict=True)
    pairs = [example[:2] for example in examples]
    terms, ids = number_terms(pairs)
    describe = Describer(gather_evidence(terms, *embed(terms, None)))
    return Examples(
        pairs,
        describe(ids, np.full(len(pairs), UNKNOWN, np.int8)),
        np.array([example.score or 0 for example in examples], np.float32),
        np.array([[each in example.relations for each in _ANY] for example in examples]),
        np.array(weights, np.float32),
    )


def fit(examples: Examples, rows: Ints, seed: int = 0) -> RatingModel:
    """Fit the examples numbered `rows`, each turned either way round at random."""
    random = np.random.default_rng(seed)
    vectors = load_word_vectors().vectors
    vectors = vectors / vectors.std()
    axes = random_network([vectors.shape[1], _AXES], random).weights[0] * np.float32(0.3)
    mean, spread = _input_scale(_take(examples.description, rows))
    network = random_network([len(mean), *_HIDDEN, len(REVERSED_OUTPUTS)], random)
    centre = float(np.average(examples.score, weights=examples.weights[:, 0]))
    optimizer = Adam([*network.weights, *network.biases, axes], _DECAY)

    steps = _EPOCHS * len(rows) // _BATCH
    shuffled = np.concatenate([random.permutation(rows) for _ in range(_EPOCHS)])
    for step, batch in enumerate(shuffled[: steps * _BATCH].reshape(steps, _BATCH)):
        description = _take(examples.description, batch)
        _vary_embeddings(description.mutual[:, : Embedded.COLUMNS], random)
        words = vectors[description.words] * _dropout((_BATCH, 2, len(axes)), _WORD_DROPOUT, random)
        places = (words.reshape(-1, len(axes)) @ axes).reshape(_BATCH, 2, _AXES)
        even, odd = network_inputs(description, places)
        turned = random.random(_BATCH) < 0.5
        gate = _dropout((_BATCH, len(mean)), _DROPOUT, random) / spread
        gate[turned, even.shape[1] :] *= -1
        values = forward(network, (np.concatenate([even, odd], axis=1) - mean) * gate)

        outputs = values[-1]
        outputs[turned] = outputs[turned][:, REVERSED_OUTPUTS]
        error = _error(outputs, examples, batch, centre)
        error[turned] = error[turned][:, REVERSED_OUTPUTS]
        gradients, by_input = backward(network, values, error / np.float32(_BATCH))
        by_place = _place_gradients(by_input * gate, even.shape[1], places)
        by_place[examples.weights[batch, 0] > 0] *= _RATED_SHARE
        gradients.append(words.reshape(-1, len(axes)).T @ by_place.reshape(-1, _AXES))
        optimizer.step(gradients, _RATE * min((step + 1) / _WARM_UP, 1 - step / steps))

    first = network.weights[0] / spread[:, None]
    network.biases[0][:] -= mean @ first
    network.biases[-1][:2] += centre
    axes /= load_word_vectors().vectors.std()
    return RatingModel(
        Network((axes,), (np.zeros(_AXES, np.float32),)),
        Network((first, *network.weights[1:]), network.biases),
    )


def _take(description: Description, rows: Ints) -> Description:
    return Description._make(field[rows] for field in description)


def _input_scale(description: Description) -> tuple[Floats, Floats]:
    """Each input's mean and spread. The odd inputs' mean is 0, and the places are left alone."""
    even, odd = network_inputs(description, np.zeros((len(description.words), 2, _AXES), "f4"))
    spread = np.concatenate([even.std(axis=0), odd.std(axis=0)])
    mean = np.concatenate([even.mean(axis=0), np.zeros_like(odd[0])])
    return mean, np.where(spread > 0, spread + 0.1, 1)


def _dropout(shape: tuple[int, ...], rate: float, random: np.random.Generator) -> Floats:
    kept = random.integers(256, size=shape, dtype=np.uint8) >= 256 * rate
    return kept.astype(np.float32) / np.float32(1 - rate)


def _vary_embeddings(columns: Floats, random: np.random.Generator) -> None:
    draw = random.random(len(columns))
    other = np.flatnonzero(draw < _OTHER_EMBEDDINGS)
    # Other spaces are centred, so their cosines run lower than the default encoder's.
    noisy = (columns[other, 1] - 0.2) / 0.8 + random.normal(0, _OTHER_NOISE, len(other))
    columns[other, 2], columns[other, 3] = 1, noisy.clip(-0.2, 1)
    columns[draw < _OTHER_EMBEDDINGS + _NO_EMBEDDINGS, :2] = 0


def _error(outputs: Floats, examples: Examples, batch: Ints, centre: float) -> Floats:
    """The gradient of the squared error, and of -log p(one of the possible relations)."""
    weights, logits = examples.weights[batch], outputs[:, 2:]
    possible = softmax(np.where(examples.relations[batch], logits, -np.inf), axis=1)
    error = np.zeros_like(outputs)
    error[:, 0] = weights[:, 0] * (outputs[:, 0] + centre - examples.score[batch])
    error[:, 2:] = weights[:, 1:] * (softmax(logits, axis=1) - possible)
    return error


def _place_gradients(by_input: Floats, even_width: int, places: Floats) -> Floats:
    """Undo `network_inputs`, whose last columns are the places' sum, product and difference."""
    by_sum, by_product = np.split(by_input[:, even_width - 2 * _AXES : even_width], 2, axis=1)
    by_difference = by_input[:, -_AXES:]
    by_side: Floats = np.stack([by_sum + by_difference, by_sum - by_difference], axis=1)
    by_side += by_product[:, None] * places[:, ::-1]
    return by_side
