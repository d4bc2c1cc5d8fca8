"""Score methods on candidate sets: the one asked for, the baselines, and the paper's grid."""

from collections.abc import Mapping, Sequence

from sensedb_build.evaluate.baselines import blind_baselines
from sensedb_build.evaluate.grid import GRID, run_experiment
from sensedb_build.evaluate.results import GOLD_WORDS, Evaluation, Result
from sensedb_build.evaluate.scorer import Clustering, Target, average, by_target, score_targets
from sensedb_build.evaluate.senses import Gold
from sensedb_build.induce import ClusterSettings, cluster_sets, trained_on
from sensedb_build.induce.settings import Plan
from sensedb_build.similarity.paper import check_source
from sensedb_build.tables import Evidence, WordList

Candidates = Mapping[Target, Sequence[str]]

PAPER_PRESETS = {
    ClusterSettings(preset="hgfc*").plan: "HGFC*",
    ClusterSettings(preset="spectral*").plan: "Spectral*",
}
PREDICTED_PAIRS = (
    "PPDB scores, entailment and SEMCLUST's pairs are predicted here, by a model that reads "
    "WordNet; gold made from WordNet flatters them."
)


def candidates_by_protocol(
    words: Candidates, sets: Mapping[Target, Clustering], protocols: Sequence[str]
) -> dict[str, Candidates]:
    """What each protocol clusters, given the `words` that are both in the gold and in `sets`."""
    everything = {target: sorted(set().union(*sets[target])) for target in words}
    return {name: words if name == GOLD_WORDS else everything for name in protocols}


def evaluate_method(
    gold: Gold,
    words: Candidates,
    protocols: Mapping[str, Candidates],
    settings: ClusterSettings,
    evidence: Evidence,
) -> Evaluation:
    """Score what `sensedb cluster` makes of each protocol's candidates."""
    results = []
    for protocol, candidates in protocols.items():
        lists = [WordList(*target, tuple(members)) for target, members in candidates.items()]
        clusters = by_target(cluster_sets(lists, settings, evidence))
        results.append(
            Result(_name(settings.plan), protocol, score_targets(gold.clusters, clusters))
        )
    evaluation = Evaluation(gold.name, gold.clusters, words, results)
    if "learned" in settings.plan:
        evaluation.flag_training(trained_on())
    plan = settings.plan
    if plan.entailment or "ppdb" in plan.similarity or "ppdb" in plan.k_similarity:
        evaluation.notes.append(PREDICTED_PAIRS)
    return evaluation


def add_baselines(
    evaluation: Evaluation, protocols: Mapping[str, Candidates], evidence: Evidence, *, grid: bool
) -> None:
    """Add the four baselines and, with `grid`, every configuration of the paper before them."""
    plans = GRID if grid else []
    for name in dict.fromkeys(plan.similarity for plan in plans):
        check_source(name, None, evidence)
    shown = {result.method for result in evaluation.results}
    baselines = []
    for protocol, candidates in protocols.items():
        semclust, cells = run_experiment(evaluation.gold, candidates, evidence, plans)
        baselines.append(Result("SEMCLUST", protocol, semclust))
        if grid:
            evaluation.grid[protocol] = {plan: average(cells[plan].values()) for plan in plans}
            evaluation.results += [
                Result(name, protocol, cells[plan])
                for plan, name in PAPER_PRESETS.items()
                if name not in shown
            ]
    if PREDICTED_PAIRS not in evaluation.notes:
        evaluation.notes.append(PREDICTED_PAIRS)
    blind = blind_baselines(evaluation.gold, evaluation.words)
    evaluation.results += baselines + [Result(name, None, blind[name]) for name in blind]


def _name(plan: Plan) -> str:
    if plan == ClusterSettings().plan:
        return "default"
    weighted = " + entailment" if plan.entailment else ""
    described = f"{plan.method} {plan.similarity}{weighted}, k by {plan.k_similarity}"
    return PAPER_PRESETS.get(plan, described)
