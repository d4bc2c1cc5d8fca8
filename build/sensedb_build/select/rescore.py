"""Rescores a gathered graph by what people list for a word, and not by meaning alone.

The rating model judges a pair by itself, so `charabanc` beats `bus` for `coach`, and look-alikes
such as `baby carriage` do well. This model also sees how common the paraphrase is, which sources
agree on it, how it stands in both words' lists, and whether the English sheet knows it in a sense
that suits the word.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from sensedb.labels import EXCLUSION, PARTS_OF_SPEECH, RELATIONS
from sensedb.network import Network
from sensedb.vectors import load_vectors, unit
from sensedb_build.annotate.overlaps import Features
from sensedb_build.annotate.rows import on_given_scale
from sensedb_build.annotate.vocabulary import incidence
from sensedb_build.pairs.frequency import entry_zipf
from sensedb_build.pairs.rows import best_first, member_entries
from sensedb_build.resources.known_senses import KnownSenses, load_known_senses
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.tables import Evidence, Floats, Graph, Ints

USAGE_FILE = Path(__file__).parents[1] / "data" / "usage.npz"
LIKELY_SCORE = 2.9  # about even odds that a paraphrase fits
_UNRANKED = 300  # the rank of a word in a list that lacks it
_LEADERS = 30  # Two lists are compared by this many of their best.
_NO_PROBABILITY = 1e-3  # added before a logarithm
_BLOCK = 100_000  # rows


def _profiles(graph: Graph, evidence: Evidence) -> Features:
    """The (entries,) features of each entry alone."""
    lexicon = load_lexicon()
    texts = [graph.terms[term] for term in graph.entry_term.tolist()]
    keys = list(zip(texts, (PARTS_OF_SPEECH[pos] for pos in graph.entry_pos), strict=True))
    return {
        "log uses": np.log1p([lexicon.uses(*key) for key in keys]),
        "log synsets": np.log1p([len(lexicon.synsets(*key)) for key in keys]),
        "log paraphrases": np.log1p(np.diff(graph.starts)),
        "log translations": np.log1p(np.diff(evidence.forward.indptr)[graph.entry_term]),
        "log links": np.log1p(np.diff(evidence.links.indptr)[graph.entry_term]),
        "zipf": entry_zipf(graph, evidence),
        "has a space": np.array([" " in text for text in texts]),
        "has a hyphen": np.array(["-" in text for text in texts]),
        "best score": graph.score[graph.starts[:-1]],
    }


def _shared(first: csr_array, second: csr_array) -> Floats:
    return np.asarray(first.multiply(second).sum(axis=1), np.float32)


class UsageFeatures:
    """Describes rows of an annotated graph. `known` is the English sheet, or a part of it."""

    def __init__(self, graph: Graph, evidence: Evidence, known: KnownSenses) -> None:
        self._graph, self._evidence = graph, evidence
        self._entry = graph.row_entry
        others = member_entries(graph)
        self._other = np.where(others >= 0, others, self._entry)
        self._rank = np.arange(len(graph.term)) - graph.starts[self._entry]
        square = (len(graph.entry_term),) * 2
        self._ranks = csr_array((self._rank + 1, (self._entry, self._other)), square)
        self._leaders = self._ranks.astype(np.float32)
        self._leaders.data = np.where(self._leaders.data <= _LEADERS, self._leaders.data**-0.5, 0)
        self._leaders.eliminate_zeros()
        self._profiles = _profiles(graph, evidence)
        self._known = known
        self._fits = known.fits[
            known.keys(known.word_ids(graph.terms)[graph.entry_term], graph.entry_pos)
        ]
        self._vector_rows = load_vectors().rows(graph.terms)
        lexicon = load_lexicon()
        keys = zip(graph.entry_term.tolist(), graph.entry_pos.tolist(), strict=True)
        synsets = [lexicon.synsets(graph.terms[t], PARTS_OF_SPEECH[pos]) for t, pos in keys]
        shape = len(synsets), len(lexicon.synset_pos)
        self._synsets = incidence(synsets, shape)
        # A word's commonest senses weigh most.
        first, leading = (incidence([own[:count] for own in synsets], shape) for count in (1, 3))
        self._senses = (2 * first + leading + self._synsets) / 4
        self._above, self._beside = (
            self._senses @ links.matrix(len(links))
            for links in (lexicon.hypernyms, lexicon.similar)
        )
        word_ids: dict[str, int] = {}
        words = [[word_ids.setdefault(w, len(word_ids)) for w in t.split()] for t in graph.terms]
        self._words = incidence(words, (len(words), len(word_ids)))

    def __call__(self, rows: Ints) -> Floats:
        """(rows, features)"""
        return np.array(list(self._features(rows).values()), np.float32).T

    def _features(self, rows: Ints) -> Features:
        graph, evidence = self._graph, self._evidence
        entry, other = self._entry[rows], self._other[rows]
        word, term = graph.entry_term[entry], graph.term[rows]
        back_rank = self._ranks[other, entry]
        known = evidence.background_id[term]
        forward, backward = evidence.forward, evidence.backward
        pivots = forward[word].multiply(backward[term])
        senses, synsets, above = self._senses, self._synsets, self._above
        return {
            "score": graph.score[rows],
            "p(independent)": graph.independent[rows],
            "log rank": np.log1p(self._rank[rows]),
            "log rank the other way": np.log(np.where(back_rank > 0, back_rank, _UNRANKED)),
            "linked": evidence.links[word, known.clip(0)] * (known >= 0),
            "log p(paraphrase | word)": np.log(pivots.sum(axis=1) + _NO_PROBABILITY),
            "log p(word | paraphrase)": np.log(
                _shared(backward[word], forward[term]) + _NO_PROBABILITY
            ),
            "log shared translations": np.log1p(np.diff(pivots.indptr)),
            "synonym in the word's senses": np.sqrt(_shared(senses[entry], synsets[other])),
            "synonym in its own senses": np.sqrt(_shared(synsets[entry], senses[other])),
            "hypernym": np.sqrt(_shared(above[entry], synsets[other])),
            "hyponym": np.sqrt(_shared(above[other], synsets[entry])),
            "similar": np.sqrt(_shared(self._beside[entry], synsets[other])),
            "sibling": np.sqrt(_shared(above[entry], above[other])),
            "shared leaders": _shared(self._leaders[entry], self._leaders[other]),
            "shared words": _shared(self._words[word], self._words[term]),
            "in one known sense": np.sqrt(_shared(self._fits[entry], self._fits[other])),
            "log known senses of the paraphrase": np.log1p(np.diff(self._fits.indptr)[other]),
            "cosine with its known senses": self._sense_cosines(word, other),
            **{name: graph.relation[rows] == n for n, name in enumerate(RELATIONS)},
            **{name: graph.entry_pos[entry] == n for n, name in enumerate(PARTS_OF_SPEECH)},
            **{f"word: {name}": values[entry] for name, values in self._profiles.items()},
            **{f"paraphrase: {name}": values[other] for name, values in self._profiles.items()},
        }

    def _sense_cosines(self, words: Ints, entries: Ints) -> Floats:
        """The cosine of each word with the sum of the known senses that an entry stands in."""
        distinct, places = np.unique(entries, return_inverse=True)
        meanings = unit(self._fits[distinct] @ self._known.vectors)
        return np.asarray(np.vecdot(load_vectors()[self._vector_rows[words]], meanings[places]))


@cache
def _network() -> Network:
    return Network.load(USAGE_FILE)


def rescore(graph: Graph, evidence: Evidence, known: KnownSenses | None = None) -> Graph:
    """Replace the predicted scores, but for a person's own pairs, and rank the rows anew."""
    describe = UsageFeatures(graph, evidence, known or load_known_senses())
    is_trusted = (graph.independent == 0) & (graph.relation != EXCLUSION)
    rows = np.flatnonzero(graph.predicted_score & ~is_trusted)
    score = graph.score.copy()
    for start in range(0, len(rows), _BLOCK):
        block = rows[start : start + _BLOCK]
        score[block] = _network()(describe(block))[:, 0].clip(1, 5).round(2)
    score[rows] = on_given_scale(graph, rows, score[rows])
    return best_first(replace(graph, score=score))
