"""The substitution rankers, trained on CoInCo's test part and the default database."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import sensedb
from sensedb.network import Network
from sensedb.substitution.masked_model import MaskedModel
from sensedb.substitution.neural import DEFAULT_MODEL, NEURAL_FILE, neural_features, neural_network
from sensedb.substitution.reader import Occurrence, Reader, reader_of
from sensedb.substitution.static import STATIC_FILE, static_network
from sensedb_build.evaluate.substitutes import offset_in
from sensedb_build.evaluate.substitutes_data import Item, read_items, spelling
from sensedb_build.tables import Floats
from training.listwise import Ranked, fit_ranker

# CoInCo is running text. Without a cap on each word's weight, `say` and `be` would set the tone.
_SENTENCES_PER_WORD = 4
_WITHOUT_CONTEXT = 3  # One example in so many is also learned without its context.
_NEURAL_EXAMPLES = 3000


class Example(NamedTuple):
    occurrence: Occurrence
    gains: Floats  # each candidate's share of the answers, times the example's weight


def train(data: Path) -> None:
    with sensedb.open() as db:
        found = list(examples(db, development_items(data)))
        fit_static(static_lists(reader_of(db.connection), found)).save(STATIC_FILE)
        static_network.cache_clear()
        fit_neural(neural_lists(reader_of(db.connection), found)).save(NEURAL_FILE)
        neural_network.cache_clear()


def development_items(data: Path) -> list[Item]:
    return read_items(data / "lexsub" / "coinco-test.tsv", data / "lexsub" / "coinco-test.gold")


def examples(db: sensedb.Database, items: Sequence[Item]) -> Iterator[Example]:
    """The items whose word the database has, and their sentence holds."""
    reader = reader_of(db.connection)
    sentences = Counter((item.word, item.pos) for item in items)
    for item in items:
        offset = offset_in(db, item)
        if offset is None:
            continue
        if occurrence := reader.locate(item.word, item.pos, item.context, offset):
            counts = [
                item.gold[spelling(form.lemma)] for form in reader.forms(occurrence.readings[0])
            ]
            weight = min(1, _SENTENCES_PER_WORD / sentences[item.word, item.pos])
            yield Example(occurrence, np.array(counts, np.float32) * (weight / item.gold.total()))


def static_lists(reader: Reader, found: Sequence[Example]) -> list[Ranked]:
    contexts = [(example, example.occurrence.surroundings) for example in found]
    contexts += [(example, None) for example in found[::_WITHOUT_CONTEXT]]
    return [
        Ranked(reader.features(occurrence.readings[0], surroundings), gains)
        for (occurrence, gains), surroundings in contexts
    ]


def fit_static(lists: Sequence[Ranked]) -> Network:
    return fit_ranker(lists, hidden=12, members=4, epochs=6)


def neural_lists(reader: Reader, found: Sequence[Example]) -> list[Ranked]:
    """The model is slow, so take a sample, of the words that have the fewest sentences."""
    model = MaskedModel(DEFAULT_MODEL)
    seen = Counter[int]()
    turns = []
    for occurrence, gains in found:
        seen[entry := occurrence.readings[0].entry.id] += 1
        turns.append(seen[entry] if gains.any() else len(found))
    sample = (found[i] for i in np.argsort(turns, kind="stable")[:_NEURAL_EXAMPLES])
    return [
        Ranked(neural_features(model, reader, occurrence, occurrence.readings[0]), gains)
        for occurrence, gains in sample
    ]


def fit_neural(lists: Sequence[Ranked]) -> Network:
    return fit_ranker(lists, hidden=12, members=4, epochs=15)
