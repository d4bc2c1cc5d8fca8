"""Small inputs for whole builds, and ways to compare what comes out."""

import sqlite3
import zlib
from contextlib import closing
from itertools import combinations

import numpy as np

TOPICS = [
    "bug insect beetle cockroach mosquito",
    "bug glitch error defect flaw",
    "bug microphone wiretap",
    "coach trainer instructor tutor",
    "coach bus carriage wagon",
    "house home dwelling residence",
    "road street avenue highway",
]
WORDS = sorted({word for topic in TOPICS for word in topic.split()})
PAIRS = [pair for topic in TOPICS for pair in combinations(topic.split(), 2)]


def write_pairs(path, pairs=PAIRS):
    path.write_text("".join(f"{left}\t{right}\tn\n" for left, right in pairs))
    return path


def write_vectors(path):
    """Words of one topic lie close together."""
    lines = []
    for word in WORDS:
        noise = np.random.default_rng(zlib.crc32(word.encode())).normal(0, 0.05, len(TOPICS))
        vector = noise + [word in topic.split() for topic in TOPICS]
        lines.append(f"{word} {' '.join(f'{value:.4f}' for value in vector)}\n")
    path.write_text("".join(lines))
    return path


def query(path, sql, *parameters):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql, parameters).fetchall()


def content(path):
    """Every stored row, but for the checksums of the input files."""
    tables = query(path, "SELECT name FROM sqlite_schema WHERE type = 'table'")
    return {name: query(path, f"SELECT * FROM {name}") for (name,) in tables if name != "sources"}


def names_in(folder):
    return {path.name for path in folder.iterdir()}
