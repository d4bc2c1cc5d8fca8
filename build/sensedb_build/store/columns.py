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
    width, count, start = len(columns), len(columns[0]), 0
    most = min(connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER), _MOST_VALUES) // width
    for size in most, most // 16, 1:  # Few sizes, so few statements to prepare.
        sql = f"INSERT INTO {table} VALUES " + ", ".join([f"({', '.join('?' * width)})"] * size)
        values: list[Any] = [None] * (size * width)
        while start + size <= count:
            for place, column in enumerate(columns):
                part = column[start : start + size]
                values[place::width] = part.tolist() if isinstance(part, np.ndarray) else part
            connection.execute(sql, values)
            start += size
