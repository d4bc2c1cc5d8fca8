"""Train the same-sense networks of `similarity.learned`."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit

from sensedb.labels import PARTS_OF_SPEECH
from sensedb.network import Network
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.similarity.learned import LEMMAS_FILE, NETWORK_FILES
from sensedb_build.similarity.learned_features import by_pair, describe, pairs
from sensedb_build.similarity.learned_space import load_space, set_vectors
from sensedb_build.similarity.stack import Stack, equal_sizes
from sensedb_build.sources import embed
from sensedb_build.tables import Evidence, Floats
from training.backprop import Adam, backward, forward, random_network
from training.senses_data import Example, read_examples
from training.senses_other import distorted, planted
from training.senses_space import make_space

# The share of the loss. The thesauri are large, but less like what people mean by a sense.
SOURCE_SHARES = {
    "crowd": 0.22,
    "crowd in noise": 0.12,
    "wordnet-plus": 0.3,
    "twsi": 0.07,
    "soule": 0.08,
    "wordnet": 0.25,
    "planted": 0.15,
}
HIDDEN, STEPS, BATCH, RATE = 16, 1500, 512, 0.01
# On the weights. The network for other embeddings has more kinds of input to tell apart.
PENALTY, OTHER_PENALTY = 8e-3, 3e-3


def train(data: Path) -> None:
    make_space()
    load_space.cache_clear()
    examples = read_examples(data)
    train_networks(examples, gather_examples(examples))


def train_networks(examples: list[Example], evidence: Evidence) -> None:
    fit(examples, feature_tables(examples, evidence)).save(NETWORK_FILES[True])
    fit(*other_tables(examples, evidence), OTHER_PENALTY).save(NETWORK_FILES[False])
    lemmas = sorted({example.target[0] for example in examples})
    LEMMAS_FILE.write_text(json.dumps(lemmas) + "\n", encoding="utf-8")


def gather_examples(examples: Sequence[Example], embeddings: Path | None = None) -> Evidence:
    terms = sorted({word for example in examples for word in (example.target[0], *example.shown)})
    return gather_evidence(terms, *embed(terms, embeddings))


def stack_examples(examples: Sequence[Example], ids: Mapping[str, int]) -> Stack:
    return Stack(
        np.array([ids[example.target[0]] for example in examples]),
        np.array([PARTS_OF_SPEECH.index(example.target[1]) for example in examples]),
        np.array([[ids[word] for word in example.shown] for example in examples]),
    )


def feature_tables(
    examples: Sequence[Example], evidence: Evidence, *, without: tuple[str, ...] = ()
) -> list[Floats]:
    """Each example's (labelled pairs, columns). An ablation goes `without` some features."""
    ids = {term: index for index, term in enumerate(evidence.terms)}
    tables: dict[int, Floats] = {}
    for n, indices in equal_sizes(np.array([len(example.shown) for example in examples])):
        stack = stack_examples([examples[index] for index in indices], ids)
        features = describe(evidence, stack, set_vectors(evidence, stack))
        features = {name: value for name, value in features.items() if not name.startswith(without)}
        for index, table in zip(indices.tolist(), by_pair(features), strict=True):
            tables[index] = table[pairs(n)[1] < len(examples[index].words)]
    return [tables[index] for index in range(len(examples))]


def other_tables(examples: list[Example], evidence: Evidence) -> tuple[list[Example], list[Floats]]:
    """The examples and tables for embeddings other than the default encoder's."""
    rounds = [(examples, other) for other in distorted(evidence)] + [planted()]
    return (
        [example for seen, _ in rounds for example in seen],
        [table for seen, other in rounds for table in feature_tables(seen, other)],
    )


def same_sense_labels(example: Example) -> Floats:
    first, second = pairs(len(example.words))
    return np.asarray((example.senses[first] & example.senses[second]).any(axis=1), np.float32)


def fit(examples: Sequence[Example], tables: Sequence[Floats], penalty: float = PENALTY) -> Network:
    """Minimise the log loss on pairs, drawn so that no large set or source drowns the rest."""
    random = np.random.default_rng(0)
    sizes = np.array([len(table) for table in tables])
    weights = np.array([example.senses.shape[1] for example in examples]) ** 0.5 * sizes**0.25
    sources = np.array([example.source for example in examples])
    for source in set(sources):
        weights[sources == source] *= SOURCE_SHARES[source] / weights[sources == source].sum()
    chances = np.repeat(weights / sizes / weights.sum(), sizes)
    drawn = random.choice(len(chances), (STEPS, BATCH), p=chances)
    features = np.vstack(tables)
    labels = np.concatenate([same_sense_labels(example) for example in examples])[:, None]
    sample = features[drawn[:100].ravel()]
    mean, scale = sample.mean(axis=0), sample.std(axis=0) + 1e-3

    network = random_network([len(mean), HIDDEN, 1], random)
    optimizer = Adam([*network.weights, *network.biases])
    for step, batch in enumerate(drawn):
        values = forward(network, (features[batch] - mean) / scale)
        gradients, _ = backward(network, values, (expit(values[-1]) - labels[batch]) / BATCH)
        for gradient, weight in zip(gradients, network.weights, strict=False):
            gradient += penalty * weight
        optimizer.step(gradients, RATE * (1 - step / STEPS))
    first = network.weights[0] / scale[:, None]
    return Network(
        (first, *network.weights[1:]), (network.biases[0] - mean @ first, *network.biases[1:])
    )
