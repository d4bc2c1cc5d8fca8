"""How formal and how complex each term is, from its own text: no embeddings are needed."""

from functools import cache

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from sensedb.network import Network
from sensedb_build.annotate.spelling import Spelling
from sensedb_build.annotate.tokens import KINDS, MARK, importance, tokenize
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.resources.word_vectors import MODELS, load_word_vectors
from sensedb_build.run.workers import in_threads
from sensedb_build.tables import Evidence, Floats, Ints

STYLE_FILE = MODELS / "style.npz"

_BLOCK = 8192
_LETTERS = 16  # of a word's end; few words are longer
_ENDINGS = "s ed ing ly y er e ion al ive ity ent ous ate ic ce t a o"
_FEATURE_MAXIMA = 3  # The first features of a word are also taken at their highest in a phrase.


def style(evidence: Evidence) -> tuple[Floats, Floats]:
    """The formality and the complexity of every term, from 0 to 1."""
    describe, network = StyleFeatures(evidence.terms), _load_network()
    starts = range(0, len(evidence.terms), _BLOCK)
    blocks = in_threads(lambda start: expit(network(describe(start, start + _BLOCK))), starts)
    formality, complexity = np.concatenate([np.empty((0, 2), np.float32), *blocks]).T
    return formality, complexity


class StyleFeatures:
    """Describes each word once, and a phrase by pooling its words."""

    def __init__(self, terms: list[str]) -> None:
        self._tokens = tokenize(terms)
        words = self._tokens.words
        kind, zipf, self._weight = importance(words)
        table, lexicon = load_word_vectors(), load_lexicon()
        self._vectors, self._rows = table.vectors, table.rows(words)
        lemmas = list(words)
        for word in np.flatnonzero(self._rows == 0).tolist():
            lemmas[word] = next((lemma for lemma, _ in lexicon.lemmas(words[word])), words[word])
        self._rows = table.rows(lemmas)

        spelling = Spelling(words)
        letters = spelling.last_letters(_LETTERS)
        vowels = np.isin(letters, list(b"aeiouy"))
        spoken = kind != MARK
        columns = [
            spoken * (7 - zipf) / 3,
            np.minimum(spelling.lengths, 2 * _LETTERS) / 6,
            (vowels[:, 0] + (vowels[:, 1:] & ~vowels[:, :-1]).sum(axis=1)) / 2,  # about syllables
            spoken * (7 - importance(lemmas).zipf) / 3,
            np.log1p([len(lexicon.synsets(lemma)) for lemma in lemmas]) / 2,
            [lemma in lexicon.names for lemma in lemmas],
            [lemma in lexicon for lemma in lemmas],
            ["'" in word for word in words],
            self._rows > 0,
            *(kind == each for each in range(KINDS)),
            spelling.ends_with(_ENDINGS.split()),
        ]
        self._words = np.column_stack(columns).astype(np.float32)

    def __call__(self, start: int, stop: int) -> Floats:
        """The features of a run of terms."""
        starts = self._tokens.starts[start : stop + 1]
        ids, starts = self._tokens.ids[starts[0] : starts[-1]], starts - starts[0]
        counts, weight = np.diff(starts), self._weight[ids]
        shares = weight / np.repeat(np.add.reduceat(weight, starts[:-1]), counts)

        def pool(weights: Floats, columns: Ints, table: Floats) -> Floats:
            return np.asarray(
                csr_array((weights, columns, starts), (len(counts), len(table))) @ table
            )

        return np.concatenate(
            [
                pool(shares, ids, self._words),
                np.sqrt(pool(np.ones_like(shares), ids, self._words).clip(0, 9)),
                np.maximum.reduceat(self._words[ids, :_FEATURE_MAXIMA], starts[:-1]),
                4 * pool(shares, self._rows[ids], self._vectors),
            ],
            axis=1,
        )


@cache
def _load_network() -> Network:
    return Network.load(STYLE_FILE)
