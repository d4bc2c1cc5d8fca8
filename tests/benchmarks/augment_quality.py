"""Print `augment`'s rewrites of 200 real sentences for judging, and how many of them it changed.

Run: python tests/benchmarks/augment_quality.py [static | neural]
It needs the NLTK corpora of augment_sentences.py.
"""

import sys

from augment_sentences import sentences

import sensedb

HELD_OUT = slice(17_000, 17_200)  # The rules and thresholds were chosen on the first 7,000.
LONG = 10  # words

if __name__ == "__main__":
    texts = sentences(0)[HELD_OUT]
    found = list(
        sensedb.augment_many(texts, seed=0, ranker=sys.argv[1] if sys.argv[1:] else "static")
    )
    for number, (text, rewrites) in enumerate(zip(texts, found, strict=True)):
        for rewrite in rewrites:
            for edit in reversed(rewrite.edits):
                text = f"{text[: edit.start]}[{edit.old} > {edit.new}]{text[edit.end :]}"
            print(number, text)
    long = [bool(one) for text, one in zip(texts, found, strict=True) if len(text.split()) >= LONG]
    edits = sum(len(rewrite.edits) for one in found for rewrite in one)
    print(f"{sum(map(bool, found))} rewrites with {edits} edits; {sum(long)} of {len(long)} long")
