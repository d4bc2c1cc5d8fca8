"""Gives an entry back to each paraphrase that pruning left without one."""

import numpy as np

from sensedb.labels import EXCLUSION, PARTS_OF_SPEECH
from sensedb_build.pairs.rows import keep_rows, member_entries, rank_in_group, with_mirrored
from sensedb_build.select.given import is_inflected, members_first
from sensedb_build.select.guard import is_offensive
from sensedb_build.tables import UNKNOWN, Graph, Sheet


def with_entries_for_members(graph: Graph, sheet: Sheet, *, guard: bool) -> Graph:
    """Such a word gets one paraphrase: the entry that scores it highest, if the guard allows."""
    rows = np.flatnonzero((member_entries(graph) == UNKNOWN) & (graph.relation != EXCLUSION))
    tags = np.array(PARTS_OF_SPEECH)[graph.entry_pos[graph.row_entry[rows]]].tolist()
    texts = [graph.terms[term] for term in graph.term[rows].tolist()]
    rows = rows[~np.fromiter(map(is_inflected, texts, tags), bool)]  # Its lemma has the entry.
    keys = graph.term[rows].astype(np.int64) << 8 | graph.entry_pos[graph.row_entry[rows]]
    graph = with_mirrored(graph, rows[rank_in_group(keys, graph.score[rows]) == 0])
    if guard:
        own = graph.entry_term.astype(np.int64) << 8 | graph.entry_pos
        is_new = np.isin(own, keys)[graph.row_entry]
        graph = keep_rows(graph, ~(is_new & is_offensive(graph)))
    return members_first(graph, sheet)
