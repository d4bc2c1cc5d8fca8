"""Arrays as the file's columns, and columns as its rows."""

import sqlite3
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sensedb.errors import DatabaseError
from sensedb.labels import PARTS_OF_SPEECH
from sensedb.units import SCORE_UNITS
from sensedb_build.tables import Graph, Ints

# Three times as fast as one row, and within the 999 values that SQLite took before 3.32.
_ROWS_A_STATEMENT = 75
_SHORT_IDS = 1 << 15


def entry_ids(terms: Ints, pos: Ints) -> Ints:
    """One number for each term with its part of speech."""
    return terms.astype(np.int64) * len(PARTS_OF_SPEECH) + pos


def short_ids(mentions: Ints) -> Ints:
    """New ids for things, given how many rows mention each. The most mentioned get the smallest.

    SQLite stores an integer under 32,768 in two bytes. Within the two groups the order is kept.
    """
    ids = np.arange(len(mentions)) + _SHORT_IDS
    most = np.sort(np.argsort(-mentions, kind="stable")[:_SHORT_IDS])
    ids[most] = np.arange(len(most))
    return ids


def score_units(graph: Graph, rows: Ints | slice) -> Ints:
    """Scores as stored: a given one keeps five decimals, and a predicted one the two it merits."""
    scores = graph.score[rows].astype(np.float64)
    if not (np.abs(scores) < 1e13).all():
        raise DatabaseError("cannot store a score that is not a number below 1e13")
    scores = np.where(graph.predicted_score[rows], scores.round(2), scores)
    units: Ints = np.rint(scores * SCORE_UNITS).astype(np.int64)
    return units


def insert(
    connection: sqlite3.Connection,
    table: str,
    columns: Sequence[Sequence[Any] | NDArray[Any]],
) -> None:
    """Insert a row for each place in `columns`. NaN becomes NULL."""
    width = len(columns)
    values: list[Any] = [None] * (width * len(columns[0]))
    for place, column in enumerate(columns):
        values[place::width] = column.tolist() if isinstance(column, np.ndarray) else column
    row = f"({', '.join('?' * width)})"
    step = width * _ROWS_A_STATEMENT
    whole = len(values) - len(values) % step
    connection.executemany(
        f"INSERT INTO {table} VALUES {', '.join([row] * _ROWS_A_STATEMENT)}",
        (values[start : start + step] for start in range(0, whole, step)),
    )
    connection.executemany(
        f"INSERT INTO {table} VALUES {row}",
        (values[start : start + width] for start in range(whole, len(values), width)),
    )
