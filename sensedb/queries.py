"""The SQL behind lookups. schema.sql describes the tables."""

from __future__ import annotations

from sensedb.errors import UsageError
from sensedb.ids import id_prefix
from sensedb.labels import parse_pos
from sensedb.metadata import is_english, language_of
from sensedb.records import NamedTuple
from sensedb.text import normalize, respellings, unaccented
from sensedb.units import SCORE_UNITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from sensedb.connection import Connection


class EntryRow(NamedTuple):
    id: int
    word: str
    pos: str
    level: int | None  # with k, the default clustering
    k: int
    uses: int | None


class Kind(NamedTuple):
    relation: str | None
    usage: tuple[str, ...]
    source: str | None
    has_given_relation: bool


class PairRow(NamedTuple):
    text: str
    score: float
    relation: str | None
    formality: float | None
    complexity: float | None
    source: str | None
    usage: str | None
    sense: int | None


# Placeholders are not numbered, as early releases of Python 3.12 warn about those.
# CROSS JOIN fixes the order of the loops, so no query needs a sort.
_SPELLED = "FROM spellings CROSS JOIN entries AS e ON e.id = spellings.entry"
_MATCHING = "WHERE form = ? AND ? IN ('', pos) AND (NOT ? OR word = form)"
_ENTRIES = f"""
    SELECT id, word, pos, level, k, uses {_SPELLED} {_MATCHING} AND pair_count ORDER BY position"""
_SENSES = f"""
    SELECT s.id, word, pos, label, weight, level, k, parent, member_count, definition, example,
        usage, origin, synsets
    {_SPELLED} CROSS JOIN default_senses AS s ON s.entry = e.id
    {_MATCHING} ORDER BY position, number"""
_MEMBERS = f"""
    SELECT text, membership, score / {SCORE_UNITS}.0, kind
    {_SPELLED} CROSS JOIN default_members AS m ON m.entry = e.id
    {_MATCHING} ORDER BY position, sense, place"""
_PAIRS = f"""
    SELECT text, score / {SCORE_UNITS}.0, relation, formality, complexity, source, usage, sense
    FROM pairs CROSS JOIN terms ON terms.id = term CROSS JOIN kinds ON kinds.id = kind
    WHERE entry = ? ORDER BY rank"""
_PARAPHRASES = f"""
    SELECT word, pos, text, score / {SCORE_UNITS}.0, formality, complexity, kind
    {_SPELLED} CROSS JOIN pairs ON pairs.entry = e.id CROSS JOIN terms ON terms.id = term
    {_MATCHING} ORDER BY position, rank"""
_OF_ENTRY = "FROM clusters WHERE id > ? AND id < ? AND entry = ?"
_OPPOSITES = """
    SELECT text FROM default_senses AS s
    CROSS JOIN opposites AS o ON o.entry = s.entry AND o.sense = s.number
    CROSS JOIN terms ON terms.id = term WHERE s.id = ? ORDER BY place"""
_HYPHENATED = """
    SELECT DISTINCT form FROM spellings
    WHERE replace(replace(form, '-', ''), ' ', '') = ? AND instr(form, '-')"""


def _search(
    connection: Connection, sql: str, word: str, pos: str | None, exact: bool
) -> tuple[list[Any], tuple[str, str, int]]:
    """The rows for `word`, or else for the first other spelling that has any; and the arguments."""
    if not isinstance(word, str):
        raise UsageError(f"a word must be a string, not {type(word).__name__}")
    # sqlite3 binds None and bool several times slower than str and int.
    arguments = normalize(word), "" if pos is None else parse_pos(pos), 1 if exact else 0
    rows = connection.query(sql, arguments)
    if not rows:
        for spelling in _other_spellings(connection, arguments[0]):
            arguments = spelling, arguments[1], arguments[2]
            if rows := connection.query(sql, arguments):
                break
    return rows, arguments


def _other_spellings(connection: Connection, word: str) -> Iterator[str]:
    """Its respellings; and if no entry has the word, those with more hyphens: `wellknown`."""
    # English drops accents freely. Elsewhere that makes another word: German `schön` and `schon`.
    bare = unaccented(word) if is_english(language_of(connection)) else word
    yield from respellings(word, bare)
    hyphenated = connection.query(_HYPHENATED, (bare.replace("-", "").replace(" ", ""),))
    if hyphenated and not connection.query(_ENTRIES, (word, "", 0)):
        import re  # Slow to import, and most lookups do without it.

        # The index ignores where the breaks are. A typed one must be there, and only hyphens added.
        parts = ("-?".join(map(re.escape, part)) for part in re.split("[- ]+", bare))
        forms = filter(re.compile("[- ]".join(parts)).fullmatch, (form for (form,) in hyphenated))
        yield from sorted(forms, key=lambda form: (len(form), form))


def find_entries(connection: Connection, word: str, pos: str | None, exact: bool) -> list[EntryRow]:
    """The entries spelled `word`, and then, unless `exact`, those that it inflects."""
    return list(map(EntryRow._make, _search(connection, _ENTRIES, word, pos, exact)[0]))


def default_rows(
    connection: Connection, word: str, pos: str | None, exact: bool
) -> tuple[list[Any], list[Any]]:
    """The default senses of the same entries, and all their members in the same order."""
    senses, arguments = _search(connection, _SENSES, word, pos, exact)
    return senses, connection.query(_MEMBERS, arguments) if senses else []


def kinds_of(connection: Connection) -> dict[int, Kind]:
    """Each kind of pair, by its id."""
    kinds: dict[int, Kind] | None = connection.cache.get("kinds")
    if kinds is None:
        sql = "SELECT id, relation, coalesce(usage, ''), source, NOT predicted_relation FROM kinds"
        kinds = connection.cache["kinds"] = {
            code: Kind(relation, tuple(usage.split()), source, bool(is_given))
            for code, relation, usage, source, is_given in connection.query(sql)
        }
    return kinds


def paraphrase_rows(connection: Connection, word: str, pos: str | None, exact: bool) -> list[Any]:
    """The word, pos, text, score, formality, complexity and kind of the same entries' pairs."""
    return _search(connection, _PARAPHRASES, word, pos, exact)[0]


def pairs(connection: Connection, entry: EntryRow) -> list[PairRow]:
    """An entry's paraphrases. A row's index is its rank."""
    return list(map(PairRow._make, connection.query(_PAIRS, (entry.id,))))


def clusterings(connection: Connection, entry: EntryRow) -> list[tuple[int | None, int]]:
    """The level and size of each of an entry's clusterings."""
    sql = f"SELECT level, k {_OF_ENTRY} AND substr(id, -3) = '.01'"
    return connection.query(sql, _id_range(entry, ""))


def clusters(connection: Connection, entry: EntryRow, name: str) -> list[Any]:
    """The id, weight, parent, first leaf and last leaf of each cluster of a named clustering."""
    sql = f"SELECT id, weight, parent, first_leaf, last_leaf {_OF_ENTRY}"
    rows = connection.query(sql, _id_range(entry, f"{name}."))
    return rows if len(rows) < 100 else sorted(rows, key=lambda row: len(row[0]))  # 99, then 100


def _id_range(entry: EntryRow, start: str) -> tuple[str, str, int]:
    prefix = id_prefix(entry.word, entry.pos) + start
    return prefix, prefix[:-1] + "/", entry.id  # the character after the full stop


def leaf_members(
    connection: Connection, entry: EntryRow, first_leaf: int, last_leaf: int
) -> list[tuple[int, int, float, str, float, int]]:
    """The leaf, rank, membership, text, score and kind of each member of a run of leaves."""
    sql = f"""
        SELECT leaf, rank, membership, text, score / {SCORE_UNITS}.0, kind
        FROM leaf_members CROSS JOIN pairs USING (entry, rank) CROSS JOIN terms ON terms.id = term
        WHERE entry = ? AND leaf BETWEEN ? AND ?"""
    return connection.query(sql, (entry.id, first_leaf, last_leaf))


def opposites(connection: Connection, sense_id: str) -> list[str]:
    """The opposites of one default sense."""
    return [text for (text,) in connection.query(_OPPOSITES, (sense_id,))]


def all_entries(connection: Connection, pos: str | None) -> Iterator[tuple[str, str]]:
    """The word and part of speech of every entry that has a sense, read a batch at a time."""
    sql = """
        SELECT word, pos FROM entries WHERE word >= ? AND k > 0 AND pos = coalesce(?, pos)
        ORDER BY word, instr('nvarx', pos) LIMIT 1000"""
    last, given = "", set[tuple[str, str]]()
    while batch := [row for row in connection.query(sql, (last, pos)) if row not in given]:
        yield from batch
        last, given = batch[-1][0], given.union(batch) if batch[-1][0] == last else set(batch)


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
