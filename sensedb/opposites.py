"""The opposites of one sense."""

from sensedb import queries
from sensedb.database import Database
from sensedb.values import Sense


def opposites(db: Database, sense: Sense) -> list[str]:
    """Those that a sense sheet gave it, or for an induced sense, its part of the entry's.

    Each of the entry's goes to the sense with most members that it also excludes, or the first.
    """
    if sense.origin == "given":
        return queries.opposites(db.connection, sense.id)

    def excluded_by(word: str) -> list[str]:
        return [p.text for p in db.paraphrases(word, sense.pos, relations="exclusion", exact=True)]

    def owner(opposite: str) -> Sense | None:
        excluded = set(excluded_by(opposite))
        senses = db.senses(sense.word, sense.pos, exact=True)
        return max(senses, key=lambda s: sum(m.text in excluded for m in s.members), default=None)

    return [text for text in excluded_by(sense.word) if owner(text) == sense]
