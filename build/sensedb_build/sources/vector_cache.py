"""An optional file of encoded texts, so that repeated builds encode each text once."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing

import numpy as np

from sensedb.errors import InputError
from sensedb_build.run.workers import in_threads
from sensedb_build.sources.encoder import Encoder
from sensedb_build.tables import Floats

CACHE_VARIABLE = "SENSEDB_VECTOR_CACHE"

_APPLICATION_ID = int.from_bytes(b"SnsV")
_TEXTS_PER_COMMIT = 4096
_KEY_BYTES = 8  # of the encoder's checksum, in every row


def encode_cached(encoder: Encoder, texts: Sequence[str]) -> Floats:
    """`encoder.encode(texts)`, through the file that $SENSEDB_VECTOR_CACHE names, if it is set."""
    path = os.environ.get(CACHE_VARIABLE)
    if not path:
        return encoder.encode(texts, in_threads)
    try:
        with closing(sqlite3.connect(path, timeout=120)) as cache:
            _prepare(cache)
            return _encode_through(cache, encoder, texts)
    except sqlite3.Error as error:
        raise InputError(f"{path}: cannot serve as ${CACHE_VARIABLE} ({error})") from error


def _prepare(cache: sqlite3.Connection) -> None:
    with cache:
        cache.execute("BEGIN IMMEDIATE")
        if cache.execute("SELECT 1 FROM sqlite_master").fetchone() is None:
            cache.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            cache.execute("CREATE TABLE vectors (model, text, vector, PRIMARY KEY (model, text))")
        elif cache.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            raise sqlite3.DatabaseError("it is some other database")
    cache.execute("PRAGMA journal_mode = wal")


def _encode_through(cache: sqlite3.Connection, encoder: Encoder, texts: Sequence[str]) -> Floats:
    model = bytes.fromhex(encoder.checksum)[:_KEY_BYTES]
    vectors = np.empty((len(texts), encoder.dimensions), dtype=np.float32)
    query = "SELECT vector FROM vectors WHERE model = ? AND text = ?"
    for start in range(0, len(texts), _TEXTS_PER_COMMIT):
        missing = []
        for row, text in enumerate(texts[start : start + _TEXTS_PER_COMMIT], start):
            if found := cache.execute(query, (model, text)).fetchone():
                vectors[row] = np.frombuffer(found[0], dtype=np.float32)
            else:
                missing.append(row)
        vectors[missing] = encoder.encode([texts[row] for row in missing], in_threads)
        with cache:
            cache.executemany(
                "INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)",
                [(model, texts[row], vectors[row].tobytes()) for row in missing],
            )
    return vectors
