"""Rescores a gathered graph by what people list for a word, and not by meaning alone.

The rating model judges a pair by itself, so `charabanc` beats `bus` for `coach`, and look-alikes
such as `baby carriage` do well. This model also sees how common the paraphrase is, which sources
agree on it, and how it stands in both words' lists.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from sensedb.labels import PARTS_OF_SPEECH, RELATIONS
from sensedb.network import Network
from sensedb_build.annotate.vocabulary import incidence
from sensedb_build.pairs.frequency import entry_zipf
from sensedb_build.pairs.rows import best_first, member_entries
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.tables import Evidence, Floats, Graph, Ints

USAGE_FILE = Path(__file__).parents[1] / "data" / "usage.npz"
LIKELY_SCORE = 2.9  # about even odds that a paraphrase fits
_UNRANKED = 300
_BLOCK = 100_000


def _profiles(graph: Graph, evidence: Evidence) -> Floats:
    lexicon = load_lexicon()
    texts = [graph.terms[term] for term in graph.entry_term.tolist()]
    keys = list(zip(texts, (PARTS_OF_SPEECH[pos] for pos in graph.entry_pos), strict=True))
    counts = [
        [lexicon.uses(*key) for key in keys],
        [len(lexicon.synsets(*key)) for key in keys],
        np.diff(graph.starts),
        np.diff(evidence.forward.indptr)[graph.entry_term],
        np.diff(evidence.links.indptr)[graph.entry_term],
    ]
    frequency = entry_zipf(graph, evidence)
    flags = np.array([[mark in text for text in texts] for mark in " -"])
    best = graph.score[graph.starts[:-1]]
    return np.column_stack([*np.log1p(np.array(counts)), frequency, *flags, best]).astype(
        np.float32
    )


def _shared(first: csr_array, second: csr_array) -> Floats:
    return np.asarray(first.multiply(second).sum(axis=1), np.float32)


class UsageFeatures:
    """Describes rows of an annotated graph."""

    def __init__(self, graph: Graph, evidence: Evidence) -> None:
        self._graph, self._evidence = graph, evidence
        self._entry = graph.row_entry
        others = member_entries(graph)
        self._other = np.where(others >= 0, others, self._entry)
        self._rank = np.arange(len(graph.term)) - graph.starts[self._entry]
        square = (len(graph.entry_term),) * 2
        self._ranks = csr_array((self._rank + 1, (self._entry, self._other)), square)
        self._leaders = self._ranks.astype(np.float32)
        self._leaders.data = np.where(self._leaders.data <= 30, self._leaders.data**-0.5, 0)
        self._leaders.eliminate_zeros()
        self._profiles = _profiles(graph, evidence)
        lexicon = load_lexicon()
        keys = zip(graph.entry_term.tolist(), graph.entry_pos.tolist(), strict=True)
        synsets = [lexicon.synsets(graph.terms[t], PARTS_OF_SPEECH[pos]) for t, pos in keys]
        shape = len(synsets), len(lexicon.synset_pos)
        self._synsets = incidence(synsets, shape)
        # A word's commonest senses weigh most.
        first, leading = (incidence([own[:count] for own in synsets], shape) for count in (1, 3))
        self._senses = (2 * first + leading + self._synsets) / 4
        self._above, self._beside = (
            self._senses @ incidence(links, (len(links), len(links)))
            for links in (lexicon.hypernyms, lexicon.similar)
        )
        word_ids: dict[str, int] = {}
        words = [[word_ids.setdefault(w, len(word_ids)) for w in t.split()] for t in graph.terms]
        self._words = incidence(words, (len(words), len(word_ids)))

    def __call__(self, rows: Ints) -> Floats:
        graph, evidence = self._graph, self._evidence
        entry, other = self._entry[rows], self._other[rows]
        word, term = graph.entry_term[entry], graph.term[rows]
        back_rank = self._ranks[other, entry]
        known = evidence.background_id[term]
        forward, backward = evidence.forward, evidence.backward
        shared_translations = forward[word].multiply(backward[term])
        columns = [
            graph.score[rows],
            graph.independent[rows],
            np.log1p(self._rank[rows]),
            np.log(np.where(back_rank > 0, back_rank, _UNRANKED)),
            evidence.links[word, known.clip(0)] * (known >= 0),
            np.log(shared_translations.sum(axis=1) + 1e-3),
            np.log(_shared(backward[word], forward[term]) + 1e-3),
            np.log1p(np.diff(shared_translations.indptr)),
            np.sqrt(_shared(self._senses[entry], self._synsets[other])),
            np.sqrt(_shared(self._synsets[entry], self._senses[other])),
            np.sqrt(_shared(self._above[entry], self._synsets[other])),
            np.sqrt(_shared(self._above[other], self._synsets[entry])),
            np.sqrt(_shared(self._beside[entry], self._synsets[other])),
            np.sqrt(_shared(self._above[entry], self._above[other])),
            _shared(self._leaders[entry], self._leaders[other]),
            _shared(self._words[word], self._words[term]),
            graph.relation[rows, None] == np.arange(len(RELATIONS)),
            graph.entry_pos[entry, None] == np.arange(len(PARTS_OF_SPEECH) - 1),
            self._profiles[entry],
            self._profiles[other],
        ]
        return np.column_stack(columns).astype(np.float32)


@cache
def _network() -> Network:
    return Network.load(USAGE_FILE)


def rescore(graph: Graph, evidence: Evidence) -> Graph:
    """Replace the predicted scores, on the same scale, and rank the rows anew."""
    describe = UsageFeatures(graph, evidence)
    rows = np.flatnonzero(graph.predicted_score)
    score = graph.score.copy()
    for block in np.array_split(rows, len(rows) // _BLOCK + 1):
        score[block] = _network()(describe(block))[:, 0].clip(1, 5).round(2)
    return best_first(replace(graph, score=score))
