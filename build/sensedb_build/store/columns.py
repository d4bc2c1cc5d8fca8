"""Arrays as the file's columns, and columns as its rows."""

import sqlite3
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sensedb.errors import DatabaseError
from sensedb.units import SCORE_UNITS
from sensedb_build.tables import Graph, Ints

NULL = float("nan")  # SQLite stores it as NULL, and sqlite3 binds it far faster than None.
# Few statements save time, as each has to win Python's lock back from the workers.
_MOST_VALUES = 8192
_SHORT_IDS = 1 << 15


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
    most = min(connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER), _MOST_VALUES)
    start, row = 0, f"({', '.join('?' * width)})"
    for rows in most // width, most // width // 16, 1:  # Few sizes, so few statements to prepare.
        starts = range(start, len(values) - rows * width + 1, rows * width)
        if starts:
            sql = f"INSERT INTO {table} VALUES {', '.join([row] * rows)}"
            connection.executemany(sql, (values[at : at + starts.step] for at in starts))
            start = starts[-1] + starts.step
