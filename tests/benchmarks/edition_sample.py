"""Print random entries to judge: python tests/benchmarks/edition_sample.py given|induced SEED [N]

They are drawn from the entries of the 20,000 commonest content lemmas.
"""

import random
import sys

import sensedb
from edition import commonest_content_lemmas

SHOWN = 5


def main(origin, seed, count=100):
    entries = {}
    for lemma in commonest_content_lemmas(20_000):
        for sense in sensedb.senses(lemma, exact=True):
            if sense.origin == origin:
                entries.setdefault((sense.word, sense.pos), []).append(sense)
    for senses in random.Random(int(seed)).sample(list(entries.values()), int(count)):
        for sense in senses:
            members = ", ".join(member.text for member in sense.members[:SHOWN])
            print(sense.id, f"{sense.weight:.0%}", members, sense.definition or "", sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
