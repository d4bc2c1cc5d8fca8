"""What an evaluation of senses found, and its form in JSON."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sensedb_build.evaluate.inventory import InventoryScore
from sensedb_build.evaluate.scorer import Clustering, Score, Target, average, bootstrap
from sensedb_build.induce.settings import Plan

METRICS = ("f", "v", "ari")
# A protocol says when words that the gold lacks are dropped. The paper's drops them before
# clustering, which is easier than a user's task, where they take part in the clustering.
GOLD_WORDS = "paper"


class Result(NamedTuple):
    """One method's scores. The protocol is None where it makes no difference."""

    method: str
    protocol: str | None
    scores: dict[Target, Score]

    @property
    def mean(self) -> Score:
        return average(self.scores.values())

    def summary(self) -> dict[str, Any]:
        low, high = bootstrap(self.scores[target] for target in sorted(self.scores))
        return {
            "method": self.method,
            "protocol": self.protocol,
            **_rounded(self.mean),
            "intervals": {name: [_rounded(low)[name], _rounded(high)[name]] for name in METRICS},
            "targets": len(self.scores),
        }


# By protocol, each configuration's mean score.
Grid = dict[str, dict[Plan, Score]]


@dataclass
class Evaluation:
    """Results against one gold set. The first is the one that was asked for."""

    gold_name: str
    gold: Mapping[Target, Clustering]
    words: Mapping[Target, Sequence[str]]  # those scored: in the gold and among the candidates
    results: list[Result]
    trained_targets: int = 0  # scored targets on which the method was trained or tuned
    notes: list[str] = field(default_factory=list)
    grid: Grid = field(default_factory=dict)
    inventory: InventoryScore | None = None

    def flag_training(self, trained: Collection[str]) -> None:
        """Note how many targets are among the `trained` lemmas, and score the others apart."""
        unseen = {target for target in self.words if target[0] not in trained}
        self.trained_targets = len(self.words) - len(unseen)
        if not self.trained_targets:
            return
        self.notes.append(
            f"Not held out: the learned similarity was trained or tuned on "
            f"{self.trained_targets} of these {len(self.words)} targets, "
            "so expect less on other words."
        )
        if unseen:
            self.results += [
                Result(
                    f"{method}, unseen targets", protocol, {t: scores[t] for t in sorted(unseen)}
                )
                for method, protocol, scores in self.results
            ]

    @property
    def coverage(self) -> float:
        """The share of the gold's words that were scored."""
        gold_words = sum(len(set().union(*clusters)) for clusters in self.gold.values())
        return sum(map(len, self.words.values())) / gold_words

    def summary(self, *, per_word: bool = False) -> dict[str, Any]:
        """The first result's scores at the top, and the rest under `others` and `grid`."""
        first, *others = (
            result.summary() | ({"per_word": self._per_word(result)} if per_word else {})
            for result in self.results
        )
        cells = [
            {"protocol": protocol, **plan._asdict(), **_rounded(score)}
            for protocol, scores in self.grid.items()
            for plan, score in scores.items()
        ]
        inventory = self.inventory and _rounded(self.inventory)
        optional = {"inventory": inventory, "notes": self.notes, "others": others, "grid": cells}
        return {
            "gold": self.gold_name,
            **first,
            "gold_targets": len(self.gold),
            "words": sum(map(len, self.words.values())),
            "coverage": round(self.coverage, 4),
            "trained_targets": self.trained_targets,
            **{key: value for key, value in optional.items() if value},
        }

    def _per_word(self, result: Result) -> list[dict[str, Any]]:
        return [
            {"word": word, "pos": pos, **_rounded(score), "words": len(self.words[word, pos])}
            for (word, pos), score in result.scores.items()
        ]


def _rounded(score: Score | InventoryScore) -> dict[str, float]:
    return {name: round(value, 4) for name, value in score._asdict().items()}
