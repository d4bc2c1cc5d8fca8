"""The output of a build, which appears whole or not at all, and replaces only a database."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from sensedb.connection import is_database
from sensedb.errors import Error, InputError, UsageError

_LOCK, _DATABASE, _CHECKPOINTS, PATCH = "lock", "database", "checkpoints", "patch"


class Draft(NamedTuple):
    """Where a build works until it has succeeded."""

    database: Path
    checkpoints: Path


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that cannot be written, or that would destroy something."""
    target = Path(os.path.realpath(output))
    if not os.path.isdir(target.parent):  # noqa: PTH112 - `Path.is_dir` can raise.
        raise _refusal(output, f"there is no folder {target.parent}")
    if not os.access(target.parent, os.W_OK | os.X_OK):
        raise _refusal(output, f"the folder {target.parent} is read-only")
    if not os.path.lexists(target):
        return
    if not target.is_file():
        raise _refusal(output, "it is a folder" if target.is_dir() else "it is not a regular file")
    if any(path.exists() and target.samefile(path) for path in inputs):
        raise _refusal(output, "it is an input of this build")
    if not os.access(target, os.R_OK | os.W_OK):
        raise _refusal(output, "it is read-only")
    if target.stat().st_size and not is_database(target):
        raise _refusal(output, "it exists and is not a sensedb database")
    # SQLite would replay the old file's journal into the new one.
    for journal in (Path(f"{target}-journal"), Path(f"{target}-wal")):
        if journal.exists() and journal.stat().st_size:
            raise _refusal(output, f"another program is changing it ({journal.name} exists)")


@contextmanager
def drafting(output: Path) -> Iterator[Draft]:
    """Work in a folder beside `output`, and move the database into place on success.

    After a failure the checkpoints are kept, so that the build can resume. After an error in an
    input or a setting they are deleted, as the corrected build could not use them.
    """
    target = Path(os.path.realpath(output))
    folder = target.with_name(f"{target.name}.partial")
    draft = Draft(folder / _DATABASE, folder / _CHECKPOINTS)
    try:
        with _claim(folder, output):
            draft.database.unlink(missing_ok=True)
            try:
                yield draft
                check_output(output, ())
                _publish(draft.database, target)
                shutil.rmtree(draft.checkpoints, ignore_errors=True)
            except (InputError, UsageError):
                shutil.rmtree(draft.checkpoints, ignore_errors=True)
                raise
            finally:
                draft.database.unlink(missing_ok=True)
                if not draft.checkpoints.exists():
                    shutil.rmtree(folder, ignore_errors=True)
    except OSError as error:
        if error.filename and not Path(error.filename).is_relative_to(folder):
            raise
        raise Error(f"cannot write {output}: {error.strerror or error}") from error


@contextmanager
def _claim(folder: Path, output: Path) -> Iterator[None]:
    """Make or take over the working folder, which only this user and this build may touch."""
    if not os.path.lexists(folder):
        folder.mkdir(mode=0o700, exist_ok=True)
    if not _is_ours(folder):
        raise _refusal(output, f"{folder} is in the way, and no build of yours left it")
    try:
        lock = FileLock(folder / _LOCK).acquire(blocking=False)
    except Timeout:
        raise _refusal(output, "another build is writing it") from None
    with lock:
        yield


def _is_ours(folder: Path) -> bool:
    status = folder.lstat()
    private = os.name != "posix" or (status.st_uid == os.geteuid() and not status.st_mode & 0o022)
    return (
        stat.S_ISDIR(status.st_mode)
        and private
        and {path.name for path in folder.iterdir()} <= {_LOCK, _DATABASE, _CHECKPOINTS, PATCH}
    )


def _publish(database: Path, target: Path) -> None:
    if target.exists():
        shutil.copymode(target, database)
    with database.open("rb+") as file:
        os.fsync(file.fileno())
    database.replace(target)


def _refusal(output: Path, cause: str) -> UsageError:
    return UsageError(f"cannot write {output}: {cause}")
