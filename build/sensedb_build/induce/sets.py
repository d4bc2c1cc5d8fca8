"""Clusters bare lists of candidates, which have no scores and no order."""

from collections.abc import Callable, Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from sensedb.labels import PARTS_OF_SPEECH, parse_pos
from sensedb.text import normalize
from sensedb_build.annotate import Rater
from sensedb_build.cluster.memberships import near_best
from sensedb_build.induce.grouping import Grouping, check_sources
from sensedb_build.induce.records import to_units
from sensedb_build.induce.settings import MAX_CLUSTERED, ClusterSettings, Plan
from sensedb_build.induce.tail import nearest_senses
from sensedb_build.induce.trees import sum_columns
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.run.workers import in_threads
from sensedb_build.similarity.rated import rated_graph
from sensedb_build.similarity.stack import Stack
from sensedb_build.sources import embed, read_alignments
from sensedb_build.tables import Bools, Evidence, Floats, Graph, Tally, WordList

# In longer lists, near-duplicates and noise split the senses. The rest join their nearest.
MAX_LEARNED = 150


def set_evidence(
    sets: Sequence[WordList], embeddings: Path | None = None, alignments: Sequence[str] = ()
) -> Evidence:
    """What is known of the sets' targets and candidates."""
    translations = read_alignments(alignments, Tally()) if alignments else None
    terms = sorted({normalize(text) for word, _, words in sets for text in (word, *words)})
    return gather_evidence(terms, *embed(terms, embeddings), translations)


def cluster_sets(
    sets: Sequence[WordList], settings: ClusterSettings, evidence: Evidence
) -> list[WordList]:
    """Each set's clusters in turn, largest first, with every candidate spelled as given."""
    check_sources(None, evidence, settings)
    plan = settings.plan
    ids = {term: index for index, term in enumerate(evidence.terms)}
    rate = _rating(evidence, plan)

    def cluster(candidates: WordList) -> list[WordList]:
        given = [ids[normalize(text)] for text in candidates.words]
        terms, rows = np.unique(np.array(given, np.int32), return_inverse=True)
        target, pos = ids[normalize(candidates.word)], parse_pos(candidates.pos)
        whole = Stack(np.array([target]), np.array([PARTS_OF_SPEECH.index(pos)]), terms[None])
        stack = _closest(evidence, whole, MAX_LEARNED if plan.is_learned else MAX_CLUSTERED)
        members = _members(rate(stack), evidence, whole, stack, settings)
        return [
            candidates._replace(words=tuple(compress(candidates.words, members[rows, sense])))
            for sense in np.argsort(-members.sum(axis=0), kind="stable")
            if members[:, sense].any()
        ]

    filled = (candidates for candidates in sets if candidates.words)
    return [line for lines in in_threads(cluster, filled) for line in lines]


def _closest(evidence: Evidence, stack: Stack, limit: int) -> Stack:
    """Of a long list, the candidates nearest the target."""
    vectors = evidence.vectors[stack.words[0]]
    nearest = np.argsort(-np.vecdot(vectors[1:], vectors[0]), kind="stable")[:limit]
    return stack._replace(members=stack.members[:, np.sort(nearest)])


def _rating(evidence: Evidence, plan: Plan) -> Callable[[Stack], Graph | None]:
    """Gives the rated pairs within a set, if the plan may call for scores or entailments."""
    if plan.is_learned and not plan.entailment:
        return lambda _: None
    rater = Rater(evidence)
    return lambda stack: rated_graph(rater, evidence.terms, stack.members[0], stack.pos[0])


def _members(
    graph: Graph | None, evidence: Evidence, whole: Stack, stack: Stack, settings: ClusterSettings
) -> Bools:
    """(candidates, senses): where each of the `whole` set goes, when `stack` is clustered."""
    grouping = Grouping(graph, evidence, stack, settings)
    memberships = _memberships(grouping, settings.plan)[0]
    is_clustered = np.isin(whole.members[0], stack.members[0])
    members = np.zeros((len(is_clustered), memberships.shape[1]), np.bool_)
    members[is_clustered] = memberships > 0
    if tail := np.flatnonzero(~is_clustered).tolist():
        owners, words = np.zeros(len(tail), np.int64), whole.members[0, tail]
        tied = nearest_senses(grouping.context, memberships[None], owners, words)
        members[tail, tied] = True
    return members


def _memberships(grouping: Grouping, plan: Plan) -> Floats:
    """(1, n, senses): what a build would store. The paper judges its HGFC by another rule."""
    if plan.method == "spectral":
        return to_units(grouping.spectral)
    if not plan.is_learned:
        return near_best(grouping.hgfc_product(0))[None].astype(np.float32)
    trees = grouping.hgfc()
    return sum_columns(to_units(trees.leaves), trees.ancestors()[:, trees.chosen[0]])
