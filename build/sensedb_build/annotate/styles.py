"""How formal and how complex each term is, from its own text: no embeddings are needed."""

from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from sensedb.network import Network, sigmoid
from sensedb.vectors import MISSING, load_vectors
from sensedb_build.annotate.tokens import KINDS, MARK, importance, tokenize
from sensedb_build.resources.grammar import GRAMMAR
from sensedb_build.resources.language import english_only
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.run.workers import in_threads
from sensedb_build.tables import Evidence, Floats, Ints

STYLE_FILE = Path(__file__).parents[1] / "data" / "style.npz"
FORMALITY, COMPLEXITY = range(2)  # the network's outputs

_BLOCK = 8192
_LONGEST = 32  # letters; a longer word is no harder
_MOST_OF_A_FEATURE = 9  # in the sum over a phrase's words
_PEAKING = 3  # The first features of a word are also taken at their highest in a phrase.


def _unrated(evidence: Evidence) -> tuple[Floats, Floats]:
    unknown = np.full(len(evidence.terms), np.nan, np.float32)
    return unknown, unknown


@english_only(_unrated)
def style(evidence: Evidence) -> tuple[Floats, Floats]:
    """The formality and the complexity of every term, from 0 to 1."""
    describe, network = StyleFeatures(evidence.terms), _load_network()
    starts = range(0, len(evidence.terms), _BLOCK)
    blocks = in_threads(lambda start: sigmoid(network(describe(start, start + _BLOCK))), starts)
    formality, complexity = np.concatenate([np.empty((0, 2), np.float32), *blocks]).T
    return formality, complexity


class StyleFeatures:
    """Describes each word once, and a phrase by pooling its words."""

    def __init__(self, terms: list[str]) -> None:
        self._tokens = tokenize(terms)
        words = self._tokens.words
        kind, zipf, self._weight = importance(words)
        table, lexicon = load_vectors(), load_lexicon()
        lemmas = list(words)
        for word in np.flatnonzero(table.rows(words) == MISSING).tolist():
            lemmas[word] = next((lemma for lemma, _ in lexicon.lemmas(words[word])), words[word])
        self._rows = table.rows(lemmas)

        spelled, spoken = pa.array(words, pa.string()), kind != MARK
        features = {
            "rarity": spoken * (7 - zipf),
            "letters": np.minimum(pc.utf8_length(spelled), _LONGEST) / 2,
            "syllables": pc.count_substring_regex(spelled, "[aeiouy]+"),
            "rarity of the lemma": spoken * (7 - importance(lemmas).zipf),
            "log synsets": np.log1p([len(lexicon.synsets(lemma)) for lemma in lemmas]),
            "is a name": [lemma in lexicon.names for lemma in lemmas],
            "is in the lexicon": [lemma in lexicon for lemma in lemmas],
            "has an apostrophe": pc.match_substring(spelled, "'"),
            "has a vector": self._rows != MISSING,
            **{f"is a {name}": kind == each for each, name in enumerate(KINDS)},
            **{f"ends in {end}": pc.ends_with(spelled, end) for end in GRAMMAR["style_endings"]},
        }
        self._words = np.column_stack(list(features.values())).astype(np.float32)

    def __call__(self, start: int, stop: int) -> Floats:
        """The features of a run of terms."""
        starts = self._tokens.starts[start : stop + 1]
        ids, starts = self._tokens.ids[starts[0] : starts[-1]], starts - starts[0]
        counts, weight = np.diff(starts), self._weight[ids]
        shares = weight / np.repeat(np.add.reduceat(weight, starts[:-1]), counts)
        rows, places = np.unique(self._rows[ids], return_inverse=True)

        def pool(weights: Floats, columns: Ints, table: Floats) -> Floats:
            return np.asarray(
                csr_array((weights, columns, starts), (len(counts), len(table))) @ table
            )

        return np.concatenate(
            [
                pool(shares, ids, self._words),
                np.sqrt(pool(np.ones_like(shares), ids, self._words).clip(0, _MOST_OF_A_FEATURE)),
                np.maximum.reduceat(self._words[ids, :_PEAKING], starts[:-1]),
                pool(shares, places, load_vectors()[rows]),
            ],
            axis=1,
        )


@cache
def _load_network() -> Network:
    return Network.load(STYLE_FILE)
