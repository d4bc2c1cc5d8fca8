"""Fits both rankers, with the candidates and senses of the default database.

The sense model and the candidate model learn from CoInCo's test part, TWSI's contexts and SWORDS's
development set, and confidence from SWORDS alone. No reserved lemma is learned from.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

import sensedb
from sensedb.network import Network
from sensedb.substitution.context import MODELS
from sensedb.substitution.features import DESCRIPTION_FEATURES, SENSE_FEATURES, Batch, Evidence
from sensedb.substitution.neural import EXAMPLE_FEATURES, neural_evidence
from sensedb.substitution.reader import Occurrence, Reader, read_contexts, reader_of
from sensedb.substitution.scoring import PARTS, Ranker, load_ranker
from sensedb_build.evaluate import substitutes_senses
from sensedb_build.evaluate.inventory import read_inventory, stands_for
from sensedb_build.evaluate.substitutes import offset_in
from sensedb_build.evaluate.substitutes_data import Item, read_items, spelling
from sensedb_build.evaluate.substitutes_swords import lemma_of, read_swords
from sensedb_build.tables import Floats
from training.listwise import Ranked, fit_listwise
from training.senses_data import is_reserved

# CoInCo is running text. Without a cap on each word's weight, `say` and `be` would set the tone.
SENTENCES_PER_WORD = 4
NEURAL_SENTENCES = {"coinco": SENTENCES_PER_WORD, "twsi": 8, "swords": 100}  # for each word
LEAST_SENSE_PROBABILITY = 0.15  # A sentence says little of the order within a less likely sense.
# SWORDS's judges saw only what some thesaurus or person proposed, so a candidate that they did not
# see is probably wrong. It counts as rejected, at this weight.
UNJUDGED_WEIGHT = 0.5
WITHOUT_CONTEXT = 5  # One example in so many is also learned without its context.
WITHOUT_DESCRIPTIONS = 2  # And one in so many as if its senses were induced, as most users' are.
CONFIDENCE_PENALTY = 100  # on the squared weights of the standardised features
_RANK_FREEDOM = 10  # The log probability is scaled up by this, which all but lifts its penalty.


class Example(NamedTuple):
    source: str
    occurrence: Occurrence
    weight: float
    senses: Floats  # how right each sense is, from 0 to 1
    gains: Floats  # each candidate's share of the answers
    accepted: Floats | None = None  # whether readers accept each; NaN if nobody judged it


def train(data: Path) -> None:
    with sensedb.open() as db:
        reader, found = reader_of(db.connection), learnable(db, data)
        for kind in "static", "neural":
            ranker = fit_ranker(kind, reader, found)
            for part in PARTS:
                getattr(ranker, part).save(MODELS / f"{kind}-{part}.npz")
    load_ranker.cache_clear()


def learnable(db: sensedb.Database, data: Path) -> list[Example]:
    return [one for one in examples(db, data) if not is_reserved(one.occurrence.reading.entry.word)]


def fit_ranker(kind: str, reader: Reader, found: Sequence[Example]) -> Ranker:
    if kind == "neural":
        return fit(reader, thinned(found), neural_evidence(""))
    bare = [_without_context(one) for one in found[::WITHOUT_CONTEXT] if one.accepted is None]
    return fit(reader, [*found, *bare], None)


def examples(db: sensedb.Database, data: Path) -> Iterator[Example]:
    reader, lexsub = reader_of(db.connection), data / "lexsub"
    coinco = read_items(lexsub / "coinco-test.tsv", lexsub / "coinco-test.gold")
    sentences = Counter(item[:2] for item in coinco)
    for item, occurrence in zip(coinco, occurrences(db, coinco), strict=True):
        if occurrence:
            weight = min(1, SENTENCES_PER_WORD / sentences[item[:2]])
            yield _example(reader, "coinco", item, occurrence, weight)

    inventory = read_inventory(data / "senses" / "twsi-inventory.tsv")
    twsi = substitutes_senses.read_contexts(data / "senses" / "twsi-contexts.tsv", inventory)
    for (item, sense), occurrence in zip(twsi, occurrences(db, [i for i, _ in twsi]), strict=True):
        if occurrence:
            stored = db.senses(occurrence.reading.entry.word, item.pos, exact=True)
            right = [stands_for(one, inventory[item.word]) == sense for one in stored]
            yield _example(reader, "twsi", item, occurrence, 1)._replace(
                senses=np.array(right, np.float32)
            )

    swords = read_swords(lexsub / "swords-dev.json.gz")
    for one, occurrence in zip(swords, occurrences(db, [i for i, _ in swords]), strict=True):
        if occurrence:
            candidates = reader.candidates(occurrence.reading.entry)
            texts = [lemma_of(text, one.item.pos) for text in candidates.texts]
            accepted = [one.accepts(text) if one.votes[text] else np.nan for text in texts]
            item = one.item._replace(gold=Counter(filter(one.accepts, one.votes)))
            yield _example(reader, "swords", item, occurrence, 1)._replace(
                accepted=np.array(accepted, np.float32)
            )


def occurrences(db: sensedb.Database, items: Sequence[Item]) -> list[Occurrence | None]:
    """None for an item whose word the database or the sentence lacks."""
    reader = reader_of(db.connection)
    targets = [
        None if (at := offset_in(db, item)) is None else reader.locate(*item[:3], at)
        for item in items
    ]
    read = iter(read_contexts([target for target in targets if target]))
    return [next(read)[0] if target else None for target in targets]


def _example(
    reader: Reader, source: str, item: Item, occurrence: Occurrence, weight: float
) -> Example:
    """A sense is right as far as its members are the answers, beside the sense that does best."""
    entry = reader.candidates(occurrence.reading.entry)
    counts = np.array([item.gold[spelling(text)] for text in entry.texts], np.float32)
    counts[0] = 0
    support = (counts @ entry.memberships.T.round(1)) ** 2
    shares: tuple[Any, Any] = support / (support.max() or 1), counts / (item.gold.total() or 1)
    return Example(source, occurrence, weight, *shares)


def thinned(found: Sequence[Example]) -> list[Example]:
    """Each word's first few examples from each source, as a language model is slow to read them."""
    seen = Counter[tuple[object, ...]]()
    kept = []
    for one in found:
        seen[group := (one.occurrence.reading.entry, one.source)] += 1
        if seen[group] <= NEURAL_SENTENCES[one.source]:
            kept.append(one._replace(weight=1) if one.source == "coinco" else one)
    return kept


def _without_descriptions(senses: Ranked) -> Ranked:
    """Columns past the named ones are a language model's: for members, and then for examples."""
    features = senses.features.copy()
    features[:, [SENSE_FEATURES.index(name) for name in DESCRIPTION_FEATURES]] = 0
    if features.shape[1] > len(SENSE_FEATURES):
        features[:, -EXAMPLE_FEATURES:] = 0
    return senses._replace(features=features)


def _without_context(example: Example) -> Example:
    target = example.occurrence.target._replace(has_context=False)
    return example._replace(occurrence=example.occurrence._replace(target=target))


def fit(reader: Reader, found: Sequence[Example], evidence: Evidence | None) -> Ranker:
    batch = Batch(reader, [one.occurrence for one in found], evidence)
    rows = zip(batch.senses.split(batch.sense_features()), found, strict=True)
    lists = [Ranked(features, one.senses, one.weight) for features, one in rows]
    lists += map(_without_descriptions, lists[::WITHOUT_DESCRIPTIONS])
    senses = fit_listwise(lists, hidden=6, epochs=10, any_right=True)
    ranker = Ranker(senses, senses, senses, evidence)

    probabilities = ranker.sense_probabilities(batch)
    features = batch.candidate_features(probabilities)
    lists = _lists_by_sense(batch, found, probabilities, features)
    ranker = ranker._replace(candidates=fit_listwise(lists, hidden=8, epochs=8, any_right=False))

    inputs = np.column_stack([ranker.log_probabilities(batch, probabilities, features), features])
    rows = zip(batch.candidates.split(inputs), found, strict=True)
    judged = [(values[1:], one.accepted[1:]) for values, one in rows if one.accepted is not None]
    return ranker._replace(
        confidence=fit_confidence(*map(np.concatenate, zip(*judged, strict=True)))
    )


def _lists_by_sense(
    batch: Batch, found: Sequence[Example], probabilities: Floats, features: Floats
) -> list[Ranked]:
    """The candidates of each likely sense, without the word, weighted by its probability."""
    runs, rows, inputs = batch.options(features)
    gains = np.concatenate([one.gains for one in found])[rows]
    weights = batch.senses.spread(np.array([one.weight for one in found]))
    senses = zip(runs.split(inputs), runs.split(gains), weights, probabilities, strict=True)
    return [
        Ranked(values[1:], shares[1:], weight * probability)
        for values, shares, weight, probability in senses
        if probability >= LEAST_SENSE_PROBABILITY
    ]


def fit_confidence(inputs: Floats, accepted: Floats) -> Network:
    weights = np.where(np.isnan(accepted), UNJUDGED_WEIGHT, 1)
    scaler = StandardScaler().fit(inputs)
    scaler.scale_[0] /= _RANK_FREEDOM
    model = LogisticRegression(C=1 / CONFIDENCE_PENALTY, max_iter=500)
    model.fit(scaler.transform(inputs), np.nan_to_num(accepted), weights)
    weights = (model.coef_ / scaler.scale_).T
    bias = model.intercept_ - scaler.mean_ @ weights
    return Network((weights.astype(np.float32),), (bias.astype(np.float32),))
