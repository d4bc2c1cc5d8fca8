"""Set the results of `sensedb eval senses --grid --per-word --json` beside the published grid.

Run: python tests/benchmarks/paper_grid.py DATA RESULTS
RESULTS has two lines, for WordNet+ and then CrowdClusters.
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from sensedb_build.evaluate.scorer import Score, average, bootstrap
from sensedb_build.induce.settings import Plan
from sensedb_build.similarity.paper import SIMILARITIES

PUBLISHED_NAMES = ["PPDB2.0Score", "simPPDB.cos", "simPPDB.JS", "simTRANS", "simDISTRIB"]


def published_grids(path):
    names = dict(zip(PUBLISHED_NAMES, SIMILARITIES, strict=True))
    grids = {"wordnet": {}, "crowd": {}}
    for row in csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"):
        similarities = names[row["sim"]], names[row["choose_k_sim"]]
        plan = Plan(row["algorithm"].lower(), *similarities, row["entailments"] == "True")
        for gold, grid in grids.items():
            grid[plan] = float(row[f"{gold}_f"]), float(row[f"{gold}_v"])
    return grids.values()


def our_grid(result):
    return {
        Plan(*(cell[field] for field in Plan._fields)): (cell["f"], cell["v"])
        for cell in result["grid"]
        if cell["protocol"] == "paper"
    }


def mean(grid, **wanted):
    cells = [grid[plan] for plan in grid if wanted.items() <= plan._asdict().items()]
    return "{:.3f} / {:.3f}".format(*np.mean(cells, axis=0))


def print_leads(result):
    """Each preset's lead over SEMCLUST, with the 95% interval of a paired bootstrap."""
    methods = {
        row["method"]: {(word["word"], word["pos"]): word for word in row["per_word"]}
        for row in [result, *result["others"]]
        if row["protocol"] == "paper"
    }
    for name in ("Spectral*", "HGFC*"):
        leads = [
            Score(
                *(ours[key] - methods["SEMCLUST"][target][key] for key in Score._fields)
            )._replace(gold_clusters=ours["gold_clusters"])
            for target, ours in methods[name].items()
        ]
        ends = [score._asdict() for score in (average(leads), *bootstrap(leads))]
        for metric in ("f", "v", "ari"):
            lead = "{:+.3f} ({:+.3f} to {:+.3f})".format(*(end[metric] for end in ends))
            print(f"{result['gold']}: {name} less SEMCLUST, {metric} {lead}")


def main(data, path):
    results = list(map(json.loads, path.read_text("utf-8").splitlines()))
    ours = map(our_grid, results)
    pairs = list(zip(ours, published_grids(data / "senses" / "published-grid.tsv"), strict=True))
    groups = {f"On `{name}`": {"similarity": name} for name in SIMILARITIES} | {
        "Without entailment": {"entailment": False},
        "With entailment": {"entailment": True},
        "HGFC": {"method": "hgfc"},
        "Spectral": {"method": "spectral"},
    }
    print("| Mean F / V of the cells | WordNet+ | published | CrowdClusters | published |")
    print("|---|---|---|---|---|")
    for name, wanted in groups.items():
        print("|", " | ".join([name, *(mean(g, **wanted) for pair in pairs for g in pair)]), "|")
    for gold, (grid, published) in zip(["WordNet+", "CrowdClusters"], pairs, strict=True):
        rho = spearmanr([sum(grid[plan]) for plan in grid], [sum(published[plan]) for plan in grid])
        print(f"{gold}: rho of F + V over the cells, ours and published, {rho.statistic:.2f}")
    for result in results:
        print_leads(result)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
