"""The part of the paraphrase graph that leaves the members of some sets."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.tables import UNKNOWN, Floats, Graph, Ints

TOP_SCORE = 5.0  # of the scale on which people rated pairs
LEAST_SCORE = 0.01  # keeps a pair with a score of 0 or less apart from no pair

Stemmer = Callable[[str], str]


class Neighbours:
    """The paraphrases of `members`, (sets, n) term ids, under each set's part of speech.

    Making it costs in proportion to those paraphrases, whatever the size of the graph.
    """

    def __init__(self, graph: Graph, members: Ints, pos: Ints) -> None:
        self._graph, self._members = graph, members
        entries, which = np.unique(_find_entries(graph, members, pos), return_inverse=True)
        self.which: Ints = which.reshape(members.shape)  # each member's index in `entries`
        self._own_term = graph.entry_term[entries]

        firsts = graph.starts[entries]
        counts = np.where(entries == UNKNOWN, 0, graph.starts[entries + 1] - firsts)
        self._owner = np.repeat(np.arange(len(entries)), counts)
        offsets = firsts - (counts.cumsum() - counts)
        self._rows = np.arange(len(self._owner)) + offsets[self._owner]
        self._scores = np.clip(graph.score[self._rows], LEAST_SCORE, None) / np.float32(TOP_SCORE)

    def scores(self, stem: Stemmer) -> Floats:
        """(sets, n, n): the score of two members as a share of the top of the scale, or 0."""
        scores = self._between_members(self._scores)
        diagonal = np.arange(scores.shape[1])
        scores[:, diagonal, diagonal] = self._self_scores(stem)[self.which]
        return scores

    def dependence(self) -> Floats:
        """(sets, n, n): 1 - p(independent) of two members, or 0 if they are not a pair."""
        return self._between_members(1 - np.nan_to_num(self._graph.independent[self._rows]))

    def distributions(self, stem: Stemmer) -> csr_array:
        """The word-paraphrase vectors of the paper's Figure 4, summing to 1; see `which`."""
        self_scores = self._self_scores(stem)
        known = np.flatnonzero(self_scores)
        owner = np.concatenate([self._owner, known])
        term = np.concatenate([self._graph.term[self._rows], self._own_term[known]])
        scores = np.concatenate([self._scores, self_scores[known]])
        shares = (scores / np.bincount(owner, scores)[owner]).astype(np.float32)
        shape = (len(self._own_term), len(self._graph.terms))
        return csr_array((shares, (owner.astype(np.int32), term)), shape=shape)

    def _self_scores(self, stem: Stemmer) -> Floats:
        """Each entry's best score with a paraphrase of the same stem, or 0 if it has none.

        PPDB does not score a word with itself, and the paper's section 4.1 uses this instead.
        """
        terms = self._graph.terms
        words, paraphrases = self._own_term[self._owner], self._graph.term[self._rows]
        # Stemming is slow, and never changes the first letter.
        rows = [
            row
            for row, (a, b) in enumerate(zip(words.tolist(), paraphrases.tolist(), strict=True))
            if terms[a][0] == terms[b][0] and stem(terms[a]) == stem(terms[b])
        ]
        best = np.zeros(len(self._own_term), np.float32)
        np.maximum.at(best, self._owner[rows], self._scores[rows])
        return best

    def _between_members(self, values: Floats) -> Floats:
        """Spread one value a row over the pairs of members; the higher direction counts."""
        width = len(self._graph.terms)
        keys = self._owner * width + self._graph.term[self._rows]
        order = keys.argsort()
        keys, values = np.append(keys[order], -1), np.append(values[order], np.float32(0))
        wanted = self.which[:, :, None] * width + self._members[:, None, :]
        found = keys[:-1].searchsorted(wanted)
        directed = np.where(keys[found] == wanted, values[found], np.float32(0))
        both: Floats = np.maximum(directed, directed.transpose(0, 2, 1))
        return both


def _find_entries(graph: Graph, members: Ints, pos: Ints) -> Ints:
    first = graph.entry_term.searchsorted(members.astype(graph.entry_term.dtype))
    entries = np.full(members.shape, UNKNOWN)
    for step in range(len(PARTS_OF_SPEECH)):
        at = np.minimum(first + step, len(graph.entry_term) - 1)
        matches = (graph.entry_term[at] == members) & (graph.entry_pos[at] == pos[:, None])
        entries[matches] = at[matches]
    return entries
