"""The cells beside a pair: its part of speech, score, relation and probability."""

from collections.abc import Callable
from contextlib import suppress
from math import inf, nan

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sensedb.labels import RELATIONS
from sensedb_build.sources.cells import is_missing, parse_number
from sensedb_build.sources.records import MAX_SCORE
from sensedb_build.sources.texts import Texts, mapped, to_numpy
from sensedb_build.sources.vocabulary import pos_index, relation_index

EXPECTED = {
    "pos": "a part of speech such as n or NN",
    "score": "a score, as a number of about 1 to 5",
    "relation": f"a relation ({', '.join(RELATIONS)})",
    "probability": "a probability from 0 to 1",
}
UNHEADED = ("score", "pos", "relation")  # These can be told apart without a header.

_RANGES = {"score": (-MAX_SCORE, MAX_SCORE), "probability": (0, 1)}
_PARSERS: dict[str, Callable[[str], float | None]] = {"pos": pos_index, "relation": relation_index}


def parse_column(cells: Texts, name: str) -> NDArray[np.float64]:
    """The values of one of `EXPECTED`: NaN for a missing one, and infinity for anything else."""
    if name not in _RANGES:
        return mapped(cells, lambda cell: value_of(cell, name))
    try:
        values = to_numpy(cells.cast(pa.float64()))
    except pa.ArrowInvalid:  # Arrow reads no blank cell, and no decimal comma.
        values = mapped(cells, lambda cell: value_of(cell, name))
    lowest, highest = _RANGES[name]
    return np.where((values < lowest) | (values > highest), inf, values)


def value_of(cell: str, name: str) -> float:
    if is_missing(cell):
        return nan
    with suppress(ValueError):
        if (value := _PARSERS.get(name, parse_number)(cell)) is not None:
            return value
    return inf


def is_value(cell: str) -> bool:
    """Whether a cell could stand beside a pair in a table with no header."""
    return any(value_of(cell, name) != inf for name in UNHEADED)
