"""What the builder noted about each pair for the ranker's sake: four bits for each cue."""

import numpy as np
from numpy.typing import NDArray

from sensedb.network import Floats

CUES = (
    "synonym",  # in WordNet, weighted by how common the sense is for both words
    "broader",  # likewise, for a hypernym or a similar adjective
    "translations",  # how many they share
    "link",  # whether PPDB lists them
    "thesaurus",  # their cosine in the rating models' word vectors
    "language model",  # their cosine in a masked language model's embeddings
    "prefix",  # how many first letters they share
    "paraphrases",  # how far their best paraphrases overlap
)
_TOP = 15
_UNPACKED: Floats = np.array(
    [(byte % 16, byte // 16) for byte in range(256)], np.float32
) / np.float32(_TOP)


def pack_cues(cues: Floats) -> NDArray[np.uint8]:
    """(pairs, CUES) values from 0 to 1, two to a byte."""
    levels = np.rint(np.clip(cues, 0, 1) * _TOP).astype(np.uint8)
    return np.asarray(levels[:, ::2] | levels[:, 1::2] << 4, np.uint8)


def unpack_cues(packed: bytes) -> Floats:
    return _UNPACKED.take(np.frombuffer(packed, np.uint8), axis=0).reshape(-1, len(CUES))
