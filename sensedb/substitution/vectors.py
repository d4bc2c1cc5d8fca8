"""Common English words' vectors, and the small network that reads a context with them.

A vector has a *topic* part, from a sentence encoder, and a *slot* part, learned with the
network so that `vector @ expectation` is the word's mutual information with the context.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensedb.network import Floats, Network
from sensedb.substitution.tokens import tokenize

Ints = NDArray[np.integer[Any]]

MODELS = Path(__file__).with_name("data")
WORDS_FILE = MODELS / "words.npz"

TOPIC_SIZE = SLOT_SIZE = 64
SIZE = TOPIC_SIZE + SLOT_SIZE
STEP = np.float32(1 / 48)  # the value of one unit in a stored vector
NEAR, WIDE = 3, 12  # The tokens on each side that are read in order, and as a bag.
EDGE_ROW, UNKNOWN_ROW = 0, 1
INFLECTIONS = ("NNS", "VBD", "VBN", "VBG", "VBZ", "JJR", "JJS", "RBR", "RBS")
# What the network tells apart: a tag if it is listed here, or else a part of speech.
WORD_CLASSES = ("n", "NNS", "v", "VBD", "VBN", "VBG", "VBZ", "a", "r", "x")


def bag_weights(zipf: Floats) -> Floats:
    """How much each word counts in a context: next to nothing if it is very common."""
    return np.asarray(1 / (1 + 10 ** (zipf - 5.5)), np.float32)


class Surroundings(NamedTuple):
    """What a context says about its gap."""

    expectation: Floats  # (SIZE,)
    topic: Floats  # (TOPIC_SIZE,), of unit length or less
    classes: Floats  # log p(context | class) for WORD_CLASSES, up to a constant


@dataclass(frozen=True)
class WordVectors:
    """One row for each word. Those after the first two are English words, the commonest first."""

    words: list[str]
    steps: NDArray[np.int8]  # (words, SIZE)
    zipf: NDArray[np.float16]
    inflected: Ints  # (INFLECTIONS, words), the row of that form; 0 if there is none
    network: Network

    @cached_property
    def row_of(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def _weights(self) -> Floats:
        return bag_weights(self.zipf.astype(np.float32))

    def __getitem__(self, rows: Ints | int) -> Floats:
        vectors = self.steps.take(rows, axis=0).astype(np.float32)
        vectors *= STEP
        return vectors

    def rows(self, texts: Iterable[str]) -> Ints:
        """The row of each text. A phrase has its rarest word's, which stands latest."""
        row_of = self.row_of.get
        return np.array(
            [
                max(row_of(word, UNKNOWN_ROW) for word in text.replace("-", " ").split() or [text])
                for text in texts
            ]
        )

    def read(self, left: str, right: str) -> Surroundings:
        """Read the text on either side of a gap."""
        row_of, edge = self.row_of.get, [EDGE_ROW] * NEAR
        before = edge + [row_of(token, UNKNOWN_ROW) for token in tokenize(left)[-WIDE:]]
        after = [row_of(token, UNKNOWN_ROW) for token in tokenize(right)[:WIDE]] + edge
        rows = np.array(before + after)
        vectors, weights = self[rows], self._weights.take(rows)
        bag = weights @ vectors / (1 + float(weights.sum())) ** 0.5
        near = vectors[len(before) - NEAR : len(before) + NEAR, TOPIC_SIZE:]
        outputs = self.network(np.concatenate([near.ravel(), bag]))
        topic = bag[:TOPIC_SIZE]
        return Surroundings(
            outputs[:SIZE], topic / (float(topic @ topic) + 0.1) ** 0.5, outputs[SIZE:]
        )

    def arrays(self) -> dict[str, Any]:
        """What `from_arrays` reads."""
        layers = (*self.network.weights, *self.network.biases)
        return {
            "words": np.frombuffer("\n".join(self.words).encode(), np.uint8),
            "steps": self.steps,
            "zipf": self.zipf,
            "inflected": self.inflected,
            **{f"layer{n}": layer.astype(np.float16) for n, layer in enumerate(layers)},
        }

    @classmethod
    def from_arrays(cls, arrays: Any) -> "WordVectors":
        layers = tuple(arrays[f"layer{n}"].astype(np.float32) for n in range(4))
        words = arrays["words"].tobytes().decode().split("\n")
        network = Network(layers[:2], layers[2:])
        return cls(words, arrays["steps"], arrays["zipf"], arrays["inflected"], network)


@cache
def load_words() -> WordVectors:
    with np.load(WORDS_FILE) as arrays:
        return WordVectors.from_arrays(arrays)
