"""Fits the same-sense networks of `similarity.learned`, and the numbers of `induce.fitted`."""

import json
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from sensedb.labels import PARTS_OF_SPEECH
from sensedb.metadata import ENGLISH
from sensedb.network import Network
from sensedb_build.induce.fitted import Fitted
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.resources.language import in_language
from sensedb_build.similarity.in_context import Context
from sensedb_build.similarity.learned import LEMMAS_FILE, NETWORK_FILES, as_matrices
from sensedb_build.similarity.learned_features import by_pair, describe, pairs
from sensedb_build.similarity.stack import Stack, equal_sizes
from sensedb_build.sources import embed
from sensedb_build.tables import UNKNOWN, Evidence, Floats
from training.candidates import rescored_candidates
from training.sense_constants import Prediction, fit_granularity, fit_importance
from training.senses_data import Example, digest, read_examples
from training.senses_other import distorted, planted

# Each source's share of the loss. WordNet is large, but less like what people mean by a sense.
SOURCE_SHARES = {
    "crowd": 0.16,
    "crowd in noise": 0.08,
    "wordnet-plus": 0.2,
    "twsi": 0.05,
    "wordnet": 0.12,
    "sheet": 0.25,
    "planted": 0.6,
}
NO_OWN_SENSES_SHARE = 0.3  # of a source's share again, for its sets without the target's senses
HIDDEN, PAIRS_DRAWN, BATCH, EPOCHS = 24, 250_000, 512, 3
FOLDS = 5
PENALTY = 1.5  # scikit-learn's alpha


def train(data: Path) -> None:
    examples = read_examples(data)
    evidence = gather_examples(examples)
    tables = feature_tables(examples, evidence)
    fit(examples, tables).save(NETWORK_FILES[True])
    fit(*other_tables(examples, evidence)).save(NETWORK_FILES[False])
    lemmas = sorted({example.target[0] for example in examples})
    LEMMAS_FILE.write_text(json.dumps(lemmas) + "\n", encoding="utf-8")
    granularity = fit_granularity(held_out(examples, tables, fit_folds(examples, tables)))
    Fitted(granularity, fit_importance(*rescored_candidates())).save()


def predict(
    network: Network, examples: Sequence[Example], tables: Sequence[Floats]
) -> list[Prediction]:
    return [
        (example, as_matrices(expit(network(table)).T, len(example.words)))
        for example, table in zip(examples, tables, strict=True)
    ]


def fold_of(word: str) -> int:
    return digest(word)[4] % FOLDS


def fit_folds(examples: Sequence[Example], tables: Sequence[Floats]) -> list[Network]:
    """For each fold, a network fitted without the fold's lemmas."""
    folds = np.array([fold_of(example.target[0]) for example in examples])
    kept = (np.flatnonzero(folds != fold).tolist() for fold in range(FOLDS))
    return [fit([examples[i] for i in rows], [tables[i] for i in rows]) for rows in kept]


def held_out(
    examples: Sequence[Example], tables: Sequence[Floats], networks: Sequence[Network]
) -> list[Prediction]:
    """Each example's probabilities from the network that did not see its lemma."""
    return [
        predict(networks[fold_of(example.target[0])], [example], [table])[0]
        for example, table in zip(examples, tables, strict=True)
    ]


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
    kinds = defaultdict(list)
    for index, example in enumerate(examples):
        kinds[example.own_senses, example.is_listed].append(index)
    tables: dict[int, Floats] = {}
    for (own_senses, is_listed), alike in kinds.items():
        for n, places in equal_sizes(np.array([len(examples[index].shown) for index in alike])):
            indices = [alike[place] for place in places]
            stack = stack_examples([examples[index] for index in indices], ids)
            context = Context(evidence, stack, hide_target=not is_listed)
            features = describe(evidence, stack, context, own_senses=own_senses)
            kept = {name: value for name, value in features.items() if not name.startswith(without)}
            for index, table in zip(indices, by_pair(kept), strict=True):
                tables[index] = table[pairs(n)[1] < len(examples[index].words)]
    return [tables[index] for index in range(len(examples))]


def other_tables(examples: list[Example], evidence: Evidence) -> tuple[list[Example], list[Floats]]:
    """The examples and tables for embeddings other than the default encoder's."""
    rounds = [(examples[n % 3 :: 3], other) for n, other in enumerate(distorted(evidence))]
    rounds.append(planted())
    tables = []
    for seen, other in rounds:
        # Words that the background lacks stand for another language's, which no known sense lists.
        with in_language("und" if (other.background_id == UNKNOWN).all() else ENGLISH):
            tables += feature_tables(seen, other)
    return [example for seen, _ in rounds for example in seen], tables


def same_sense_labels(example: Example) -> np.ndarray:
    first, second = pairs(len(example.words))
    return np.asarray((example.senses[first] & example.senses[second]).any(axis=1))


def fit(examples: Sequence[Example], tables: Sequence[Floats]) -> Network:
    """Minimise the log loss on pairs, drawn so that no large set or source drowns the rest."""
    sizes = np.array([len(table) for table in tables])
    weights = np.array([example.senses.shape[1] for example in examples]) ** 0.5 * sizes**0.25
    sources = np.array([example.source for example in examples])
    for source in set(sources):
        name, _, variant = source.partition(", ")
        share = SOURCE_SHARES[name] * (NO_OWN_SENSES_SHARE if variant else 1)
        weights[sources == source] *= share / weights[sources == source].sum()
    chances = np.repeat(weights / sizes / weights.sum(), sizes)
    drawn = np.random.default_rng(0).choice(len(chances), PAIRS_DRAWN, p=chances)
    features = np.vstack(tables)[drawn]
    labels = np.concatenate([same_sense_labels(example) for example in examples])[drawn]
    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-3
    model = MLPClassifier(
        (HIDDEN,),
        alpha=PENALTY,
        batch_size=BATCH,
        max_iter=EPOCHS,
        learning_rate_init=0.002,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit((features - mean) / scale, labels)
    first = model.coefs_[0] / scale[:, None]
    return Network(
        (first, model.coefs_[1]), (model.intercepts_[0] - mean @ first, model.intercepts_[1])
    )
