"""The small table of word vectors that ships with the builder, whatever embeddings a build has.

`training.word_vectors` makes it. Synonyms lie closer in it than in an encoder's space.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from sensedb_build.run.jit import jit
from sensedb_build.tables import Floats, Ints

MODELS = Path(__file__).parents[1] / "data"
WORD_VECTORS_FILE = MODELS / "rating_words.npz"

_STEPS_PER_DEVIATION = 2.5  # Coarse values compress well, and cosines hardly notice.


@dataclass(frozen=True)
class WordVectors:
    row_of: dict[str, int]
    vectors: Floats  # unit rows, after a first row of zeros for the words that it lacks

    def rows(self, texts: Sequence[str]) -> Ints:
        return np.array([self.row_of.get(text, 0) for text in texts], np.int32)


def save_word_vectors(
    words: Sequence[str], vectors: Floats, path: Path = WORD_VECTORS_FILE
) -> None:
    steps = np.rint(vectors / vectors.std() * _STEPS_PER_DEVIATION).astype(np.int8)
    text = np.frombuffer("\n".join(words).encode(), np.uint8)
    np.savez_compressed(path, words=text, dimensions=steps.T.copy())
    load_word_vectors.cache_clear()


@cache
def load_word_vectors(path: Path = WORD_VECTORS_FILE) -> WordVectors:
    with np.load(path) as file:
        words, steps = file["words"].tobytes().decode().split("\n"), file["dimensions"].T
    vectors = np.zeros((len(words) + 1, steps.shape[1]), np.float32)
    vectors[1:] = steps
    vectors[1:] /= np.linalg.norm(vectors[1:], axis=1, keepdims=True)
    return WordVectors({word: row for row, word in enumerate(words, 1)}, vectors)


@jit
def dot(vectors: Floats, a: int, b: int) -> float:
    total = np.float32(0)
    for dimension in range(vectors.shape[1]):
        total += vectors[a, dimension] * vectors[b, dimension]
    return float(total)


@jit
def closest(starts: Ints, choices: Ints, vectors: Floats, lists: Ints, rows: Ints) -> Floats:
    """For each of `rows`, its highest cosine with the rows in one list of choices, or else 0."""
    cosines = np.zeros(len(rows), np.float32)
    for pair in range(len(rows)):
        for cell in range(starts[lists[pair]], starts[lists[pair] + 1]):
            cosines[pair] = max(cosines[pair], dot(vectors, choices[cell], rows[pair]))
    return cosines


@jit
def cosines(vectors: Floats, left: Ints, right: Ints) -> Floats:
    found = np.zeros(len(left), np.float32)
    for pair in range(len(left)):
        found[pair] = dot(vectors, left[pair], right[pair])
    return found
