"""Creating a database file. The builder and `upgrade` fill it."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sensedb.connection import APPLICATION_ID, FORMAT_VERSION
from sensedb.errors import DatabaseError

_INDEX = re.compile(r"^CREATE (?:UNIQUE )?INDEX [^;]*;", re.MULTILINE)
_PAGE, _DRAFT_PAGE = 4096, 32768  # bytes: a small page is quicker to read, a large one to fill
# A file that is not finished is thrown away, so it needs no journal.
FAST = """PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF;
    PRAGMA cache_size = -65536;"""


def read_schema() -> str:
    """schema.sql, which a wheel holds beside this module, and a checkout at its root."""
    installed = Path(__file__).with_name("schema.sql")
    return (installed if installed.exists() else installed.parents[1] / "schema.sql").read_text()


def create_tables(path: Path) -> sqlite3.Connection:
    """Open a new or empty file, and begin a transaction. Its indexes wait for `finish_file`."""
    connection = sqlite3.connect(path, isolation_level=None)
    tables = _INDEX.sub("", read_schema())
    connection.executescript(f"PRAGMA page_size = {_DRAFT_PAGE}; {FAST} BEGIN; {tables}")
    return connection


def finish_file(connection: sqlite3.Connection) -> None:
    """Compact and index the file, and then mark it as ours. Until then it does not open."""
    indexes = "".join(_INDEX.findall(read_schema())).replace(" INDEX ", " INDEX IF NOT EXISTS ")
    connection.executescript(
        f"""PRAGMA page_size = {_PAGE}; VACUUM; {indexes}
        PRAGMA journal_mode = DELETE; PRAGMA synchronous = FULL;
        PRAGMA user_version = {FORMAT_VERSION}; PRAGMA application_id = {APPLICATION_ID};"""
    )


@contextmanager
def reporting_failure(path: Path) -> Iterator[None]:
    """Turn SQLite's errors, such as a full disk, into ours."""
    try:
        yield
    except sqlite3.Error as error:
        raise DatabaseError(f"cannot write {path}: {error}") from error
