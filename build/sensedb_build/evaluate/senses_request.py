"""From the options of `sensedb eval senses` to its evaluations, one for each gold set."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import sensedb
from sensedb.errors import InputError, UsageError
from sensedb.export.text import cluster_line
from sensedb.files import replacing
from sensedb_build.evaluate.results import GOLD_WORDS, Evaluation
from sensedb_build.evaluate.scorer import Target, by_target
from sensedb_build.evaluate.senses import (
    Gold,
    evaluate_clusters,
    evaluate_database,
    read_gold,
    sample_targets,
)
from sensedb_build.evaluate.sets import (
    Candidates,
    add_baselines,
    candidates_by_protocol,
    evaluate_method,
)
from sensedb_build.evaluate.wordnet_gold import load_wordnet, wordnet_gold
from sensedb_build.induce import ClusterSettings, set_evidence
from sensedb_build.sources import read_word_lists
from sensedb_build.tables import Evidence, WordList

WORDNET = Path("wordnet")  # in place of a gold file, asks for gold generated from WordNet


@dataclass(frozen=True)
class Request:
    """What to score against each of `gold`.

    That is a file of finished `clusters`, or a file of candidate `sets` to cluster with `settings`,
    one file for each gold set. With neither, it is the senses stored in `db`.
    """

    gold: Sequence[Path]
    clusters: Sequence[Path]
    sets: Sequence[Path]
    db: Path | None
    settings: ClusterSettings
    embeddings: Path | None
    alignments: Sequence[str]
    protocols: Sequence[str]
    baselines: bool
    grid: bool
    sample: int
    save_gold: Path | None

    def __post_init__(self) -> None:
        if bool(self.clusters) + bool(self.sets) + (self.db is not None) > 1:
            raise UsageError("give only one of --clusters, --sets and --db")
        if len(self.clusters or self.sets or self.gold) != len(self.gold):
            raise UsageError("give one --clusters or --sets file for each gold set, in their order")
        if not self.sets:
            # A database holds a clustering by each method, so --method may choose among them.
            allowed = ClusterSettings(method=None if self.clusters else self.settings.method)
            if self.grid or self.settings.plan != allowed.plan:
                raise UsageError("--grid and the settings of a method need candidates: give --sets")
        if self.save_gold:
            if list(self.gold) != [WORDNET]:
                raise UsageError("--save-gold saves the generated gold: give `wordnet` as GOLD")
            if self.save_gold.exists():
                raise UsageError(f"{self.save_gold} exists; --save-gold needs a new file")

    def run(self) -> Iterator[Evaluation]:
        if self.sets:
            return map(self._score_sets, self.gold, self.sets)
        if self.clusters:
            return map(self._score_clusters, self.gold, self.clusters)
        return map(self._score_database, self.gold)

    def _score_sets(self, gold_path: Path, path: Path) -> Evaluation:
        sets = by_target(read_word_lists(path))
        gold = self._wordnet_gold(sets) if gold_path == WORDNET else read_gold(gold_path)
        words = gold.shared_words(sets, path.name)
        protocols = candidates_by_protocol(words, sets, self.protocols)
        evidence = self._evidence(protocols.values())
        evaluation = evaluate_method(gold, words, protocols, self.settings, evidence)
        if self.baselines or self.grid:
            add_baselines(evaluation, protocols, evidence, grid=self.grid)
        return evaluation

    def _score_clusters(self, gold_path: Path, path: Path) -> Evaluation:
        clusters = by_target(read_word_lists(path))
        gold = self._wordnet_gold(clusters) if gold_path == WORDNET else read_gold(gold_path)
        return self._with_baselines(evaluate_clusters(gold, clusters, path.name))

    def _score_database(self, gold_path: Path) -> Evaluation:
        with sensedb.open(self.db) as db:
            if gold_path == WORDNET:
                gold = self._wordnet_gold(sample_targets(db, load_wordnet(), self.sample))
            else:
                gold = read_gold(gold_path)
            return self._with_baselines(evaluate_database(gold, db, self.settings.method))

    def _with_baselines(self, evaluation: Evaluation) -> Evaluation:
        if self.baselines:
            words = evaluation.words
            add_baselines(evaluation, {GOLD_WORDS: words}, self._evidence([words]), grid=False)
        return evaluation

    def _evidence(self, candidates: Iterable[Candidates]) -> Evidence:
        lists = [WordList(*t, tuple(words)) for sets in candidates for t, words in sets.items()]
        return set_evidence(lists, self.embeddings, self.alignments)

    def _wordnet_gold(self, targets: Iterable[Target]) -> Gold:
        lines = list(wordnet_gold(load_wordnet(), targets))
        if not lines:
            raise InputError("WordNet has no clusters for these words")
        if self.save_gold:
            with replacing(self.save_gold) as stream:
                stream.writelines(cluster_line(*line) for line in lines)
        return Gold("WordNet+", by_target(lines))
