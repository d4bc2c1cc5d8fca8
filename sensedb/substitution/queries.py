"""The SQL behind substitution. schema.sql describes the tables."""

import numpy as np
from numpy.typing import NDArray

from sensedb.connection import Connection
from sensedb.labels import PARTS_OF_SPEECH
from sensedb.packing import SCORE_UNITS
from sensedb.queries import EntryRow

# One string of packed integers is several times quicker to fetch than a row for each pair.
# The rankers know scores on PPDB's scale, so one beyond it counts as its end.
_PAIR_NUMBERS = f"""
    SELECT group_concat(max(0, min(score / {SCORE_UNITS // 100}, 700)) << 48 | sense << 32 | term)
    FROM pairs WHERE id >= ? AND id < ?"""
_NUMBER_FIELDS = np.dtype([("term", "<i4"), ("sense", "<i2"), ("hundredths", "<i2")])
_INFLECTED = """
    SELECT text, (SELECT form FROM spellings WHERE entry = ? AND instr(tags, ?))
    FROM terms WHERE id = ?"""


def pair_numbers(connection: Connection, entry: EntryRow) -> NDArray[np.void]:
    """The term, nearest sense and score of each of an entry's paraphrases but the exclusions."""
    run = entry.first_pair, entry.first_pair + entry.pair_count
    ((numbers,),) = connection.query(_PAIR_NUMBERS, run)
    return np.fromstring(numbers, "<i8", sep=",").view(_NUMBER_FIELDS)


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
