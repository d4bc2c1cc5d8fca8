"""Paraphrases clustered by word sense.

`senses`, `paraphrases` and the other functions here query the bundled English edition, or the
file that $SENSEDB_PATH names. `open` gives a `Database` with the same methods, for any file.
"""

from __future__ import annotations

import os

from sensedb.database import Database
from sensedb.default import default_path, on_default
from sensedb.errors import DatabaseError, Error, InputError, NotFoundError, UsageError
from sensedb.metadata import Info
from sensedb.values import Edit, Entry, Member, Paraphrase, Rewrite, Sense, Substitute, Tree
from sensedb.version import __version__

__all__ = [
    "Database",
    "DatabaseError",
    "Edit",
    "Entry",
    "Error",
    "Info",
    "InputError",
    "Member",
    "NotFoundError",
    "Paraphrase",
    "Rewrite",
    "Sense",
    "Substitute",
    "Tree",
    "UsageError",
    "__version__",
    "augment",
    "augment_many",
    "default_path",
    "disambiguate",
    "entries",
    "info",
    "open",
    "paraphrases",
    "sense",
    "senses",
    "substitutes",
    "substitutes_many",
    "synonyms",
    "tree",
]


def open(path: str | os.PathLike[str] | None = None) -> Database:
    """Open a database for reading: the default one, if no path is given. Never creates a file."""
    return Database(default_path() if path is None else path)


senses = on_default(Database.senses)
sense = on_default(Database.sense)
tree = on_default(Database.tree)
paraphrases = on_default(Database.paraphrases)
synonyms = on_default(Database.synonyms)
disambiguate = on_default(Database.disambiguate)
substitutes = on_default(Database.substitutes)
substitutes_many = on_default(Database.substitutes_many)
augment = on_default(Database.augment)
augment_many = on_default(Database.augment_many)
entries = on_default(Database.entries)
info = on_default(Database.info)
