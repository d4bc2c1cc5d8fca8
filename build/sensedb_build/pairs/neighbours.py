"""Widens each entry with paraphrases of its paraphrases that lie near it in the embedding."""

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from sensedb.labels import EXCLUSION
from sensedb_build.pairs.frequency import entry_zipf
from sensedb_build.pairs.rows import member_entries, rank_in_group, with_rows
from sensedb_build.pairs.settings import CandidateSettings
from sensedb_build.run.workers import in_threads
from sensedb_build.tables import UNKNOWN, Evidence, Floats, Graph, Ints, Vectors

# People seldom reach for a rarer word than this, and every one added is a risk.
_MIN_ZIPF = 2.7
_SHARPNESS = 5
# Stands in for the pivoting probability of a pair that has none, or next to none.
_BASE_PROBABILITY = 0.005
_SHORTLIST = 4
_BLOCK = 2048


def _cosines(vectors: Vectors, left: Ints, right: Ints) -> Floats:
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(left) + 1, _BLOCK))
    return np.concatenate([np.vecdot(vectors[left[b]], vectors[right[b]]) for b in blocks])


def _steps(graph: Graph, evidence: Evidence) -> csr_array:
    """(entries, entries): one step of a walk that favours near and likely paraphrases."""
    entries = graph.row_entry
    others = np.where(graph.relation == EXCLUSION, UNKNOWN, member_entries(graph))
    weights = np.exp(_SHARPNESS * _cosines(evidence.vectors, graph.entry_term[entries], graph.term))
    weights *= np.sqrt(np.nan_to_num(graph.probability) + _BASE_PROBABILITY)
    cells = entries[others >= 0], others[others >= 0]
    steps = csr_array((weights[others >= 0], cells), (len(graph.entry_term),) * 2)
    return diags_array(1 / steps.sum(axis=1).clip(1e-9)) @ steps


def add_neighbours(graph: Graph, evidence: Evidence, settings: CandidateSettings) -> Graph:
    if not settings.neighbours:
        return graph
    steps = _steps(graph, evidence)
    is_common = entry_zipf(graph, evidence) >= _MIN_ZIPF
    last_steps = steps @ diags_array(is_common.astype(np.float32))
    others = member_entries(graph)
    cells = graph.row_entry[others >= 0], others[others >= 0]
    listed = csr_array((np.ones(len(cells[0]), bool), cells), steps.shape)
    listed += eye_array(len(is_common), dtype=bool, format="csr")

    def best_two_steps_away(block: Ints) -> tuple[Ints, Ints]:
        walks = steps[block] @ last_steps
        walks = (walks - walks.multiply(listed[block])).sorted_indices().tocoo()
        keep = rank_in_group(walks.row, walks.data) < _SHORTLIST * settings.neighbours
        entries, terms = block[walks.row[keep]], graph.entry_term[walks.col[keep]]
        nearness = _cosines(evidence.vectors, graph.entry_term[entries], terms)
        merit = walks.data[keep] * np.exp(_SHARPNESS * nearness)
        keep = rank_in_group(entries, merit) < settings.neighbours
        return entries[keep], terms[keep]

    blocks = np.array_split(np.flatnonzero(is_common), len(is_common) // _BLOCK + 1)
    entries, terms = map(np.concatenate, zip(*in_threads(best_two_steps_away, blocks), strict=True))
    return with_rows(
        graph, graph.entry_term[entries], graph.entry_pos[entries], "neighbour", term=terms
    )
