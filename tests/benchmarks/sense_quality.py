"""Cross-validate the learned similarity by word: scores, ablation and reliability.

Run: python tests/benchmarks/sense_quality.py DATA [EMBEDDINGS]

DATA is the folder of research data. EMBEDDINGS, a file of word vectors, adds the rows for them.
Each fold's network is trained without the fold's lemmas, whatever their source.
"""

import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.special import expit
from sensedb_build.induce.dissolve import Tidying, pair_distances
from sensedb_build.induce.worth import support

from sensedb.cli.output import print_table
from sensedb_build.cluster.memberships import near_best
from sensedb_build.evaluate.scorer import (
    average,
    bootstrap,
    by_target,
    score_members,
    score_targets,
)
from sensedb_build.induce import ClusterSettings, agreement, cluster_sets, set_evidence
from sensedb_build.induce.methods import learned_spectral
from sensedb_build.induce.records import to_units
from sensedb_build.run.workers import limit_cores
from sensedb_build.similarity import learned
from sensedb_build.similarity.in_context import set_vectors
from sensedb_build.sources import read_word_lists
from sensedb_build.tables import WordList
from training.senses import (
    OTHER_PENALTY,
    feature_tables,
    fit,
    gather_examples,
    other_tables,
    stack_examples,
)
from training.senses_data import GOLD_SETS, digest, read_examples
from training.senses_other import without_background

FOLDS = 5
BINS = (0, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 1.01)
ABLATIONS = {
    "vectors in context, and walks": ("context", "walk"),
    "walks": ("walk",),
    "plain vectors (but in walks)": ("embedding",),
    "shared translations": ("translations",),
    "size, part of speech, target's frequency, lemma": ("word frequency of", "word same", "set"),
}


def fold_of(word):
    return digest(word)[4] % FOLDS


def fit_folds(examples, tables, *penalty):
    folds = np.array([fold_of(example.target[0]) for example in examples])
    kept = (np.flatnonzero(folds != fold) for fold in range(FOLDS))
    return [fit([examples[i] for i in rows], [tables[i] for i in rows], *penalty) for rows in kept]


def held_out(examples, tables, networks):
    """(example, its (1, n, n) probabilities) from the network that did not see its lemma."""
    return [
        (e, learned.as_matrices(expit(networks[fold_of(e.target[0])](table)).T, len(e.words)))
        for e, table in zip(examples, tables, strict=True)
    ]


def memberships(probabilities, tidying=None):
    found = learned_spectral(probabilities, probabilities, tidying)[0]
    return found[:, found.any(axis=0)]


def default(_, probabilities):
    return near_best(memberships(probabilities))


def tidier(evidence):
    """A rule that dissolves weak senses as a build does, with equal scores for all words."""
    ids = {term: index for index, term in enumerate(evidence.terms)}

    def as_in_a_build(example, probabilities):
        vectors = set_vectors(evidence, stack_examples([example], ids))
        equal = support(np.ones_like(probabilities[:, 0]))
        tidying = Tidying(pair_distances(probabilities, vectors), equal, np.inf)
        return near_best(memberships(probabilities, tidying))

    return as_in_a_build


def linkage(_, probabilities):
    labels = agreement.linked(agreement.pair_gains(probabilities)[0])
    return labels[:, None] == np.arange(labels.max() + 1)


def fixed_bar(example, probabilities):
    with patch.multiple(agreement, BASE_BAR=0.42, BAR_SLOPE=0):
        return default(example, probabilities)


def row(name, scores):
    cells = (average(scores[source]) for source in GOLD_SETS if scores[source])
    return [name, *(f"{s.f:.3f} {s.v:.3f} {s.ari:.3f} {s.clusters:4.1f}" for s in cells)]


def score_rule(predictions, rule=default):
    return {
        source: [score_members(e.senses, rule(e, p)) for e, p in predictions if e.source == source]
        for source in GOLD_SETS
    }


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
        found, gold = memberships(probabilities), example.senses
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
    as_in_a_build = tidier(evidence)
    rows = [
        row("default", scores),
        row("all candidates", score_command(gold, whole, seen, networks)),
        row("HGFC", score_command(gold, filtered, seen, networks, method="hgfc")),
        row("average linkage", score_rule(predictions, linkage)),
        row("one bar for all sets", score_rule(predictions, fixed_bar)),
        row("weak senses dissolved", score_rule(predictions, as_in_a_build)),
    ]
    for name, without in ABLATIONS.items():
        fewer = feature_tables(examples, evidence, without=without)
        rows.append(
            row(f"no {name}", score_rule(held_out(examples, fewer, fit_folds(examples, fewer))))
        )
    inputs = {"": seen}
    if embeddings:
        inputs["other vectors, "] = other = set_evidence(everything, embeddings)
        networks = fit_folds(*other_tables(examples, evidence), OTHER_PENALTY)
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
    single = [(e, p) for e, p in predictions if e.senses.shape[1] == 1 and len(e.words) >= 5]
    for rule in (default, as_in_a_build):
        share = np.mean([rule(e, p).shape[1] == 1 for e, p in single])
        print(f"{rule.__name__}: one sense for {share:.0%} of {len(single)} one-sense sets")
    print_reliability([(e, p) for e, p in predictions if e.source in GOLD_SETS])


if __name__ == "__main__":
    with limit_cores(1):
        main(*map(Path, sys.argv[1:]))
