"""The static ranker beside its ablations, and beside NLTK's WordNet as a source of candidates.

Run: python tests/benchmarks/substitution_quality.py DATA [--db FILE]
DATA holds lexsub/. It needs NLTK's `wordnet` data.
"""

import argparse
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
from nltk.corpus import wordnet

import sensedb
from sensedb.cli.output import print_table
from sensedb.substitution.reader import reader_of
from sensedb.substitution.static import FEATURES, SENSE_FEATURES
from sensedb_build.evaluate.substitutes import Scores, offset_in, ranked_lemmas, score_rankings
from sensedb_build.evaluate.substitutes_data import read_items, spelling
from training import substitutes as training


def ablations(db, data):
    """The ranker trained again: with no added weight for senses, and with no senses at all."""
    kept = np.array([name not in SENSE_FEATURES for name in FEATURES])
    found = list(training.examples(db, training.development_items(data)))
    lists = training.static_lists(reader_of(db.connection), found)
    flat = [one._replace(features=one.features * kept) for one in lists]
    return {"sense emphasis": training.fit_static(lists), "senses": training.fit_static(flat)}


@cache
def from_wordnet(word, pos, *, neighbours):
    synsets = wordnet.synsets(word.replace(" ", "_"), pos)
    if neighbours:
        links = ("similar_tos", "also_sees", "verb_groups", "hypernyms", "hyponyms")
        synsets += [s for link in links for own in synsets for s in sorted(getattr(own, link)())]
    names = (spelling(name) for synset in synsets for name in synset.lemma_names())
    return [name for name in dict.fromkeys(names) if name != word]


def reranked(candidates, ranking):
    """The candidates in the ranking's order, and then those that it lacks."""
    place = {spelling(text): number for number, text in enumerate(ranking)}
    return sorted(candidates, key=lambda text: place.get(text, len(place)))


def rankings(db, items, networks):
    ours = [ranked_lemmas(db, item) for item in items]
    yield "static ranker", ours
    for name, network in networks.items():
        with patch("sensedb.substitution.reader.static_network", return_value=network):
            yield f"  without {name}", [ranked_lemmas(db, item) for item in items]
    alone = cache(lambda *entry: [found.lemma for found in db.substitutes(*entry, limit=None)])
    yield "  without context", [alone(item.word, item.pos) for item in items]
    flat = cache(lambda *entry: [found.text for found in db.paraphrases(*entry)])
    yield "flat list by score", [flat(item.word, item.pos) for item in items]
    for name, neighbours in ("WordNet synonyms", False), ("WordNet with neighbours", True):
        lists = [from_wordnet(item.word, item.pos, neighbours=neighbours) for item in items]
        yield name, lists
        yield "  in the ranker's order", list(map(reranked, lists, ours))


def inferred_share(db, items):
    """How often the part of speech is inferred rightly, where the form has more than one."""
    reader, right = reader_of(db.connection), []
    for item in items:
        offset = offset_in(db, item)
        if offset is not None and (given := reader.locate(*item[:3], offset)):
            found = reader.locate(given.slot.form, None, item.context, offset)
            if found and len({reading.entry.pos for reading in found.readings}) > 1:
                right.append(found.readings[0].entry.pos == item.pos)
    return f"{np.mean(right):.1%} of {len(right):,}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--db")
    options = parser.parse_args()
    db = sensedb.open(options.db)
    networks = ablations(db, options.data)
    for name in ("semeval-trial", "coinco-test"):
        file = options.data / "lexsub" / f"{name}.tsv"
        items = read_items(file, file.with_suffix(".gold"))
        found = rankings(db, items, networks)
        rows = [(label, *score_rankings(items, lists)) for label, lists in found]
        print_table([name, *Scores._fields], rows)
        print(f"Part of speech inferred: {inferred_share(db, items)}\n")


if __name__ == "__main__":
    main()
