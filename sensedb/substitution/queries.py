"""The SQL behind substitution. schema.sql describes the tables."""

from typing import Any

from sensedb.connection import Connection
from sensedb.queries import EntryRow
from sensedb.units import SCORE_UNITS

_CANDIDATES = f"""
    SELECT text, sense, score / {SCORE_UNITS}.0, coalesce(frequency, 0),
        (SELECT total(uses) FROM entries WHERE word = text AND pos = ?),
        (SELECT total(uses) FROM entries WHERE word = text)
    FROM pairs CROSS JOIN terms ON terms.id = term
    WHERE entry = ? AND sense IS NOT NULL ORDER BY rank"""
_INFLECTED = """
    SELECT form FROM entries CROSS JOIN spellings ON entry = id
    WHERE word = ? AND pos = ? AND instr(tags, ?)"""


def candidates(connection: Connection, entry: EntryRow) -> list[Any]:
    """The text, nearest sense, score, frequency, uses and all uses of each paraphrase."""
    return connection.query(_CANDIDATES, (entry.pos, entry.id))


def frequency(connection: Connection, word: str) -> float:
    sql = "SELECT coalesce(frequency, 0) FROM terms WHERE text = ?"
    return float(connection.query(sql, (word,))[0][0])


def forms(connection: Connection, entry: EntryRow) -> list[tuple[str, str]]:
    """Each spelling of an entry, with the tags that it may stand for."""
    sql = "SELECT form, tags || ' ' || variant_tags FROM spellings WHERE entry = ? ORDER BY form"
    return connection.query(sql, (entry.id,))


def inflected(connection: Connection, lemma: str, pos: str, tag: str) -> str | None:
    """A lemma's form for `tag`, if the file has one."""
    rows = connection.query(_INFLECTED, (lemma, pos, tag)) if tag else []
    return rows[0][0] if rows else None
