"""Which of an entry's paraphrases are clustered. The rest are its tail."""

import numpy as np

from sensedb.labels import EXCLUSION
from sensedb_build.induce.settings import MAX_CLUSTERED, ClusterSettings
from sensedb_build.resources.background import load_background
from sensedb_build.resources.language import cache_by_language
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.tables import Bools, Graph, Ints, bounds_of


class Choice:
    """For a run of entries, which are numbered from 0."""

    def __init__(self, graph: Graph, entries: range, settings: ClusterSettings) -> None:
        starts = graph.starts[entries.start : entries.stop + 1]
        run = slice(starts[0], starts[-1])
        is_usable = graph.relation[run] != EXCLUSION
        self.usable = eligible = _count(is_usable, starts)
        if settings.min_clustered_score is not None:
            is_good = is_usable & (graph.score[run] >= settings.min_clustered_score)
            eligible = np.minimum(eligible, np.maximum(_count(is_good, starts), 1))
        self.sizes = np.minimum(eligible, settings.max_clustered)
        self._picked: dict[int, list[int]] = {}
        for index in np.flatnonzero(eligible > self.sizes).tolist():
            word = graph.terms[graph.entry_term[entries[index]]]
            if _is_lexical(word):
                terms = graph.term[starts[index] :][: min(eligible[index], MAX_CLUSTERED)]
                texts = [graph.terms[term] for term in terms.tolist()]
                self._picked[index] = _unpadded(word, texts, settings.max_clustered)
                self.sizes[index] = len(self._picked[index])

    def ranks(self, indices: Ints, n: int) -> Ints:
        """(entries, n), rising, for entries that all cluster `n` paraphrases."""
        ranks = np.tile(np.arange(n), (len(indices), 1))
        for place in np.flatnonzero(np.isin(indices, list(self._picked))).tolist():
            ranks[place] = self._picked[int(indices[place])]
        return ranks


def _count(flags: Bools, starts: Ints) -> Ints:
    """How many of each entry's rows are flagged."""
    counts: Ints = np.diff(bounds_of(flags)[starts - starts[0]])
    return counts


def _unpadded(word: str, texts: list[str], most: int) -> list[int]:
    """The first ranks, less the phrases that only pad out the word or a better paraphrase.

    A phrasal table ranks `the banks` and `of banks` so high that `shore` would never be clustered.
    """
    own = _content(word)
    ranks, seen = [], set()
    for rank, text in enumerate(texts):
        content = _content(text)
        if _is_lexical(text) or not (content in seen or own <= content):
            ranks.append(rank)
            seen.add(content)
            if len(ranks) == most:
                break
    return ranks or list(range(most))


def _is_lexical(text: str) -> bool:
    return " " not in text or text in load_lexicon() or text in load_background()


@cache_by_language(1 << 16)
def _content(text: str) -> frozenset[str]:
    return frozenset(load_background().content_lemmas(text) or text.split())
