"""Set the results of `sensedb eval senses --grid --json` beside the published grid.

Run: python tests/benchmarks/paper_grid.py DATA RESULTS
RESULTS has two lines, for WordNet+ and then CrowdClusters.
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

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


def our_grid(line):
    return {
        Plan(*(cell[field] for field in Plan._fields)): (cell["f"], cell["v"])
        for cell in json.loads(line)["grid"]
        if cell["protocol"] == "paper"
    }


def mean(grid, **wanted):
    cells = [grid[plan] for plan in grid if wanted.items() <= plan._asdict().items()]
    return "{:.3f} / {:.3f}".format(*np.mean(cells, axis=0))


def main(data, results):
    ours = map(our_grid, results.read_text("utf-8").splitlines())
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


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
