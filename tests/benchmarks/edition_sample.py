"""Print random common words to judge: python tests/benchmarks/edition_sample.py SEED"""

import random
import sys

import sensedb
from edition import commonest_content_lemmas

SHOWN = 5

for lemma in random.Random(int(sys.argv[1])).sample(commonest_content_lemmas(5000), 100):
    senses = sensedb.senses(lemma, exact=True)
    for sense in senses:
        if sense.pos == senses[0].pos:
            print(f"{sense.id}\t{', '.join(member.text for member in sense.members[:SHOWN])}")
