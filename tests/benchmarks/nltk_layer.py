"""Time the same lines of code on `sensedb.wordnet` and on NLTK's reader.

Run: python tests/benchmarks/nltk_layer.py
It needs NLTK's `wordnet` data. Times are CPU times, the best of three fresh processes.
"""

from random import Random
from tempfile import TemporaryDirectory

from lookup import PEERS, WORDS, measure, print_rows
from wordfreq import top_n_list

IMPORTS = {"sensedb": "from sensedb import wordnet", "nltk": "from nltk.corpus import wordnet"}
CALLS = {
    "lemma_names()": PEERS["nltk"][1],
    "lemmas()": "[m.name() for s in wordnet.synsets(word) for m in s.lemmas()]",
}
HEADER = "", "Start and first lookup, ms", "Memory, MB", "New word, µs", "Names", "Repeated, µs"


def main():
    words = Random(0).sample([word for word in top_n_list("en", 20_000) if word.isalpha()], WORDS)
    rows = []
    with TemporaryDirectory() as compiled:
        caching = {"PYTHONPYCACHEPREFIX": compiled, "PYTHONDONTWRITEBYTECODE": ""}
        for call, expression in CALLS.items():
            PEERS.update({peer: (line, expression) for peer, line in IMPORTS.items()})
            ours, theirs = (measure(peer, words, 3, **caching) for peer in IMPORTS)
            ratios = [a / b for a, b in zip(theirs, ours, strict=True)]
            for name, values in ("sensedb", ours), ("nltk", theirs), ("nltk / sensedb", ratios):
                rows.append((f"{call}: {name}", *(f"{value:.1f}" for value in values)))
    print_rows(HEADER, rows)


if __name__ == "__main__":
    main()
