"""A small predictor of a word from its context, in the manner of context2vec.

A word's vector is a fixed topic part, then a learned slot part. The network reads the slot
parts of the nearest tokens and the mean vector of the wider window. Against negatives from the
same batch, its output's product with a word's vector learns their pointwise mutual information.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from sensedb.network import Network
from sensedb.substitution.vectors import NEAR, SIZE, SLOT_SIZE, TOPIC_SIZE, WIDE
from sensedb_build.tables import Floats, Ints
from training.backprop import Adam, backward, forward, random_network

_BATCH = 1024
_HIDDEN = 256
_RATE = 2e-3
_OWN_RATE = 0.08
_CLASS_EXAMPLES = 10_000
_OFFSETS = np.r_[-WIDE:0, 1 : WIDE + 1]
_NEAREST = slice(WIDE - NEAR, WIDE + NEAR)


class Text(NamedTuple):
    """Word ids, with id 0 between sentences and `WIDE` zeros at each end."""

    words: Ints
    targets: Ints  # the positions to learn from, in order
    real: int  # Text from this position on is sampled, and only coherent at short range.


def fit_slots(
    text: Text, topics: Floats, pretrained: Floats, weights: Floats, random: np.random.Generator
) -> tuple[Floats, Network]:
    """Learn each word's slot part, and the network. `weights` weigh words in the wide window.

    A slot part is a projection of the word's pretrained features, so that rare words get one,
    plus an offset of its own.
    """
    network = random_network([2 * NEAR * SLOT_SIZE + SIZE, _HIDDEN, SIZE], random)
    projection = random.normal(0, 0.1, (pretrained.shape[1], SLOT_SIZE)).astype(np.float32)
    own = np.zeros((len(topics), SLOT_SIZE), np.float32)
    own_squares = np.full(len(topics), 1.0, np.float32)
    vectors = np.hstack([topics, pretrained @ projection])
    adam = Adam([*network.weights, *network.biases, projection], decay=0.01)

    steps = len(text.targets) // _BATCH
    for step, positions in enumerate(text.targets[: steps * _BATCH].reshape(steps, _BATCH)):
        near, wide = _windows(text, positions, weights)
        targets = text.words[positions]
        used, where = np.unique(np.concatenate([near.ravel(), targets]), return_inverse=True)
        features = pretrained[used]
        vectors[used, TOPIC_SIZE:] = features @ projection + own[used]

        values = forward(network, _inputs(vectors, near, wide))
        error = _softmax_error(values[-1] @ vectors[targets].T)
        gradients, input_error = backward(network, values, error @ vectors[targets])
        slot_errors = np.vstack(
            [input_error[:, :-SIZE].reshape(-1, SLOT_SIZE), error.T @ values[-1][:, TOPIC_SIZE:]]
        )
        cells = (np.ones(len(where), np.float32), where, np.arange(len(where) + 1))
        slot_gradient = csr_array(cells).T @ slot_errors

        schedule = min(step / 200, 1 - step / steps)
        adam.step([*gradients, features.T @ slot_gradient], _RATE * schedule)
        own_squares[used] += (slot_gradient**2).mean(axis=1)  # Adagrad
        own[used] -= _OWN_RATE * slot_gradient / np.sqrt(own_squares[used, None])
    return pretrained @ projection + own, network


def with_word_classes(
    network: Network, text: Text, vectors: Floats, weights: Floats, classes: Ints
) -> Network:
    """The network with one more output for each word class, learned from unambiguous words."""
    positions = text.targets[text.targets < text.real]
    labels = classes[text.words[positions]]
    # Equal numbers of each class make the outputs likelihoods, for any prior to multiply.
    samples = [positions[labels == label][:_CLASS_EXAMPLES] for label in range(classes.max() + 1)]
    positions = np.concatenate(samples)
    hidden = forward(network, _inputs(vectors, *_windows(text, positions, weights)))[1]
    regression = LogisticRegression(C=0.1, class_weight="balanced", max_iter=200)
    regression.fit(hidden, classes[text.words[positions]])
    return Network(
        (network.weights[0], np.hstack([network.weights[1], regression.coef_.T], dtype=np.float32)),
        (
            network.biases[0],
            np.hstack([network.biases[1], regression.intercept_], dtype=np.float32),
        ),
    )


def _inputs(vectors: Floats, near: Ints, wide: csr_array) -> Floats:
    return np.hstack([vectors[near, TOPIC_SIZE:].reshape(len(near), -1), wide @ vectors])


def _windows(text: Text, positions: Ints, weights: Floats) -> tuple[Ints, csr_array]:
    """The nearest words of each position, and the weights of the words in its wide window."""
    words = text.words[positions[:, None] + _OFFSETS]
    for side in (words[:, WIDE - 1 :: -1], words[:, WIDE:]):
        side *= np.logical_and.accumulate(side, axis=1)  # Stop at the sentence's edge.
    shares = weights[words] * (positions < text.real)[:, None]
    shares /= np.sqrt(1 + shares.sum(axis=1, keepdims=True))
    starts = np.arange(0, words.size + 1, 2 * WIDE)
    wide = csr_array((shares.ravel(), words.ravel(), starts), (len(words), len(weights)))
    return words[:, _NEAREST], wide


def _softmax_error(logits: Floats) -> Floats:
    """The gradient of the cross-entropy, where row `i`'s right answer is column `i`."""
    logits -= logits.max(axis=1, keepdims=True)
    np.exp(np.maximum(logits, -30, out=logits), out=logits)
    logits /= logits.sum(axis=1, keepdims=True)
    logits[np.diag_indices(len(logits))] -= 1
    return logits
