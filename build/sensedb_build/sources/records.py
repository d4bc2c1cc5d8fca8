"""The record that every reader of pairs produces, a batch at a time."""

import numpy as np
from numpy.typing import NDArray

# The fields of `Pairs`, and whether PPDB's tag for the row is implausible.
RECORD = np.dtype(
    [
        ("left", np.int32),
        ("right", np.int32),
        ("pos", np.int8),
        ("score", np.float32),
        ("relation", np.int8),
        ("independent", np.float32),
        ("probability", np.float32),
        ("cost", np.float32),
        ("source", np.int16),
        ("implausible", np.bool_),
    ]
)
Records = NDArray[np.void]

MAX_SCORE = 1e6
