"""The SQL behind substitution. schema.sql describes the tables."""

from typing import Any

from sensedb.connection import Connection
from sensedb.queries import EntryRow
from sensedb.units import SCORE_UNITS

_PAIRS = f"""
    SELECT text, score / {SCORE_UNITS}.0, kind, sense, coalesce(frequency, 0)
    FROM pairs CROSS JOIN terms ON terms.id = term
    WHERE entry = ? AND rank < ? AND sense IS NOT NULL ORDER BY rank"""
_REVERSE_PAIRS = f"""
    SELECT word, score / {SCORE_UNITS}.0, weight
    FROM pairs AS p CROSS JOIN entries AS e ON e.id = p.entry
    CROSS JOIN default_senses AS s ON s.entry = p.entry AND s.number = p.sense
    WHERE term = (SELECT id FROM terms WHERE text = ?) AND pos = ? AND rank < ?"""
_LEMMA = """
    SELECT form, tags, usage, 1 FROM entries AS e
    LEFT JOIN default_senses AS d ON d.entry = e.id AND number = 0
    CROSS JOIN spellings AS s ON s.entry = e.id WHERE word = ? AND pos = ?
    UNION ALL
    SELECT form, tags, NULL, 0 FROM spellings CROSS JOIN entries ON id = entry
    WHERE form = ? AND pos = ? AND word != form"""


def pairs(connection: Connection, entry: EntryRow, limit: int) -> list[Any]:
    """The text, score, kind, nearest sense and frequency of the first paraphrases, by rank."""
    return connection.query(_PAIRS, (entry.id, limit))


def reverse_pairs(connection: Connection, entry: EntryRow, limit: int) -> list[Any]:
    """Each word with the entry among its first paraphrases, the score, and its sense's weight."""
    return connection.query(_REVERSE_PAIRS, (entry.word, entry.pos, limit))


def members(connection: Connection, entry: EntryRow) -> list[Any]:
    """Each member's rank, sense, place, membership, whether its relation is given, and kind."""
    sql = """
        SELECT rank, sense, place, membership, NOT predicted_relation, kind
        FROM default_members CROSS JOIN kinds ON kinds.id = kind WHERE entry = ?"""
    return connection.query(sql, (entry.id,))


def senses(connection: Connection, entry: EntryRow) -> list[Any]:
    """The id, weight, origin, definition, example, topics and usage of each default sense."""
    sql = """
        SELECT id, weight, origin, definition, example, topics, usage
        FROM default_senses WHERE entry = ? ORDER BY number"""
    return connection.query(sql, (entry.id,))


def forms(connection: Connection, entry: EntryRow) -> list[tuple[str, str]]:
    """Each spelling of an entry, with the tags that it may stand for."""
    sql = "SELECT form, tags || ' ' || variant_tags FROM spellings WHERE entry = ? ORDER BY form"
    return connection.query(sql, (entry.id,))


def lemma(connection: Connection, word: str, pos: str) -> list[Any]:
    """The form, tags and first sense's usage of each spelling of an entry, each with 1.

    Then come, with 0, the spellings of other entries that are the word itself.
    """
    return connection.query(_LEMMA, (word, pos) * 2)


def synonym_shares(connection: Connection, form: str) -> list[tuple[int, float]]:
    """Each entry with this spelling, and the weight of its senses that have a given synonym."""
    sql = """
        SELECT s.entry, total(weight)
        FROM (SELECT DISTINCT entry FROM spellings WHERE form = ?) AS f
        CROSS JOIN default_senses AS s ON s.entry = f.entry WHERE EXISTS (
            SELECT 1 FROM default_members AS m CROSS JOIN kinds ON kinds.id = kind
            WHERE m.entry = s.entry AND sense = number
            AND relation = 'equivalence' AND NOT predicted_relation
        ) GROUP BY s.entry"""
    return connection.query(sql, (form,))


def phrases(connection: Connection, first: str) -> list[tuple[str, str]]:
    """The spelling and part of speech of each set phrase that begins with a word.

    That is one with senses of its own, or one of three words or more.
    """
    sql = """
        SELECT form, pos FROM spellings CROSS JOIN entries ON id = entry
        WHERE form > ? AND form < ? AND (k > 0 OR form LIKE '% % %')"""
    return connection.query(sql, (f"{first} ", f"{first}!"))  # `!` is the character after space.
