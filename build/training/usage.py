"""Trains the usage model, on the candidates that the background and the lexicon give.

A network first learns which candidates people list, from Soule's thesaurus and CoInCo's
development part. Their lists are incomplete, so its output says little across words. A small
regression on `usage_labels.txt`, which is model-labelled (`+` fits some sense, `-` none), then
puts it on a scale where 3 means even odds that the candidate fits.
"""

from collections import defaultdict
from collections.abc import Mapping, Set
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from sensedb.labels import PARTS_OF_SPEECH
from sensedb.network import Network
from sensedb.text import normalize
from sensedb_build.annotate import annotate
from sensedb_build.evaluate.substitutes_data import read_items
from sensedb_build.pairs.candidates import collect
from sensedb_build.pairs.neighbours import add_neighbours
from sensedb_build.pairs.rows import unscored_pairs
from sensedb_build.pairs.settings import CandidateSettings
from sensedb_build.resources.background import load_background
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.select.rescore import USAGE_FILE, UsageFeatures
from sensedb_build.sources import read_word_lists, term_vectors
from sensedb_build.tables import UNKNOWN, Bools, Evidence, Floats, Graph, Ints, Tally
from training.senses_data import digest
from training.soule import read_soule

Listed = Mapping[tuple[str, str], Set[str]]

LABELS_FILE = Path(__file__).with_name("usage_labels.txt")
CANDIDATES = CandidateSettings(pivot=True, wordnet_synonyms=True, clean=True, neighbours=40)
_MIN_LISTED = 3
# The labels ask only whether a word fits; this much of "people list it" keeps common words first.
_LISTING_WEIGHT = 1.2
_POINTS_PER_LOGIT = 0.4


def english_candidates() -> tuple[Graph, Evidence]:
    background = load_background()
    left, right = background.links.nonzero()
    pairs = unscored_pairs(background.terms, left, right, np.full(len(left), UNKNOWN), "ppdb")
    graph = collect(pairs, background.translations, CANDIDATES, Tally())
    evidence = gather_evidence(graph.terms, *term_vectors(graph.terms, None))
    return annotate(add_neighbours(graph, evidence, CANDIDATES), evidence), evidence


def labelled_rows(graph: Graph, good: Listed, seen: Listed | None = None) -> tuple[Ints, Bools]:
    """The rows of the entries in `good`, or only those `seen`, and which of them are good."""
    rows, labels = [], []
    for entry, (term, pos) in enumerate(zip(graph.entry_term, graph.entry_pos, strict=True)):
        key = graph.terms[term], PARTS_OF_SPEECH[pos]
        if key in good and (seen or len(good[key]) >= _MIN_LISTED):
            for row in range(graph.starts[entry], graph.starts[entry + 1]):
                text = graph.terms[graph.term[row]]
                if not seen or text in seen[key]:
                    rows.append(row)
                    labels.append(text in good[key])
    return np.array(rows), np.array(labels)


def _peoples_lists(data: Path) -> list[Listed]:
    soule: dict[tuple[str, str], set[str]] = defaultdict(set)
    coinco: dict[tuple[str, str], set[str]] = defaultdict(set)
    for sense in read_soule(data / "senses" / "soule-1871.txt"):
        if digest(sense.word)[0] % 2 == 0:
            soule[sense.word, sense.pos].update(sense.words)
    lexsub = data / "lexsub"
    for item in read_items(lexsub / "coinco-dev.tsv", lexsub / "coinco-dev.gold"):
        coinco[item.word, item.pos].update(item.gold)
    return [soule, coinco]


def _model_labels() -> tuple[Listed, Listed]:
    lists = {(normalize(line.word), line.pos): line.words for line in read_word_lists(LABELS_FILE)}
    good = {key: {normalize(w[1:]) for w in words if w[0] == "+"} for key, words in lists.items()}
    return good, {key: {normalize(w[1:]) for w in words} for key, words in lists.items()}


def _fit_listing(features: list[Floats], labels: list[Bools]) -> Network:
    """One more input tells the two sources apart; the result lies midway between them."""
    source = np.repeat(np.array([-1, 1], np.float32), [len(part) for part in features])
    model = MLPClassifier(
        (32,), alpha=0.01, batch_size=512, learning_rate_init=0.003, random_state=0
    )
    inputs = np.column_stack([np.vstack(features), source])
    for _ in range(8):
        model.partial_fit(inputs, np.concatenate(labels), classes=[False, True])
    return Network((model.coefs_[0][:-1], model.coefs_[1]), tuple(model.intercepts_))


def _fit_scale(listing: Network, features: Floats, labels: Bools) -> Network:
    """Add a linear term to `listing`, as two opposite hidden units, and calibrate the sum."""
    listed = listing(features)[:, 0]
    linear = LogisticRegression(C=0.003).fit(features, labels).coef_[0]
    total = features @ linear + _LISTING_WEIGHT * listed
    calibration = LogisticRegression().fit(total[:, None], labels)
    slope, shift = _POINTS_PER_LOGIT * np.append(calibration.coef_, calibration.intercept_)
    hidden = np.column_stack([listing.weights[0], linear, -linear])
    output = slope * np.vstack([_LISTING_WEIGHT * listing.weights[1], [[1], [-1]]])
    output_bias = 3 + shift + slope * _LISTING_WEIGHT * listing.biases[1]
    return Network((hidden, output), (np.append(listing.biases[0], [0, 0]), output_bias))


def train(data: Path) -> None:
    graph, evidence = english_candidates()
    describe = UsageFeatures(graph, evidence)
    rows, labels = zip(
        *(labelled_rows(graph, listed) for listed in _peoples_lists(data)), strict=True
    )
    features = [describe(part) for part in rows]
    mean, scale = features[0].mean(axis=0), features[0].std(axis=0).clip(0.1)
    listing = _fit_listing([(part - mean) / scale for part in features], list(labels))
    judged, fits = labelled_rows(graph, *_model_labels())
    network = _fit_scale(listing, (describe(judged) - mean) / scale, fits)
    first = network.weights[0] / scale[:, None]
    biases = (network.biases[0] - mean @ first, network.biases[1])
    Network((first, network.weights[1]), biases).save(USAGE_FILE)
