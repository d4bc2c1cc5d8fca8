"""Compare the sense sheet with a second, independent model-labelling of 300 of its entries.

Run: python tests/benchmarks/sheet_agreement.py
"""

from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from sensedb.labels import EQUIVALENCE
from sensedb_build.evaluate.scorer import average, score_targets
from sensedb_build.sources import read_sheets

ROOT = Path(__file__).parents[2]


def words(sense):
    return {member.text for member in sense.members}


def synonyms(sense):
    return {member.text for member in sense.members if member.relation == EQUIVALENCE}


def matched(ours, theirs):
    """Pairs of places: senses are matched one to one by their shared members and topics."""
    shared = np.array(
        [[len({*words(a), *a.topics} & {*words(b), *b.topics}) for b in theirs] for a in ours]
    )
    return [(a, b) for a, b in zip(*linear_sum_assignment(-shared), strict=True) if shared[a, b]]


def main():
    first = read_sheets(sorted((ROOT / "build/recipes/senses").glob("*.csv")))
    second = read_sheets(sorted(Path(__file__).with_name("second_labels").glob("*.csv")))
    entries = {*second.senses, *second.removed}
    both = [
        (first.senses[e], second.senses[e])
        for e in entries
        if e in first.senses and e in second.senses
    ]
    matches = [matched(*pair) for pair in both]
    senses = [(a[i], b[j]) for (a, b), pairs in zip(both, matches, strict=True) for i, j in pairs]
    strict = [(w, b) for pair in senses for a, b in (pair, pair[::-1]) for w in synonyms(a)]
    several = [pair for pair in both if max(map(len, pair)) > 1]
    gold, other = (
        {n: [sorted(words(s)) for s in p[side]] for n, p in enumerate(several)} for side in (0, 1)
    )
    figures = {
        "kept or dropped alike": np.mean(
            [(e in first.senses) == (e in second.senses) for e in entries]
        ),
        "as many senses": np.mean([len(a) == len(b) for a, b in both]),
        "senses that have a match": 2 * len(senses) / sum(len(a) + len(b) for a, b in both),
        "same first sense, where either has several": np.mean(
            [(0, 0) in matched(*p) for p in several]
        ),
        "mean gap between matched shares": np.mean([abs(a.share - b.share) for a, b in senses]),
        "ARI on shared members, where either has several": average(
            score_targets(gold, other).values()
        ).ari,
        "synonyms that the other has as synonyms": np.mean([w in synonyms(b) for w, b in strict]),
        "synonyms that the other has in the sense": np.mean([w in words(b) for w, b in strict]),
    }
    print(f"{len(entries)} entries")
    for name, value in figures.items():
        print(f"{name}: {value:.3f}")


if __name__ == "__main__":
    main()
