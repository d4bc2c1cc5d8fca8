"""Score ready clusters, or the senses in a database, against gold clusters."""

import random
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import sensedb
from sensedb.errors import InputError
from sensedb_build.evaluate.inventory import (
    Inventory,
    inventory_clusters,
    is_inventory,
    read_inventory,
    score_inventory,
)
from sensedb_build.evaluate.results import Evaluation, Result
from sensedb_build.evaluate.scorer import Clustering, Target, by_target, score_targets
from sensedb_build.evaluate.wordnet_gold import wordnet_gold
from sensedb_build.induce import ClusterSettings, trained_on
from sensedb_build.sources import read_word_lists

LEAST_SHARED_WORDS = 3  # the smallest set of the released WordNet+


class Gold(NamedTuple):
    """Reference clusters, by target, under a name for reports."""

    name: str
    clusters: Mapping[Target, Clustering]
    inventory: Inventory | None = None

    def shared_words(
        self, lists: Mapping[Target, Clustering], name: str
    ) -> dict[Target, list[str]]:
        """For each target, the gold's words that `lists` has too, in its order."""
        shared = {}
        for target, clusters in self.clusters.items():
            known = set().union(*clusters)
            words = (word for words in lists.get(target, ()) for word in words if word in known)
            if distinct := list(dict.fromkeys(words)):
                shared[target] = distinct
        if not shared:
            raise InputError(f"{name} and {self.name} share no word under the same target")
        return shared


def read_gold(path: Path) -> Gold:
    """Read `word.pos :: a b c_d` lines, one a cluster, or else an inventory."""
    if is_inventory(path):
        inventory = read_inventory(path)
        return Gold(path.name, inventory_clusters(inventory), inventory)
    clusters = by_target(line for line in read_word_lists(path) if line.words)
    if not clusters:
        raise InputError(f"{path}: expected gold clusters, but no line has a word after `::`")
    return Gold(path.name, clusters)


def evaluate_clusters(gold: Gold, clusters: Mapping[Target, Clustering], name: str) -> Evaluation:
    """Score clusters that were made elsewhere."""
    words = gold.shared_words(clusters, name)
    result = Result(name, None, score_targets(gold.clusters, clusters))
    return Evaluation(gold.name, gold.clusters, words, [result])


def evaluate_database(gold: Gold, db: sensedb.Database, method: str | None = None) -> Evaluation:
    """Score the members that a lookup lists, in the default clustering or that of `method`."""
    stored = {target: _stored_clusters(db, target, method) for target in gold.clusters}
    evaluation = evaluate_clusters(gold, stored, Path(db.path).name)
    if gold.inventory:
        evaluation.inventory = score_inventory(gold.inventory, db, method)
    recipe = db.info().recipe
    settings = {key: recipe[key] for key in ClusterSettings.model_fields if key in recipe}
    if "learned" in ClusterSettings(**settings).plan:
        # No model had a hand in a given sense.
        given = {
            t[0] for t in stored if any(s.origin == "given" for s in db.senses(*t, exact=True))
        }
        evaluation.flag_training(trained_on() - given)
    return evaluation


def score_database(path: Path, gold: Path) -> dict[str, Any]:
    """The summary that a build stores for one of its recipe's gold sets."""
    with sensedb.open(path) as db:
        return evaluate_database(read_gold(gold), db).summary()


def sample_targets(db: sensedb.Database, wordnet: Any, size: int, seed: int = 0) -> list[Target]:
    """Random entries that WordNet can judge: of several senses, and with words in common."""
    entries: list[Target] = list(db.entries())
    random.Random(seed).shuffle(entries)
    sample = []
    for target in entries:
        clusters = by_target(wordnet_gold(wordnet, [target])).get(target, [])
        if len(clusters) > 1:
            shared = set().union(*clusters) & set().union(*_stored_clusters(db, target))
            if len(shared) >= LEAST_SHARED_WORDS:
                sample.append(target)
                if len(sample) == size:
                    break
    return sorted(sample)


def _stored_clusters(db: sensedb.Database, target: Target, method: str | None = None) -> Clustering:
    senses = db.senses(*target, method=method, exact=True)
    return [[member.text for member in sense.members] for sense in senses]
