"""Computes each pair's cues for the substitution ranker: see `sensedb.substitution.cues`."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from sensedb.labels import EXCLUSION, PARTS_OF_SPEECH
from sensedb.substitution.cues import CUES, pack_cues
from sensedb_build.annotate.overlaps import Overlaps, View, unit_rows
from sensedb_build.annotate.vocabulary import incidence
from sensedb_build.resources.background import load_background
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.resources.word_vectors import cosines, load_word_vectors
from sensedb_build.run.workers import in_threads
from sensedb_build.tables import UNKNOWN, Evidence, Graph

MODEL_WORDS_FILE = Path(__file__).with_name("data") / "substitution_words.npz"

_BLOCK = 8192
_PREFIX = 6
_BEST = 15


def pair_cues(graph: Graph, evidence: Evidence) -> NDArray[np.uint8]:
    """The packed cues of each row of the graph."""
    measure = _Cues(graph, evidence)
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(graph.term), _BLOCK))
    return np.vstack(list(in_threads(measure, blocks)))


class _Cues:
    def __init__(self, graph: Graph, evidence: Evidence) -> None:
        self._graph, self._entries = graph, graph.row_entry
        self._background_id = evidence.background_id
        self._wordnet = Overlaps(_wordnet_views(graph.terms))
        self._background = Overlaps(_background_views())
        self._entry_of = np.full((len(graph.terms), len(PARTS_OF_SPEECH)), UNKNOWN, np.int32)
        self._entry_of[graph.entry_term, graph.entry_pos] = np.arange(len(graph.entry_term))
        best = self._best_paraphrases()
        self._paraphrases = Overlaps([View(best, best)])
        tables = load_word_vectors(), load_word_vectors(MODEL_WORDS_FILE)
        self._tables = [(table.vectors, table.rows(graph.terms)) for table in tables]
        self._letters = np.array(graph.terms, f"U{_PREFIX}").view(np.uint32).reshape(-1, _PREFIX)

    def _best_paraphrases(self) -> csr_array:
        """(entries, terms) unit rows: each entry's best paraphrases, the first weighing most."""
        graph = self._graph
        rank = np.arange(len(graph.term)) - graph.starts[self._entries]
        best = np.flatnonzero((rank < _BEST) & (graph.relation != EXCLUSION))
        weights = (rank[best].astype(np.float32) + 2) ** -0.5
        shape = len(graph.entry_term), len(graph.terms)
        return unit_rows(csr_array((weights, (self._entries[best], graph.term[best])), shape))

    def __call__(self, rows: slice) -> NDArray[np.uint8]:
        graph, entries, ids = self._graph, self._entries[rows], self._background_id
        left, right, pos = graph.entry_term[entries], graph.term[rows], graph.entry_pos[entries]
        wordnet = self._wordnet(left, right, pos)
        background = self._background(ids[left], ids[right], pos)
        paraphrases = self._paraphrases(entries, self._entry_of[right, pos], pos)
        thesaurus, model = (cosines(table, row[left], row[right]) for table, row in self._tables)
        cues = {
            "synonym": np.sqrt(wordnet[:, 0, 0]),
            "broader": np.sqrt(wordnet[:, 1, 0]),
            "translations": np.log1p(background[:, 0, 1]) / 4,
            "link": background[:, 1, 0],
            "thesaurus": thesaurus,
            # The lowest level is kept for a word that the model lacks.
            "language model": np.where(model == 0, 0, np.maximum(model * 1.2, 0) + 1 / 15),
            "prefix": (self._letters[left] == self._letters[right]).cumprod(axis=1).mean(axis=1),
            "paraphrases": np.sqrt(paraphrases[:, 0, 0]),
        }
        return pack_cues(np.column_stack([cues[name] for name in CUES]))


def _wordnet_views(terms: list[str]) -> list[View]:
    """From the word's senses, by how common each is, to the paraphrase's."""
    lexicon = load_lexicon()
    size = len(lexicon.synset_pos)
    cells = [
        (term, synset, 1 / rank)
        for term, text in enumerate(terms)
        if text in lexicon
        for pos in lexicon.parts_of_speech(text)
        for rank, synset in enumerate(lexicon.synsets(text, pos), 1)
    ]
    rows, columns, weights = np.array(cells, np.float64).reshape(-1, 3).T
    places = rows.astype(np.int32), columns.astype(np.int32)
    senses = csr_array((weights.astype(np.float32) / 2, places), (len(terms), size))
    others = (2 * senses).sqrt()
    broader = incidence(lexicon.hypernyms, (size, size)) + incidence(lexicon.similar, (size, size))
    pos = np.array([PARTS_OF_SPEECH.index(pos) for pos in lexicon.synset_pos], np.int8)
    return [View(senses, others, pos), View(senses @ broader, others, pos)]


def _background_views() -> list[View]:
    background = load_background()
    known = background.translations
    itself = eye_array(len(known.terms), dtype=np.float32, format="csr")
    return [View(known.forward, known.forward, known.pos), View(background.links, itself)]
