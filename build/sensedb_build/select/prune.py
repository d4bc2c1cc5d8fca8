"""Drops the paraphrases that a build's settings do not want, once they have scores."""

import numpy as np

from sensedb.labels import EXCLUSION
from sensedb_build.pairs.frequency import entry_zipf
from sensedb_build.pairs.rows import keep_rows
from sensedb_build.pairs.settings import CandidateSettings
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.select.guard import is_offensive
from sensedb_build.select.rescore import LIKELY_SCORE, rescore
from sensedb_build.select.variants import is_respelling
from sensedb_build.tables import Bools, Evidence, Graph, Tally

# The share of `max_paraphrases` that a word keeps, by its Zipf frequency.
_ZIPF_STEPS, _SHARES = (2.0, 3.0, 3.6, 4.3), (0.07, 0.18, 0.5, 1.0)
# Only a common word is worth an entry when none of its paraphrases is likely to fit.
_COMMON_ZIPF = 3.5


def _is_doubtful_exclusion(graph: Graph) -> Bools:
    lexicon = load_lexicon()
    words = graph.entry_term[graph.row_entry]
    doubtful: Bools = graph.relation == EXCLUSION
    for row in np.flatnonzero(doubtful).tolist():
        doubtful[row] = graph.terms[graph.term[row]] not in lexicon.antonyms(
            graph.terms[words[row]]
        )
    return doubtful


def _is_in_weak_entry(graph: Graph, evidence: Evidence, likely: float) -> Bools:
    is_weak = graph.score[graph.starts[:-1]] < likely
    is_weak &= entry_zipf(graph, evidence) < _COMMON_ZIPF
    return np.where(graph.relation == EXCLUSION, False, is_weak[graph.row_entry])


def _is_past_limit(graph: Graph, evidence: Evidence, most: int) -> Bools:
    shares = np.interp(entry_zipf(graph, evidence), _ZIPF_STEPS, _SHARES)
    # Some languages have no list of frequencies, which makes no word rare.
    limits = most * (shares if evidence.zipf.any() else np.ones_like(shares))
    entries = graph.row_entry
    is_past = np.arange(len(entries)) - graph.starts[entries] >= limits[entries]
    return np.where(graph.relation == EXCLUSION, False, is_past)


def prune(
    graph: Graph,
    evidence: Evidence,
    settings: CandidateSettings,
    tally: Tally,
    likely: float = LIKELY_SCORE,
) -> Graph:
    """With `clean`, a rare word needs a paraphrase that scores `likely` to keep its entry."""

    def without(graph: Graph, unwanted: Bools, reason: str) -> Graph:
        tally.skipped[reason] += int(unwanted.sum())
        return keep_rows(graph, ~unwanted) if unwanted.any() else graph

    if settings.rescore:
        graph = rescore(graph, evidence)
    if settings.min_score is not None:
        is_weak = graph.score < np.float32(settings.min_score)
        # An antonym is kept for what it is, not for how well it paraphrases.
        is_antonym = (graph.relation == EXCLUSION) & settings.wordnet_synonyms
        graph = without(graph, is_weak & ~is_antonym, "scored below min_score")
    if settings.guard:
        graph = without(graph, is_offensive(graph), "obscene or demeaning")
    if settings.clean:
        graph = without(graph, _is_doubtful_exclusion(graph), "an exclusion, but no antonym")
        graph = without(graph, is_respelling(graph), "another spelling of a listed word")
        graph = without(graph, _is_in_weak_entry(graph, evidence, likely), "no likely paraphrase")
    if settings.max_paraphrases:
        is_past = _is_past_limit(graph, evidence, settings.max_paraphrases)
        graph = without(graph, is_past, "past max_paraphrases")
    return graph
