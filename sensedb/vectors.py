"""The one table of English word vectors, which the rankers and the builder's models all read.

They are the default encoder's vectors, centred and reduced to their main axes.
`build/training/word_vectors.py` makes the table.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sensedb.network import Floats

FOLDER = Path(__file__).with_name("data") / "vectors"
MISSING = 0  # The row of zeros, for a text that the table lacks.


@dataclass(frozen=True)
class WordVectors:
    """Words and set phrases, the commonest first."""

    words: list[str]
    steps: NDArray[np.int8]  # (words, dimensions), in coarse steps, which compress well
    projection: Floats  # (the encoder's dimensions + 1, dimensions); the last row is added

    @cached_property
    def row_of(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def rows(self, texts: Iterable[str]) -> NDArray[np.int32]:
        row_of = self.row_of.get
        return np.array([row_of(text, MISSING) for text in texts], np.int32)

    def __getitem__(self, rows: NDArray[np.integer]) -> Floats:
        """Unit vectors, or zeros for `MISSING`."""
        return unit(self.steps.take(rows, axis=0).astype(np.float32))

    def project(self, encoded: Floats) -> Floats:
        """The default encoder's vectors, in the table's space."""
        # A matrix product would add in an order that depends on the other rows.
        return unit(
            np.vecdot(encoded[:, None], self.projection[:-1].T.copy()) + self.projection[-1]
        )


def unit(vectors: Floats) -> Floats:
    """Scale the last axis to length 1, in place. Zeros stay zeros."""
    vectors /= np.sqrt(np.vecdot(vectors, vectors) + np.float32(1e-12))[..., None]
    return vectors


@cache
def load_vectors() -> WordVectors:
    return WordVectors(
        (FOLDER / "words.txt").read_text("utf-8").split("\n"),
        np.asarray(np.load(FOLDER / "steps.npy", mmap_mode="r")),
        np.load(FOLDER / "projection.npy").astype(np.float32),
    )
