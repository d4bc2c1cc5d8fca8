"""Which of its precise synonyms a word of a search query can safely be expanded to.

A query has no context, so a word is read in its commonest sense, and expands only where that is a
safe guess. Each direction is decided alone: `elevator` finds `lift`, and not the reverse.
The shares were chosen on the tuning terms of tests/benchmarks/search.py.
"""

from sensedb import Database
from sensedb.queries import EntryRow, find_entries

# Queries name things, so a word is read as a noun if that is this share of its uses: `monitor`.
LEAST_NOUN_SHARE = 0.08
# The word's senses that hold a synonym must have this share of its uses: not order => command.
LEAST_WORD_SHARE = 0.6
# Any senses of the synonym that hold the word must have this share: not notepad => tablet.
LEAST_SYNONYM_SHARE = 0.1
# A word this common, on the Zipf scale, is mostly grammar: not have => possess.
STOP_WORD_FREQUENCY = 6

_IS_STOP_WORD = "SELECT 1 FROM terms WHERE text = ? AND frequency >= ?"
_SHARE = """
    SELECT total(weight) FROM entries AS e CROSS JOIN default_members AS m ON m.entry = e.id
    CROSS JOIN default_senses AS s ON s.entry = e.id AND s.number = m.sense
    WHERE word = ? AND pos = ? AND text = ?"""


def meant(entries: list[EntryRow]) -> EntryRow | None:
    """Which of a word's entries a query most likely means: a common enough noun, or the first.

    An entry with no counted use, such as the adjective `bought`, comes last unless it is a noun.
    """
    least = LEAST_NOUN_SHARE * sum(entry.uses or 0 for entry in entries)
    nouns = [entry for entry in entries if entry.pos == "n" and (entry.uses or 0) >= least]
    others = [entry for entry in entries if entry.uses or entry.pos == "n"]
    return next(iter(nouns or others or entries), None)


def safe(db: Database, word: str, pos: str, synonyms: list[str]) -> list[str]:
    """Those of an entry's precise `synonyms` that neither word's other senses would spoil."""
    if not synonyms or db.connection.query(_IS_STOP_WORD, (word, STOP_WORD_FREQUENCY)):
        return []
    return [
        text
        for text in synonyms
        if _share(db, word, pos, text) >= LEAST_WORD_SHARE
        and not 0 < _share(db, text, pos, word) < LEAST_SYNONYM_SHARE
    ]


def unsafe(db: Database, word: str, pos: str) -> set[str]:
    """The precise synonyms of an entry that its word is not expanded to."""
    synonyms = db.synonyms(word, pos)
    entry = meant(find_entries(db.connection, word, None, exact=False))
    is_meant = entry and (entry.word, entry.pos) == (word, pos)
    return set(synonyms).difference(safe(db, word, pos, synonyms) if is_meant else ())


def _share(db: Database, word: str, pos: str, member: str) -> float:
    """The summed weight of an entry's senses that hold `member`."""
    return float(db.connection.query(_SHARE, (word, pos, member))[0][0])
