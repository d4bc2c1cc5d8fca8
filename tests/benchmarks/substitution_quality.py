"""Both rankers on the development data, cross-validated by lemma.

Run: python tests/benchmarks/substitution_quality.py DATA [static] [neural]
DATA holds lexsub/ and senses/. Each item is scored by a ranker that was fitted without its lemma.
The neural ranker is scored on every fifth item of CoInCo.
"""

import sys
from functools import cache
from pathlib import Path
from unittest.mock import patch
from zlib import crc32

import numpy as np

import sensedb
from sensedb.cli.output import print_table
from sensedb.substitution import neural
from sensedb.substitution.reader import reader_of
from sensedb_build.evaluate import substitutes_senses
from sensedb_build.evaluate.inventory import read_inventory
from sensedb_build.evaluate.substitutes import ranked, score_rankings
from sensedb_build.evaluate.substitutes_data import read_items
from sensedb_build.evaluate.substitutes_swords import read_swords, score_swords
from training import substitutes as training

FOLDS = 4


def cross_validate(db, data, kind):
    reader, found = reader_of(db.connection), training.learnable(db, data)

    @cache
    def fitted(fold):
        others = [one for one in found if fold_of(one.occurrence.reading.entry.word) != fold]
        return training.fit_ranker(kind, reader, others)

    def by_fold(items, answer):
        """Each fold's places among the items, with what `answer` makes of them."""
        lemmas = [
            occurrence.reading.entry.word if occurrence else item.word
            for item, occurrence in zip(items, training.occurrences(db, items), strict=True)
        ]
        for fold in range(FOLDS):
            places = [place for place, lemma in enumerate(lemmas) if fold_of(lemma) == fold]
            with patch("sensedb.substitution.ranking.ranker_named", return_value=fitted(fold)):
                yield places, answer(places)

    def rankings(items):
        parts = by_fold(items, lambda places: ranked(db, [items[p] for p in places], kind))
        found = {p: one for places, part in parts for p, one in zip(places, part, strict=True)}
        return [found[place] for place in range(len(items))]

    for name, step in ("semeval-trial", 1), ("coinco-test", 5 if kind == "neural" else 1):
        items = read_items(data / f"lexsub/{name}.tsv", data / f"lexsub/{name}.gold")[::step]
        yield name, score_rankings(items, ([s.lemma for s in one] for one in rankings(items)))

    swords = read_swords(data / "lexsub/swords-dev.json.gz")
    yield "swords-dev", score_swords(swords, rankings([one.item for one in swords]))

    inventory = read_inventory(data / "senses/twsi-inventory.tsv")
    twsi = substitutes_senses.read_contexts(data / "senses/twsi-contexts.tsv", inventory)

    def score_senses(places):
        return substitutes_senses.score_senses(db, [twsi[p] for p in places], inventory, kind)

    parts = np.array([part for _, part in by_fold([one.item for one in twsi], score_senses)])
    shares = np.average(parts[:, 1:], axis=0, weights=parts[:, 0])
    yield "twsi", substitutes_senses.SenseScores(len(twsi), *(100 * shares).tolist())


def fold_of(lemma):
    return crc32(lemma.encode()) % FOLDS


def remembering(read):
    """The language model's evidence is the same in every fold, so it is computed once."""
    known = {}

    def remembered(model, reader, occurrence):
        key = occurrence.target.slot, occurrence.reading[:2]
        if key not in known:
            known[key] = read(model, reader, occurrence)
        return known[key]

    return remembered


if __name__ == "__main__":
    with sensedb.open() as db, patch.object(neural, "_read", remembering(neural._read)):
        for kind in sys.argv[2:] or ["static", "neural"]:
            for name, scores in cross_validate(db, Path(sys.argv[1]), kind):
                print_table([kind, *scores._fields], [(name, *scores)])
