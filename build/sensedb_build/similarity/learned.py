"""The learned similarity: the probability that two paraphrases share a sense of their target."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from sensedb.network import Network, sigmoid
from sensedb_build.similarity.in_context import Context
from sensedb_build.similarity.learned_features import by_pair, describe, pairs
from sensedb_build.similarity.stack import Stack
from sensedb_build.tables import Evidence, Floats

_DATA = Path(__file__).parents[1] / "data"
# By `Evidence.default_encoder`. The second network assumes little of the embeddings.
NETWORK_FILES = {True: _DATA / "sense_network.npz", False: _DATA / "sense_network_other.npz"}
LEMMAS_FILE = _DATA / "sense_lemmas.json"


@cache
def load_network(default_encoder: bool) -> Network:
    return Network.load(NETWORK_FILES[default_encoder])


def trained_on() -> frozenset[str]:
    """The lemmas whose known senses trained the networks. Scores on them are not held out."""
    return frozenset(json.loads(LEMMAS_FILE.read_text(encoding="utf-8")))


def same_sense(evidence: Evidence, stack: Stack, context: Context, *, own_senses: bool) -> Floats:
    """(sets, n, n), symmetric, with ones on the diagonal, for sets of two or more."""
    # A product of stacks is one product a set, so rounding never depends on the other sets.
    features = describe(evidence, stack, context, own_senses=own_senses)
    logits = load_network(evidence.default_encoder)(by_pair(features))
    return as_matrices(sigmoid(logits[:, :, 0]), stack.members.shape[1])


def as_matrices(by_pairs: Floats, n: int) -> Floats:
    first, second = pairs(n)
    matrices = np.ones((len(by_pairs), n, n), np.float32)
    matrices[:, first, second] = matrices[:, second, first] = by_pairs
    return matrices
