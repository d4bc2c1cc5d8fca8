"""Trains the rescoring model, on the candidates that the background and the lexicon give.

A network first learns which candidates are listed: by Soule's thesaurus, by CoInCo's crowd workers,
and by the English sheet. Lists are incomplete, so its output says little across words. A small
regression on `usage_labels.txt`, which is model-labelled (`+` fits some sense, `-` none), then
puts it on a scale where 3 means even odds that the candidate fits.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from itertools import compress
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from sensedb.labels import FORWARD, PARTS_OF_SPEECH
from sensedb.network import Network
from sensedb.text import normalize
from sensedb_build.annotate import Rater, annotate
from sensedb_build.evaluate.substitutes_data import read_items
from sensedb_build.pairs.candidates import collect
from sensedb_build.pairs.neighbours import add_neighbours
from sensedb_build.pairs.rows import unscored_pairs
from sensedb_build.pairs.settings import CandidateSettings
from sensedb_build.resources.background import load_background
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.resources.known_senses import KnownSenses, load_known_senses
from sensedb_build.select.rescore import USAGE_FILE, UsageFeatures
from sensedb_build.sources import read_word_lists, term_vectors
from sensedb_build.tables import UNKNOWN, Bools, EntryKey, Evidence, Floats, Graph, Ints, Tally
from training.known_senses import english_sheet
from training.senses_data import digest, is_reserved
from training.soule import read_soule

Listed = Mapping[EntryKey, Set[str]]

LABELS_FILE = Path(__file__).with_name("usage_labels.txt")
CANDIDATES = CandidateSettings(
    max_trusted_pairs=0, pivot=True, wordnet_synonyms=True, clean=True, neighbours=40
)
_MIN_LISTED = 3  # A shorter list says too little of what it leaves out.
_REMOVED_COPIES = 10  # A word that the sheet removes is surer to be wrong than one that it omits.
_HIDDEN, _EPOCHS = 32, 6
# The labels ask only whether a word fits; this much of "people list it" keeps common words first.
_LISTING_WEIGHT = 1.2
_EVEN_ODDS, _POINTS_PER_LOGIT = 3, 0.4  # Scores from 1 to 5 span odds from 1:150 to 150:1.


def withheld_senses() -> tuple[set[EntryKey], KnownSenses]:
    """Every third lemma's entries, and the rest of the sheet, in which they pass for rare words."""
    known = load_known_senses()
    heads = [divmod(key, len(PARTS_OF_SPEECH)) for key in known.head.tolist()]
    keys = [(known.words[word], PARTS_OF_SPEECH[pos]) for word, pos in heads]
    is_kept = np.array([digest(word)[1] % 3 > 0 for word, _ in keys])
    kept = np.flatnonzero(is_kept)
    rest = KnownSenses(
        known.words, known.head[kept], known.share[kept], known.fits[:, kept], known.topics[kept]
    )
    return set(compress(keys, ~is_kept)), rest


def english_candidates(known: KnownSenses | None = None) -> tuple[Graph, Evidence]:
    background = load_background()
    left, right = background.links.nonzero()
    pairs = unscored_pairs(background.terms, left, right, np.full(len(left), UNKNOWN), "ppdb")
    graph = collect(pairs, background.translations, CANDIDATES, Tally())
    evidence = gather_evidence(graph.terms, *term_vectors(graph.terms, None))
    graph = add_neighbours(graph, evidence, CANDIDATES)
    return annotate(graph, evidence, Rater(evidence, known)), evidence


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
    soule: dict[EntryKey, set[str]] = defaultdict(set)
    coinco: dict[EntryKey, set[str]] = defaultdict(set)
    for sense in read_soule(data / "senses" / "soule-1871.txt"):
        if not is_reserved(sense.word):
            soule[sense.word, sense.pos].update(sense.words)
    lexsub = data / "lexsub"
    for item in read_items(lexsub / "coinco-test.tsv", lexsub / "coinco-test.gold"):
        coinco[item.word, item.pos].update(item.gold)
    return [soule, coinco]


def sheet_lists(keys: Iterable[EntryKey]) -> tuple[Listed, Listed]:
    """The synonyms and near words of these entries of the sheet, and the words that they remove."""
    sheet = english_sheet()
    listed = {
        key: {m.text for sense in sheet.senses[key] for m in sense.members if m.relation != FORWARD}
        for key in keys
    }
    return listed, {key: sheet.removed[key] for key in listed if key in sheet.removed}


def _model_labels() -> tuple[Listed, Listed]:
    lists = {(normalize(line.word), line.pos): line.words for line in read_word_lists(LABELS_FILE)}
    good = {key: {normalize(w[1:]) for w in words if w[0] == "+"} for key, words in lists.items()}
    return good, {key: {normalize(w[1:]) for w in words} for key, words in lists.items()}


def _fit_listing(features: Floats, labels: Bools, source: Ints) -> Network:
    """Further inputs tell the sources apart. The result speaks as the last source would."""
    sources = np.eye(source.max() + 1, dtype=np.float32)
    model = MLPClassifier(
        (_HIDDEN,), alpha=0.01, batch_size=512, learning_rate_init=0.003, random_state=0
    )
    inputs = np.column_stack([features, sources[source]])
    for _ in range(_EPOCHS):
        model.partial_fit(inputs, labels, classes=[False, True])
    (first, second), (first_bias, second_bias) = model.coefs_, model.intercepts_
    return Network((first[: -len(sources)], second), (first_bias + first[-1], second_bias))


def _fit_scale(listing: Network, features: Floats, labels: Bools) -> Network:
    """Add a linear term to `listing`, as two opposite hidden units, and calibrate the sum."""
    listed = listing(features)[:, 0]
    linear = LogisticRegression(C=0.003).fit(features, labels).coef_[0]
    total = features @ linear + _LISTING_WEIGHT * listed
    calibration = LogisticRegression().fit(total[:, None], labels)
    slope, shift = _POINTS_PER_LOGIT * np.append(calibration.coef_, calibration.intercept_)
    hidden = np.column_stack([listing.weights[0], linear, -linear])
    output = slope * np.vstack([_LISTING_WEIGHT * listing.weights[1], [[1], [-1]]])
    output_bias = _EVEN_ODDS + shift + slope * _LISTING_WEIGHT * listing.biases[1]
    return Network((hidden, output), (np.append(listing.biases[0], [0, 0]), output_bias))


def train(data: Path) -> None:
    withheld, known = withheld_senses()
    graph, evidence = english_candidates(known)
    describe = UsageFeatures(graph, evidence, known)
    listed, removed = sheet_lists(key for key in withheld if not is_reserved(key[0]))
    parts = [labelled_rows(graph, each) for each in (*_peoples_lists(data), listed)]
    wrong = np.repeat(labelled_rows(graph, removed, removed)[0], _REMOVED_COPIES)
    parts[-1] = np.append(parts[-1][0], wrong), np.append(parts[-1][1], np.zeros(len(wrong), bool))
    features = np.vstack([describe(rows) for rows, _ in parts])
    mean, scale = features.mean(axis=0), features.std(axis=0).clip(0.1)
    source = np.repeat(np.arange(len(parts)), [len(rows) for rows, _ in parts])
    labels = np.concatenate([labels for _, labels in parts])
    listing = _fit_listing((features - mean) / scale, labels, source)
    judged, fits = labelled_rows(graph, *_model_labels())
    network = _fit_scale(listing, (describe(judged) - mean) / scale, fits)
    first = network.weights[0] / scale[:, None]
    biases = (network.biases[0] - mean @ first, network.biases[1])
    Network((first, network.weights[1]), biases).save(USAGE_FILE)
