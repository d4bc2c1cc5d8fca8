"""Time the rankers on CoInCo, and `augment_many` beside nlpaug's WordNet augmenter.

Run: python tests/benchmarks/substitution.py DATA
DATA holds lexsub/. It needs NLTK's wordnet, averaged_perceptron_tagger_eng and the corpora of
augment_sentences.py. Times are CPU times.
"""

import subprocess
import sys
import time
from pathlib import Path

import nltk
from augment_sentences import sentences
from nlpaug.augmenter.word import SynonymAug
from threadpoolctl import threadpool_limits

import sensedb
from sensedb_build.evaluate.substitutes import offset_in
from sensedb_build.evaluate.substitutes_data import read_items

FIRST_CALL = """
import time, sensedb
sensedb.substitutes("bug", context="A bug bit me.", ranker="neural")
print(time.process_time())"""


def two_passes(answer, inputs):
    """Microseconds for each input: when its words are new to the process, and when they are not."""
    times = []
    for _ in range(2):
        start = time.process_time()
        for _ in answer(inputs):
            pass
        times.append(f"{(time.process_time() - start) / len(inputs) * 1e6:,.0f} µs")
    return ", then ".join(times)


def main(data):
    nltk.data.find("taggers/averaged_perceptron_tagger_eng/")  # nlpaug would try to download it.
    with sensedb.open() as db:
        queries = [
            {"word": item.word, "pos": item.pos, "context": item.context, "offset": offset}
            for item in read_items(
                data / "lexsub/coinco-test.tsv", data / "lexsub/coinco-test.gold"
            )
            if (offset := offset_in(db, item)) is not None
        ]
    with sensedb.open() as db:
        db.substitutes("bug", context="A bug bit me.")  # Loads the models.
        print("static:", two_passes(db.substitutes_many, queries))
        db.substitutes(**queries[0], ranker="neural")
        print(
            "neural:", two_passes(lambda q: db.substitutes_many(q, ranker="neural"), queries[::50])
        )
    first = float(subprocess.check_output([sys.executable, "-c", FIRST_CALL]))
    print(f"neural, first call of a process: {first:.1f} s")

    texts, peer = sentences(0)[:20_000], SynonymAug(aug_src="wordnet", aug_p=0.15)
    peer.augment(texts[0])
    with sensedb.open() as db:
        print("augment_many:", two_passes(db.augment_many, texts))
    print("nlpaug:", two_passes(lambda texts: map(peer.augment, texts), texts))


if __name__ == "__main__":
    with threadpool_limits(1):
        main(Path(sys.argv[1]))
