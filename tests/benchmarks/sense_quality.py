"""Cross-validate the learned similarity by word: scores, ablation and reliability.

Run: python tests/benchmarks/sense_quality.py DATA [EMBEDDINGS]

DATA is the folder of research data. EMBEDDINGS, a file of word vectors, adds the rows for them.
Each fold's network is trained without the fold's lemmas, whatever their source.
"""

import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np

from sensedb.cli.output import print_table
from sensedb_build.cluster.memberships import near_best
from sensedb_build.evaluate.scorer import (
    average,
    bootstrap,
    by_target,
    score_members,
    score_targets,
)
from sensedb_build.induce import ClusterSettings, cluster_sets, set_evidence
from sensedb_build.induce.fitted import load_fitted
from sensedb_build.induce.records import to_units
from sensedb_build.run.workers import limit_cores
from sensedb_build.similarity import learned
from sensedb_build.sources import read_word_lists
from sensedb_build.tables import WordList
from training import sense_constants
from training.senses import (
    feature_tables,
    fit_folds,
    fold_of,
    gather_examples,
    held_out,
    other_tables,
    predict,
)
from training.senses_data import GOLD_SETS, is_reserved, read_examples, sheet_examples
from training.senses_other import without_background

BINS = (0, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 1.01)
ABLATIONS = {
    "sheet": ("senses", "listed", "own", "walk"),
    "vectors of neighbours": ("neighbours", "walk"),
    "walks": ("walk",),
    "plain vectors": ("embedding", "walk"),
    "shared translations": ("translations",),
}


def memberships(example, probabilities):
    return sense_constants.memberships(example, probabilities, load_fitted().granularity)


def score(example, probabilities):
    return score_members(example.senses, to_units(memberships(example, probabilities)) > 0)


def row(name, scores):
    cells = (average(scores[source]) for source in GOLD_SETS if scores[source])
    return [name, *(f"{s.f:.3f} {s.v:.3f} {s.ari:.3f} {s.clusters:4.1f}" for s in cells)]


def score_sources(predictions):
    return {name: [score(e, p) for e, p in predictions if e.source == name] for name in GOLD_SETS}


def print_reserved_sheet():
    """The shipped network on the sheet's reserved lemmas, with their own rows withheld."""
    examples = sheet_examples(is_reserved)
    tables = feature_tables(examples, gather_examples(examples))
    predictions = predict(learned.load_network(True), examples, tables)
    for name, is_several in ("several senses", True), ("one sense", False):
        mean = average(
            scores := [score(e, p) for e, p in predictions if (e.senses.shape[1] > 1) == is_several]
        )
        whole = np.mean([s.clusters == 1 for s in scores])
        print(
            f"reserved sheet entries of {name}: {len(scores)}, F {mean.f:.3f} V {mean.v:.3f} "
            f"ARI {mean.ari:.3f}, {mean.clusters:.1f} clusters for {mean.gold_clusters:.1f}, "
            f"left whole {whole:.0%}"
        )


def score_command(gold, sets, evidence, networks, **settings):
    """What `sensedb cluster` scores, with each fold's network in place of the shipped one."""
    scores = {source: [] for source in GOLD_SETS}
    for fold, network in enumerate(networks):
        with patch.object(learned, "load_network", return_value=network):
            for source, lists in sets.items():
                lists = [candidates for candidates in lists if fold_of(candidates.word) == fold]
                clusters = by_target(cluster_sets(lists, ClusterSettings(**settings), evidence))
                scores[source] += score_targets(gold[source], clusters).values()
    return scores


def print_reliability(predictions):
    """A sense stands for the gold sense that most of its words have. Memberships add up by it."""
    cells = {"computed": [], "stored": []}
    gets_two = {1: [], 2: []}
    further = {True: [], False: []}
    for example, probabilities in predictions:
        found, gold = memberships(example, probabilities), example.senses
        best = near_best(found)
        stands_for = np.eye(gold.shape[1])[(best.T.astype(int) @ gold).argmax(axis=1)]
        offered = stands_for.any(axis=0)
        truth = gold[:, offered]
        stored = to_units(found) / 100
        for senses, count in zip(gold.sum(axis=1), (stored > 0).sum(axis=1), strict=True):
            gets_two[min(senses, 2)].append(count > 1)
        is_right = gold @ stands_for.T > 0
        for right, flags in further.items():
            flags += (stored > 0)[~best & (is_right == right)].tolist()
        # A word alone in its sense, or with only one gold sense on offer, cannot be wrong.
        judged = truth.any(axis=1) & (best @ best.sum(axis=0) > 1) & (offered.sum() > 1)
        observed = truth[judged] / truth[judged].sum(axis=1, keepdims=True)
        for name, values in (("computed", found), ("stored", stored)):
            claimed = (values @ stands_for)[judged][:, offered]
            cells[name] += zip(claimed.ravel(), observed.ravel(), strict=True)
    for name, pairs in cells.items():
        claimed, observed = np.array(pairs).T
        bins = np.digitize(claimed, BINS)
        rows = [
            [
                BINS[b - 1],
                int((bins == b).sum()),
                claimed[bins == b].mean(),
                observed[bins == b].mean(),
            ]
            for b in np.unique(bins)
        ]
        print_table([f"{name} membership from", "cases", "mean", "right"], rows)
    for senses, flags in gets_two.items():
        print(f"gold senses {senses}: {np.mean(flags):.0%} of {len(flags)} words get several")
    for right, flags in further.items():
        print(f"further senses, right {right}: {np.mean(flags):.1%} of {len(flags)} are stored")


def main(data, embeddings=None):
    examples = read_examples(data)
    evidence = gather_examples(examples)
    tables = feature_tables(examples, evidence)
    networks = fit_folds(examples, tables)
    predictions = held_out(examples, tables, networks)

    folder = data / "senses"
    gold = {name: by_target(read_word_lists(folder / f"{name}.gold")) for name in GOLD_SETS}
    filtered = {
        name: [WordList(*e.target, tuple(e.words)) for e in examples if e.source == name]
        for name in GOLD_SETS
    }
    whole = {name: read_word_lists(folder / f"{name}.sets") for name in GOLD_SETS[:2]}
    everything = [words for sets in (filtered, whole) for lists in sets.values() for words in lists]
    seen = set_evidence(everything)

    scores = score_command(gold, filtered, seen, networks)
    rows = [
        row("default", scores),
        row("all candidates", score_command(gold, whole, seen, networks)),
        row("HGFC", score_command(gold, filtered, seen, networks, method="hgfc")),
        row("no own senses", score_command(gold, filtered, seen, networks, own_senses=False)),
    ]
    for name, without in ABLATIONS.items():
        fewer = feature_tables(examples, evidence, without=without)
        rows.append(
            row(f"no {name}", score_sources(held_out(examples, fewer, fit_folds(examples, fewer))))
        )
    inputs = {"": seen}
    if embeddings:
        inputs["other vectors, "] = other = set_evidence(everything, embeddings)
        networks = fit_folds(*other_tables(examples, evidence))
        for name, known in (("default", other), ("no background", without_background(other))):
            rows.append(
                row(f"other vectors, {name}", score_command(gold, filtered, known, networks))
            )
    for (prefix, known), preset in ((i, p) for i in inputs.items() for p in ("spectral*", "hgfc*")):
        rows.append(
            row(prefix + preset, score_command(gold, filtered, known, networks, preset=preset))
        )
    print_table(["F V ARI clusters", *GOLD_SETS], [[*r, "-"][: len(GOLD_SETS) + 1] for r in rows])

    for name, values in scores.items():
        low, high = (f"{end.f:.3f} {end.v:.3f} {end.ari:.3f}" for end in bootstrap(values))
        size = average(values).gold_clusters
        print(f"{name}: {len(values)} words, {size:.1f} gold clusters, 95% from {low} to {high}")
    print_reliability([(e, p) for e, p in predictions if e.source in GOLD_SETS])
    print_reserved_sheet()


if __name__ == "__main__":
    with limit_cores(1):
        main(*map(Path, sys.argv[1:]))
