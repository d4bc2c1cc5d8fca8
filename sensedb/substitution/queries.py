"""The SQL behind substitution. schema.sql describes the tables."""

import numpy as np
from numpy.typing import NDArray

from sensedb.connection import Connection
from sensedb.labels import PARTS_OF_SPEECH, RELATIONS
from sensedb.queries import EntryRow

# One string is several times quicker to fetch than a row for each pair.
_PAIR_NUMBERS = """
    SELECT group_concat(term || ' ' || score || ' ' || kind || ' ' || sense, ' ')
    FROM pairs WHERE id >= ? AND id < ?"""
_INFLECTED = """
    SELECT text, (SELECT form FROM spellings WHERE entry = ? AND instr(tags, ?))
    FROM terms WHERE id = ?"""


def pair_numbers(connection: Connection, entry: EntryRow) -> NDArray[np.int64]:
    """The terms, scores, kinds and senses of an entry's paraphrases, without the exclusions."""
    run = entry.first_pair, entry.first_pair + entry.pair_count
    ((numbers,),) = connection.query(_PAIR_NUMBERS, run)
    return np.fromstring(numbers, np.int64, sep=" ").reshape(-1, 4).T


def relations_of_kinds(connection: Connection) -> list[int]:
    """For each kind of pair, its place in `RELATIONS`, or the place after them if unknown."""
    rows = connection.query("SELECT relation FROM kinds ORDER BY id")
    return [(*RELATIONS, None).index(relation) for (relation,) in rows]


def cues(connection: Connection, entry: EntryRow) -> bytes:
    """The packed cues of an entry's paraphrases, which a file without vectors lacks."""
    rows = connection.query("SELECT cues FROM cues WHERE entry = ?", (entry.id,))
    return rows[0][0] if rows else b""


def vectors(connection: Connection) -> bytes | None:
    """The file's packed vectors."""
    rows = connection.query("SELECT arrays FROM vectors")
    return rows[0][0] if rows else None


def term_of(entry: EntryRow) -> int:
    """The term that is an entry's word."""
    return entry.id // len(PARTS_OF_SPEECH)


def forms(connection: Connection, entry: EntryRow) -> list[tuple[str, str]]:
    """Each spelling of an entry, with the tags that it may stand for."""
    sql = "SELECT form, tags || ' ' || variant_tags FROM spellings WHERE entry = ? ORDER BY form"
    return connection.query(sql, (entry.id,))


def inflected(connection: Connection, term: int, pos: str, tag: str) -> tuple[str, str | None]:
    """A term's text, and its form for `tag` if the file has one."""
    entry = term * len(PARTS_OF_SPEECH) + PARTS_OF_SPEECH.index(pos)
    ((text, form),) = connection.query(_INFLECTED, (entry, tag or "none", term))
    return text, form
