"""The SQL behind substitution. schema.sql describes the tables."""

from typing import Any

from sensedb.connection import Connection
from sensedb.queries import EntryRow
from sensedb.units import SCORE_UNITS

# The plus sign keeps SQLite from reading all the paraphrase's pairs, when an index has the one.
_PAIRS = f"""
    SELECT text, p.score / {SCORE_UNITS}.0, p.kind, p.sense, coalesce(frequency, 0),
        CASE WHEN weight IS NULL THEN 1 ELSE back.score / {SCORE_UNITS}.0 END, coalesce(weight, 0)
    FROM pairs AS p CROSS JOIN terms ON terms.id = p.term
    LEFT JOIN entries AS e ON e.word = text AND e.pos = ?
    LEFT JOIN pairs AS back ON back.term = (SELECT id FROM terms WHERE text = ?)
        AND back.entry = e.id AND +back.rank < ?
    LEFT JOIN default_senses AS s ON s.entry = back.entry AND s.number = back.sense
    WHERE p.entry = ? AND p.rank < ? AND p.sense IS NOT NULL ORDER BY p.rank"""
_LEMMA = """
    SELECT form, tags, usage, 1 FROM entries AS e
    LEFT JOIN default_senses AS d ON d.entry = e.id AND number = 0
    CROSS JOIN spellings AS s ON s.entry = e.id WHERE word = ? AND pos = ?
    UNION ALL
    SELECT form, tags, NULL, 0 FROM spellings CROSS JOIN entries ON id = entry
    WHERE form = ? AND pos = ? AND word != form"""


def pairs(connection: Connection, entry: EntryRow, limit: int, back_limit: int) -> list[Any]:
    """The text, score, kind, nearest sense and frequency of the first paraphrases, by rank.

    Then come the score of the reverse pair and its sense's weight, if that ranks within
    `back_limit`; or else 1 and 0.
    """
    return connection.query(_PAIRS, (entry.pos, entry.word, back_limit, entry.id, limit))


def members(connection: Connection, entry: EntryRow) -> list[Any]:
    """Each member's rank, sense, place, membership and kind."""
    sql = "SELECT rank, sense, place, membership, kind FROM default_members WHERE entry = ?"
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
