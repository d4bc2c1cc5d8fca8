"""Finished pieces of work, kept on disk so that a stopped build can resume."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast
from zipfile import BadZipFile

from sensedb_build.run import archive

Result = TypeVar("Result")


class Checkpoints:
    """The saved results of the build with this fingerprint. Any other build's are deleted."""

    def __init__(self, folder: Path, fingerprint: str) -> None:
        self._folder = folder / fingerprint
        self.resumed = any(self._folder.glob("*.npz"))
        if not self.resumed:
            shutil.rmtree(folder, ignore_errors=True)
            self._folder.mkdir(parents=True)

    def __contains__(self, name: str) -> bool:
        return self._path(name).exists()

    def reuse(self, name: str, compute: Callable[[], Result]) -> Result:
        """The result saved as `name`, or else `compute()`, which is then saved."""
        # A power cut can damage a file; the archive's checksums show it.
        with suppress(FileNotFoundError, BadZipFile, EOFError, KeyError, ValueError):
            return cast(Result, archive.load(self._path(name)))
        result = compute()
        self.save(name, result)
        return result

    def save(self, name: str, result: object) -> None:
        partial = self._path(name).with_suffix(".partial")
        archive.save(partial, result)
        partial.replace(self._path(name))

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.npz"
