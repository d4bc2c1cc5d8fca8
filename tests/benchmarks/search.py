"""Measure `sensedb export --format solr` on terms from shops and manuals.

Run: python tests/benchmarks/search.py [--misses] [OPTIONS OF sensedb export]

Everything in search/ is model-labelled. `terms.csv` has the terms, each with its obvious synonym if
it has one, and was written before the export existed. The export's constants were chosen on
`tuning-terms.csv` alone. `judgements.csv` says whether a pair is usable: whether someone who types
the term into the search of a shop or a manual would want results that use the expansion for it.
A pair without a judgement is printed, and counts as unusable until it has one.
"""

import csv
import subprocess
import sys
from pathlib import Path

import sensedb

FOLDER = Path(__file__).with_name("search")


def read(name):
    with (FOLDER / name).open(encoding="utf-8") as file:
        return list(csv.reader(file))[1:]


def exported(terms, options):
    """The pairs that the export gives for `terms`, as they are spelled."""
    command = [sys.executable, "-m", "sensedb", "export", "--format", "solr", *options, *terms]
    text = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    rules = dict(line.split(" => ") for line in text.splitlines() if not line.startswith("#"))
    return [(term, other) for term in terms for other in rules.get(term, "").split(", ")[1:]]


def report(name, pairs, obvious, judgements, show_misses):
    usable = sum(judgements.get(pair) == "yes" for pair in pairs)
    missed = [pair for pair in obvious if pair not in pairs]
    found = len(obvious) - len(missed)
    print(
        f"{name}: {usable} of {len(pairs)} pairs usable ({usable / len(pairs):.1%}); "
        f"the obvious synonym for {found} of {len(obvious)} terms ({found / len(obvious):.1%})"
    )
    for pair in pairs:
        if pair not in judgements:
            print("  not judged:", ",".join(pair))
    if show_misses:
        print("  missed:", "; ".join(map(" => ".join, missed)))


def main(options):
    show_misses = "--misses" in options
    options = [option for option in options if option != "--misses"]
    judgements = {(term, other): usable for term, other, usable in read("judgements.csv")}
    for name in "tuning-terms.csv", "terms.csv":
        rows = read(name)
        terms, obvious = [term for term, _ in rows], [tuple(row) for row in rows if row[1]]
        report(f"{name}, export", exported(terms, options), obvious, judgements, show_misses)
        plain = [(term, other) for term in terms for other in sensedb.synonyms(term)]
        report(f"{name}, synonyms()", plain, obvious, judgements, False)


if __name__ == "__main__":
    main(sys.argv[1:])
