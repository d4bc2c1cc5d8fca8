"""Gives an entry back to each member of a sense that pruning left without one."""

import numpy as np

from sensedb.labels import EXCLUSION, PARTS_OF_SPEECH
from sensedb_build.pairs.rows import keep_rows, member_entries, rank_in_group, with_mirrored
from sensedb_build.select.given import is_inflected, members_first
from sensedb_build.select.guard import is_offensive
from sensedb_build.tables import UNKNOWN, Graph, Sheet, entry_ids


def with_entries_for_members(graph: Graph, sheet: Sheet, likely: float, *, guard: bool) -> Graph:
    """Such a word gets one paraphrase: the entry that scores it highest, if the guard allows."""
    is_member = graph.score >= likely
    is_member[graph.starts[:-1]] = True  # An entry's best paraphrase is always clustered.
    is_member &= graph.relation != EXCLUSION
    rows = np.flatnonzero(is_member & (member_entries(graph) == UNKNOWN))
    tags = np.array(PARTS_OF_SPEECH)[graph.entry_pos[graph.row_entry[rows]]].tolist()
    texts = [graph.terms[term] for term in graph.term[rows].tolist()]
    rows = rows[~np.fromiter(map(is_inflected, texts, tags), bool)]  # Its lemma has the entry.
    keys = entry_ids(graph.term[rows], graph.entry_pos[graph.row_entry[rows]])
    graph = with_mirrored(graph, rows[rank_in_group(keys, graph.score[rows]) == 0])
    if guard:
        own = entry_ids(graph.entry_term, graph.entry_pos)
        is_new = np.isin(own, keys)[graph.row_entry]
        graph = keep_rows(graph, ~(is_new & is_offensive(graph)))
    return members_first(graph, sheet)
