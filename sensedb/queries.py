"""The SQL behind lookups. schema.sql describes the tables."""

from __future__ import annotations

from sensedb.errors import UsageError
from sensedb.labels import parse_pos
from sensedb.packing import SCORE_UNITS, SHARE_UNITS, TREES_PER_ENTRY, unpack
from sensedb.records import NamedTuple
from sensedb.text import normalize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from sensedb.connection import Connection


class EntryRow(NamedTuple):
    id: int
    word: str
    pos: str
    first_pair: int
    pair_count: int
    method: str | None
    level: int | None
    k: int


class PairRow(NamedTuple):
    text: str
    score: float
    relation: str | None
    formality: float | None
    complexity: float | None
    source: str | None
    term: int
    sense: int | None


class TreeRow(NamedTuple):
    method: str
    sizes: list[int]
    ancestors: list[int]
    weights: list[int]
    ranks: list[int]
    leaves: list[int]
    shortfalls: list[int]


# Placeholders are not numbered, as early releases of Python 3.12 warn about those.
_SPELLED = """
    FROM spellings CROSS JOIN entries ON id = entry
    WHERE form = ? AND ? IN ('', pos) AND (NOT ? OR word = form)
    ORDER BY position"""
_ENTRIES = f"SELECT {', '.join(EntryRow._fields)} {_SPELLED}"
_SUMMARIES = f"""
    SELECT word, pos, method, level, labels, ends, weights, parents,
        texts, scores, long_scores, shortfalls, relations {_SPELLED}"""
_PAIRS = f"""
    SELECT text, score / {SCORE_UNITS}.0, relation, formality / 100.0, complexity / 100.0, source,
        term, sense
    FROM pairs CROSS JOIN terms ON terms.id = term CROSS JOIN kinds ON kinds.id = kind
    WHERE pairs.id >= ? AND pairs.id < ? ORDER BY pairs.id"""
_TREES = """
    SELECT iif(spectral, 'spectral', 'hgfc'), sizes, ancestors, weights, ranks, leaves, shortfalls
    FROM trees WHERE id >= ? AND id < ? ORDER BY id"""


def _spelling(word: str, pos: str | None, exact: bool) -> tuple[str, str, int]:
    if not isinstance(word, str):
        raise UsageError(f"a word must be a string, not {type(word).__name__}")
    # sqlite3 binds None and bool several times slower than str and int.
    return normalize(word), "" if pos is None else parse_pos(pos), 1 if exact else 0


def find_entries(connection: Connection, word: str, pos: str | None, exact: bool) -> list[EntryRow]:
    """The entries spelled `word`, and then, unless `exact`, those that it inflects."""
    return list(map(EntryRow._make, connection.query(_ENTRIES, _spelling(word, pos, exact))))


def summaries(connection: Connection, word: str, pos: str | None, exact: bool) -> list[Any]:
    """The default senses of the same entries, still packed."""
    return connection.query(_SUMMARIES, _spelling(word, pos, exact))


def pairs(connection: Connection, entry: EntryRow, limit: int | None = None) -> list[PairRow]:
    """An entry's paraphrases, or the first `limit` of them. A row's index is its rank."""
    count = entry.pair_count if limit is None else min(limit, entry.pair_count)
    rows = connection.query(_PAIRS, (entry.first_pair, entry.first_pair + count))
    return list(map(PairRow._make, rows))


def trees(connection: Connection, entry: EntryRow) -> list[TreeRow]:
    """An entry's HGFC tree and spectral clusterings."""
    rows = connection.query(_TREES, (entry.id * TREES_PER_ENTRY, (entry.id + 1) * TREES_PER_ENTRY))
    return [TreeRow._make((method, *map(unpack, packed))) for method, *packed in rows]


def default_memberships(connection: Connection, entry: EntryRow) -> list[tuple[int, int, float]]:
    """The rank, sense and membership of each member of each of an entry's default senses."""
    sql = "SELECT ends, ranks, shortfalls FROM entries WHERE id = ?"
    ends, ranks, shortfalls = map(unpack, connection.query(sql, (entry.id,))[0])
    return [
        (ranks[member], sense, (SHARE_UNITS - shortfalls[member]) / SHARE_UNITS)
        for sense, (start, end) in enumerate(zip([0, *ends], ends, strict=False))
        for member in range(start, end)
    ]


def all_entries(connection: Connection, pos: str | None) -> Iterator[tuple[str, str]]:
    """The word and part of speech of every entry that has a sense, read a batch at a time."""
    sql = """
        SELECT id, word, pos FROM entries WHERE id > ? AND k > 0 AND pos = coalesce(?, pos)
        ORDER BY id LIMIT 1000"""
    last = -1
    while batch := connection.query(sql, (last, pos)):
        last = batch[-1][0]
        yield from (row[1:] for row in batch)


def known_forms(connection: Connection, forms: Sequence[str]) -> list[tuple[str, int]]:
    """The form and number of paraphrases of each entry that any of `forms` stands for."""
    sql = f"""
        SELECT form, pair_count FROM spellings CROSS JOIN entries ON id = entry
        WHERE k > 0 AND form IN ({", ".join("?" * len(forms))})"""
    return connection.query(sql, forms)


def forms_around(connection: Connection, form: str, count: int) -> list[str]:
    """The `count` stored spellings on either side of `form`, in alphabetical order."""
    before = "SELECT form FROM spellings WHERE form < ? ORDER BY form DESC LIMIT ?"
    after = "SELECT form FROM spellings WHERE form > ? ORDER BY form LIMIT ?"
    return [row[0] for sql in (before, after) for row in connection.query(sql, (form, count))]
