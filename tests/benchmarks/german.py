"""Scores a German database against OpenThesaurus, whose synsets its contributors wrote.

python tests/benchmarks/german.py german.db /usr/share/openthesaurus-de/openthesaurus.txt [dev]

Words whose SHA-256 begins with an even byte are for development, and the others are reserved.
"""

import re
import sys
from collections import defaultdict
from hashlib import sha256
from pathlib import Path

from sklearn.metrics import roc_auc_score

import sensedb
from sensedb.text import normalize
from sensedb_build.evaluate.scorer import average, score

LEAST_SHARED = 4  # members that an entry's senses share with its synsets


def read_synsets(path):
    synsets = defaultdict(list)
    for line in Path(path).read_text("utf-8").splitlines():
        if not line.startswith("#"):
            words = {normalize(re.sub(r"\(.*?\)", "", word)) for word in line.split(";")}
            for word in words:
                synsets[word].append(words - {word})
    return synsets


def main(database, thesaurus, part="reserved"):
    synsets, scores, pairs = read_synsets(thesaurus), defaultdict(list), []
    with sensedb.open(database) as db:
        for word, pos in db.entries():
            if word not in synsets or sha256(word.encode()).digest()[0] % 2 == (part == "dev"):
                continue
            gold, synonyms = list(map(sorted, synsets[word])), set().union(*synsets[word])
            listed = [p for p in db.paraphrases(word, pos, exact=True) if p.text in synsets]
            pairs += [(p.text in synonyms, p.score) for p in listed]
            senses = [[m.text for m in s.members] for s in db.senses(word, pos, exact=True)]
            members = sorted(set().union(*senses))
            if len(synonyms.intersection(members)) >= LEAST_SHARED:
                scores["sensedb"].append(score(gold, senses))
                scores["one cluster"].append(score(gold, [members]))
    for name, each in scores.items():
        mean = average(each)
        print(
            f"{name}: F {mean.f:.2f}, V {mean.v:.2f}, ARI {mean.ari:.2f}, {mean.clusters:.1f} "
            f"clusters for the gold's {mean.gold_clusters:.1f}, on {len(each):,} entries"
        )
    print(f"scores: AUC {roc_auc_score(*zip(*pairs, strict=True)):.2f} on {len(pairs):,} pairs")


if __name__ == "__main__":
    main(*sys.argv[1:])
