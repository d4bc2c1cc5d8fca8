"""Rewriting a file of format 1 in the current format, an entry at a time.

Format 1 packed lists of small integers into text, as the characters 32 places on. It stored a
membership as its shortfall from 1 in hundredths, and numbered an entry 5 * term + part of speech.
"""

import io
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby, pairwise
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from sensedb.connection import FORMAT_VERSION, Connection
from sensedb.errors import DatabaseError, UsageError
from sensedb.files import drafting
from sensedb.ids import id_prefix, id_suffix, sense_id
from sensedb.labels import PARTS_OF_SPEECH
from sensedb.units import SHARE_UNITS, WEIGHT_UNITS
from sensedb.writing import create_tables, finish_file, reporting_failure

_TREES_PER_ENTRY = 64
_LABEL_SIZE = 3
_BATCH = 1000

Rows = dict[str, list[tuple[Any, ...]]]  # by table


def upgrade(old: Path, new: Path) -> None:
    """Write all that `old` holds to `new`, which must not exist. `old` is only read."""
    with closing(Connection(old, any_format=True)) as source:
        if source.format_version == FORMAT_VERSION:
            raise UsageError(f"{old} already has the current format, {FORMAT_VERSION}")
        if new.exists():
            raise UsageError(f"{new} exists; name a new file")
        with drafting(new) as draft, reporting_failure(new), closing(create_tables(draft)) as db:
            try:
                for rows in _converted(source):
                    for table, records in rows.items():
                        _insert(db, table, records)
            except (LookupError, ValueError) as error:
                raise DatabaseError(f"cannot read {old}: it is damaged ({error!r})") from error
            finish_file(db)


def _insert(db: sqlite3.Connection, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
    if rows:
        db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _converted(source: Connection) -> Iterator[Rows]:
    yield {
        "metadata": source.query("SELECT key, value FROM metadata"),
        "sources": source.query("SELECT name, checksum, licence, credit FROM sources"),
        "kinds": source.query(
            "SELECT id, relation, source, NULL, predicted_score, predicted_relation FROM kinds"
        ),
    }
    frequency, uses = _term_facts(source)
    terms = f"""
        SELECT id, text, formality / 100.0, complexity / 100.0 FROM terms
        WHERE id > ? ORDER BY id LIMIT {_BATCH}"""
    term = -1
    while batch := source.query(terms, (term,)):
        rows: Rows = {"terms": []}
        for term, text, *style in batch:
            zipf = None if frequency is None else round(float(frequency[term]), 2)
            rows["terms"].append((term, text, *style, zipf))
            for table, records in _entries_of(source, term, text, uses):
                rows.setdefault(table, []).extend(records)
        yield rows


def _term_facts(source: Connection) -> tuple[Any, Any]:
    """Each term's frequency, and its uses in each part of speech. They lay beside the vectors."""
    for (archive,) in source.query("SELECT arrays FROM vectors"):
        with np.load(io.BytesIO(archive)) as arrays:
            return arrays["frequency"], arrays["uses"]
    return None, None


def _entries_of(
    source: Connection, term: int, word: str, uses: Any
) -> Iterator[tuple[str, Iterable[tuple[Any, ...]]]]:
    """The rows of a term's entries. One that had only inflections gains a row in `entries`."""
    first = term * len(PARTS_OF_SPEECH)
    ids = first, first + len(PARTS_OF_SPEECH)
    spellings = source.query(
        """SELECT form, position, entry, tags, variant_tags FROM spellings
        WHERE entry >= ? AND entry < ?""",
        ids,
    )
    yield "spellings", spellings
    summaries = source.query(
        """SELECT id, first_pair, pair_count, level, k, labels, ends, weights, parents, shortfalls,
        ranks FROM entries WHERE id >= ? AND id < ?""",
        ids,
    )
    by_id = {entry: rest for entry, *rest in summaries}
    for entry in sorted({row[2] for row in spellings} | by_id.keys()):
        first_pair, pair_count, level, k, *packed = by_id.get(entry) or (0, 0, None, 0)
        pos = PARTS_OF_SPEECH[entry - first]
        count = None if uses is None else ceil(uses[term, entry - first])
        yield "entries", [(entry, word, pos, count, pair_count, level, k)]
        pairs = source.query(
            """SELECT term, score, kind, sense, text FROM pairs JOIN terms ON terms.id = term
            WHERE pairs.id >= ? AND pairs.id < ? ORDER BY pairs.id""",
            (first_pair, first_pair + pair_count),
        )
        yield "pairs", [(entry, rank, *pair[:4]) for rank, pair in enumerate(pairs)]
        if k:
            yield from _default_senses(entry, word, pos, level, pairs, *map(_unpack, packed))
            yield from _trees(source, entry, word, pos, (level, k))


def _unpack(packed: str) -> list[int]:
    return [ord(character) - 32 for character in packed]


def _membership(shortfall: int) -> float:
    return (SHARE_UNITS - shortfall) / SHARE_UNITS


def _default_senses(
    entry: int, word: str, pos: str, level: int | None, pairs: list[Any], *packed: list[int]
) -> Iterator[tuple[str, list[tuple[Any, ...]]]]:
    labels, ends, weights, parents, shortfalls, ranks = packed
    for number, (start, end) in enumerate(pairwise([0, *ends])):
        places = labels[number * _LABEL_SIZE :][:_LABEL_SIZE]  # from 1, padded with 0
        label = ", ".join(pairs[ranks[place - 1]][4] for place in places if place)
        parent = None
        if level is not None and parents:
            parent = id_prefix(word, pos) + id_suffix(
                level + 1, 0, parents[number], is_default=False
            )
        sense = sense_id(word, pos, number), label, weights[number] / WEIGHT_UNITS, parent
        yield "default_senses", [(entry, number, *sense, end - start, "induced", *[None] * 5)]
        members = []
        for place, rank in enumerate(ranks[start:end]):
            _, score, kind, _, text = pairs[rank]
            membership = _membership(shortfalls[start + place])
            members.append((entry, number, place, rank, text, score, membership, kind))
        yield "default_members", members


def _trees(
    source: Connection, entry: int, word: str, pos: str, default: tuple[int | None, int]
) -> Iterator[tuple[str, list[tuple[Any, ...]]]]:
    """The entry's HGFC tree and spectral clusterings, each of which was one row."""
    trees = source.query(
        """SELECT spectral, sizes, ancestors, weights, ranks, leaves, shortfalls FROM trees
        WHERE id >= ? AND id < ? ORDER BY id""",
        (entry * _TREES_PER_ENTRY, (entry + 1) * _TREES_PER_ENTRY),
    )

    def name(clustering: tuple[int | None, int], number: int) -> str:
        return id_prefix(word, pos) + id_suffix(
            *clustering, number, is_default=clustering == default
        )

    leaves_before = 0
    for is_spectral, *packed in trees:
        sizes, ancestors, weights, ranks, leaves, shortfalls = map(_unpack, packed)
        # Each leaf's cluster at each level. Sorted from the root down, a cluster is one run.
        paths = [ancestors[leaf :: len(weights)] for leaf in range(len(weights))]
        order = sorted(range(len(paths)), key=lambda leaf: paths[leaf][::-1])
        renumbered = {leaf: place for place, leaf in enumerate(order, leaves_before)}
        leaves_before += len(order)
        members = zip(map(renumbered.get, leaves), ranks, map(_membership, shortfalls), strict=True)
        yield "leaf_members", [(entry, *member) for member in members]

        levels = [(None if is_spectral else depth, k) for depth, k in enumerate(sizes)]
        for depth, clustering in enumerate(levels):
            for number, run in groupby(order, [path[depth] for path in paths].__getitem__):
                inside = list(run)
                parent = None
                if depth + 1 < len(levels):
                    above = paths[inside[0]][depth + 1]
                    parent = name(levels[depth + 1], above)
                weight = sum(weights[leaf] for leaf in inside) / WEIGHT_UNITS
                span = renumbered[inside[0]], renumbered[inside[-1]]
                yield (
                    "clusters",
                    [(name(clustering, number), entry, *clustering, weight, parent, *span)],
                )
