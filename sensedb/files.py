"""Write a file whole or not at all."""

import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sensedb.errors import UsageError

_SQLITE_HEADER = b"SQLite format 3\0"


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Give an empty file that takes the place of `path` once the block succeeds."""
    try:
        _check_replaceable(path)
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".{os.urandom(8).hex()}.partial")
        with _unwinding_on_signals():
            try:
                draft.touch(exist_ok=False)
                if target.exists():
                    shutil.copymode(target, draft)
                yield draft
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """`drafting`, as a UTF-8 stream."""
    with drafting(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        yield stream


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into `SystemExit`: by default they skip every `finally`."""
    may_handle = threading.current_thread() is threading.main_thread()
    taken = [
        number
        for number in signal.Signals
        if number.name in ("SIGTERM", "SIGHUP")  # Windows has no SIGHUP.
        and may_handle
        and signal.getsignal(number) is signal.SIG_DFL  # A program's choice stands, as nohup's.
    ]
    for number in taken:
        signal.signal(number, lambda received, frame: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _check_replaceable(path: Path) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise UsageError(f"cannot write {path}: it is not a regular file")
    with path.open("r+b") as existing:  # A rename alone would ignore write protection.
        if existing.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
            raise UsageError(f"{path} is a database, which is never overwritten; name another file")
