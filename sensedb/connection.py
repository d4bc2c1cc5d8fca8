"""A read-only connection to a sensedb file, which threads and forked processes may share."""

# Importing pathlib takes longer than a first lookup.
# ruff: noqa: PTH111, PTH116

from __future__ import annotations

import os
import sqlite3
import stat
from _thread import allocate_lock
from io import FileIO

from sensedb.errors import DatabaseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

APPLICATION_ID = int.from_bytes(b"SENS")
FORMAT_VERSION = 2
_HEADER_SIZE = 100  # https://sqlite.org/fileformat.html
_CACHE_KB = 32_000  # The most that SQLite keeps of the pages that it has read.

# Held during every query, and across a fork, so that a child never inherits a query half done.
# Sharing one connection keeps every thread and child on the same file, even after a rebuild.
_lock = allocate_lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


class Connection:
    """An open file, checked to be a whole sensedb database in a format that we can read."""

    _cursor: sqlite3.Cursor | None = None

    def __init__(self, path: str | os.PathLike[str], *, any_format: bool = False) -> None:
        self.path = os.path.realpath(os.path.expanduser(path))
        self.cache: dict[str, Any] = {}  # what has been read from the file, until it changes
        self._any_format = any_format
        self._open()

    def _open(self) -> None:
        with _open_file(self.path) as file:
            status = os.fstat(file.fileno())
            version = _check_header(self.path, file.read(_HEADER_SIZE), status.st_size)
            if version < FORMAT_VERSION and not self._any_format:
                raise DatabaseError(
                    f"{self.path} has the earlier format {version}: convert it with "
                    "`sensedb upgrade OLD -o NEW`"
                )
            # `immutable` spares each query SQLite's locks, and `query` notices any change itself.
            uri = f"{_file_uri(self.path)}?mode=ro&immutable=1"
            try:
                cursor = sqlite3.connect(uri, uri=True, check_same_thread=False).cursor()
                cursor.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
            except sqlite3.Error as error:
                raise DatabaseError(f"cannot open {self.path}: {error}") from error
            self._release()
            self._descriptor, self._cursor = os.dup(file.fileno()), cursor
        self.format_version, self.size, self.stamp = version, status.st_size, status.st_mtime_ns

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Every row that `sql` gives. A file that was changed in place is first opened again."""
        with _lock:
            if self._cursor is None:
                raise DatabaseError(f"the database {self.path} is closed")
            status = os.fstat(self._descriptor)
            if status.st_mtime_ns != self.stamp or status.st_size != self.size:
                self._open()
            try:
                return self._cursor.execute(sql, parameters).fetchall()
            except UnicodeEncodeError:
                return []  # No stored text has a lone surrogate.
            except sqlite3.DatabaseError as error:
                raise DatabaseError(f"cannot read {self.path}: {error}") from error

    def close(self) -> None:
        """Release the file. A second call does nothing."""
        with _lock:
            self._release()

    def _release(self) -> None:
        cursor, self._cursor = self._cursor, None
        if cursor:
            cursor.connection.close()
            os.close(self._descriptor)
            self.cache.clear()

    __del__ = _release


def is_database(path: str | os.PathLike[str]) -> bool:
    """Whether `path` is a sensedb file, of any format version, whole or not."""
    try:
        with _open_file(os.fspath(path)) as file:
            return _is_ours(file.read(_HEADER_SIZE))
    except DatabaseError:
        return False


def _open_file(path: str) -> FileIO:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise DatabaseError(f"cannot open {path}: it is not a file")
        return FileIO(path)
    except OSError as error:
        raise DatabaseError(f"cannot open {path}: {str(error.strerror).lower()}") from error


def _is_ours(header: bytes) -> bool:
    return header[:16] == b"SQLite format 3\0" and int.from_bytes(header[68:72]) == APPLICATION_ID


def _check_header(path: str, header: bytes, size: int) -> int:
    """The file's format version."""
    if not _is_ours(header):
        raise DatabaseError(f"{path} is {'not' if size else 'empty, and not'} a sensedb database")
    version = int.from_bytes(header[60:64])
    if version > FORMAT_VERSION:
        raise DatabaseError(
            f"{path} has format {version}, newer than the format {FORMAT_VERSION} that this "
            "version of sensedb reads: upgrade sensedb"
        )
    whole = int.from_bytes(header[16:18]) * int.from_bytes(header[28:32])
    if size < whole:
        raise DatabaseError(
            f"{path} is truncated, with {size:,} of its {whole:,} bytes: copy or build it again"
        )
    return version


def _file_uri(path: str) -> str:
    escaped = path.replace(os.sep, "/").translate({ord(c): f"%{ord(c):02x}" for c in "%?#"})
    return f"file://{'' if escaped.startswith('/') else '/'}{escaped}"
