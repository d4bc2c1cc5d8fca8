"""The context model: a tagger, a predictor of the word in a gap, and counts of adjacent words.

Both networks read *slot vectors*, which tell how a word is used. A word's is a projection of its
vector in the shared table, plus a learned correction if it is common. The predictor is in the
manner of context2vec (Melamud et al. 2016): the product of its output with a lemma's `target`
vector estimates their pointwise mutual information (PMI). `build/training/context` fits it all.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sensedb.network import Floats, Network, softmax
from sensedb.substitution.tokens import key, shape
from sensedb.vectors import MISSING, load_vectors

Ints = NDArray[np.integer[Any]]

MODELS = Path(__file__).with_name("data")
CONTEXT_FILE = MODELS / "context.npz"

# Penn's tags, with VB for both uninflected forms of a verb and X for every closed class but RP.
TAGS = ("NN", "NNS", "NNP", "VB", "VBD", "VBN", "VBG", "VBZ", "JJ", "JJR", "JJS", "RB", "RP", "X")
NEAR = 4  # The networks read this many tokens on each side.
AROUND = np.r_[:NEAR, NEAR + 1 : 2 * NEAR + 1]  # their places in a window
UNKNOWN = 0  # The id of a word outside the model's vocabulary.
COUNT_STEPS = 3  # A stored count is its natural logarithm, in steps of one over this.
# The tagger is too sure that a word has its usual tag (`a rusty saw`), so it reads the word's own
# vector at this strength. That gave the best accuracy on CoInCo's words of several classes.
_OWN_WEIGHT = 0.7
_HALF_WEIGHT_RANK = 300
_CACHED_TOKENS = 100_000
_PRIOR_COUNT = 1.0  # Added to observed and expected counts, so that rare pairs have a PMI near 0.


class ContextModel:
    def __init__(self, arrays: Mapping[str, Any]) -> None:
        def floats(name: str) -> Floats:
            return np.asarray(arrays[name] * arrays[f"{name} step"], np.float32)

        def network(name: str) -> Network:
            layers = range(sum(array.startswith(f"{name} weights") for array in arrays) // 2)
            parts = ([floats(f"{name} {part} {n}") for n in layers] for part in ("weights", "bias"))
            return Network(*map(tuple, parts))

        self.vectors = load_vectors()
        words = arrays["words"].tobytes().decode().split("\n")
        id_of = dict(zip(words, range(len(words)), strict=True))
        self._corrections, self._projection = floats("corrections"), floats("projection")
        self._shapes = floats("shapes")
        self.slot_size = self._shapes.shape[1]
        self.tagger, self.predictor = network("tagger"), network("predictor")
        self.lemma_ids: Ints = arrays["lemmas"].astype(np.int32)

        firsts = np.repeat(np.arange(len(words), dtype=np.int32), arrays["pairs of first"])
        seconds = np.cumsum(arrays["second gaps"], dtype=np.uint16)  # They wrap around.
        self._pairs = firsts * len(words) + seconds
        self._counts = np.exp(arrays["pair counts"].astype(np.float32) / COUNT_STEPS)
        self._as_first = np.bincount(firsts, self._counts, len(words)).astype(np.float32)
        as_second = np.bincount(seconds, self._counts, len(words))
        self._share_as_second = (as_second / as_second.sum()).astype(np.float32)
        self.code = lru_cache(_CACHED_TOKENS)(partial(token_code, id_of))

    def codes(self, tokens: Sequence[str]) -> Ints:
        return np.fromiter(map(self.code, tokens), np.int64, len(tokens))

    def targets(self, codes: Ints) -> Floats:
        """The vectors that the predictor's output is multiplied with: slot, and then shared."""
        rows, ids, _ = decode(codes)
        shared = self.vectors[rows]
        return np.hstack([self._slots(shared, ids), shared])

    def _slots(self, shared: Floats, ids: Ints) -> Floats:
        return shared @ self._projection + self._corrections.take(ids, axis=0)

    def inputs(self, windows: Ints) -> Floats:
        """(windows, tokens, dimensions): what the networks read, for windows of codes."""
        codes, places = np.unique(windows, return_inverse=True)
        rows, ids, shapes = decode(codes)
        slots = self._slots(self.vectors[rows], ids) + self._shapes[shapes]
        return np.asarray(slots.take(places.reshape(windows.shape), axis=0))

    def tag(self, windows: Ints) -> Floats:
        """The probability of each of `TAGS` for the middle token of each window of codes."""
        inputs, shapes = self.inputs(windows), self._shapes[decode(windows[:, NEAR])[2]]
        inputs[:, NEAR] = shapes + _OWN_WEIGHT * (inputs[:, NEAR] - shapes)
        return softmax(self.tagger(inputs.reshape(len(inputs), -1)))

    def predict(self, windows: Ints) -> Floats:
        """What each window of codes expects in its middle, whose token is not read."""
        return self.predictor(self.inputs(windows[:, AROUND]).reshape(len(windows), -1))

    def association(self, firsts: Ints, seconds: Ints) -> tuple[Floats, Floats]:
        """The smoothed PMI, and the log count, of adjacent words, given as ids of lemmas."""
        pairs = firsts * len(self.lemma_ids) + seconds
        places = self._pairs.searchsorted(pairs)
        counts = self._counts.take(places, mode="clip")
        counts *= self._pairs.take(places, mode="clip") == pairs
        counts += _PRIOR_COUNT
        expected = self._as_first.take(firsts) * self._share_as_second.take(seconds)
        return np.log(counts / (expected + _PRIOR_COUNT)), np.log(counts)


def token_code(id_of: Mapping[str, int], token: str) -> int:
    """A token's row in the shared table, its id in the model and its shape, as one number."""
    word, row_of = key(token), load_vectors().row_of
    row = row_of.get(word) or row_of.get(word.removesuffix("'s").rpartition("-")[2], MISSING)
    return row << 32 | id_of.get(word, UNKNOWN) << 16 | shape(token)


def bag_weights(rows: Ints) -> Floats:
    """How much each word counts in a bag of vectors: next to nothing if it is very common.

    This is smooth inverse frequency (Arora et al. 2017), with frequencies by Zipf's law.
    """
    ranks = rows.astype(np.float32)
    return ranks / (ranks + _HALF_WEIGHT_RANK)


def decode(codes: Any) -> tuple[Any, Any, Any]:
    """The rows, ids and shapes in tokens' codes."""
    return codes >> 32, codes >> 16 & 0xFFFF, codes & 0xFFFF


@cache
def context_model() -> ContextModel:
    with np.load(CONTEXT_FILE) as arrays:
        return ContextModel(arrays)
