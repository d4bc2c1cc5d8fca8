"""Digests that tell one build from another: of its files, its settings and its code."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

import sensedb
import sensedb_build
from sensedb.errors import InputError
from sensedb.vectors import FOLDER as VECTORS
from sensedb_build.run.workers import in_threads

MODELS = Path(sensedb_build.__file__).parent / "data"

_LIBRARIES = "gensim nltk numba numpy onnxruntime scikit-learn scipy tokenizers wordfreq"


class InputFiles:
    """The files that a build reads, and their SHA-256 checksums."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._stamps = {path: _stamp(path) for path in paths}
        self.checksums = dict(zip(self._stamps, in_threads(checksum, self._stamps), strict=True))

    def check_unchanged(self) -> None:
        """Work done on a file that has since changed must not pass under its old checksum."""
        for path, stamp in self._stamps.items():
            if _stamp(path) != stamp:
                raise InputError(f"{path}: the file changed while it was being read")


def build_fingerprint(recipe: object, files: InputFiles) -> str:
    """A digest of everything that the content of a database depends on."""
    libraries = [version(name) for name in _LIBRARIES.split()]
    parts = [recipe, list(files.checksums.values()), code_fingerprint(), libraries]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


@cache
def code_fingerprint() -> str:
    """A digest of the source of both packages, and of the builder's models."""
    library, builder = Path(sensedb.__file__).parent, Path(sensedb_build.__file__).parent
    code = map(checksum, [*library.rglob("*.py"), *builder.rglob("*.py")])
    return hashlib.sha256(
        "".join(sorted([*code, *model_checksums().values()])).encode()
    ).hexdigest()


@cache
def model_checksums() -> dict[str, str]:
    """The SHA-256 of each file of the builder's tables, models and word lists, by its name."""
    return {
        path.relative_to(root).as_posix(): checksum(path)
        for folder, root in ((MODELS, MODELS), (VECTORS, VECTORS.parent))
        for path in sorted(folder.rglob("*.*"))
    }


def checksum(path: Path) -> str:
    """A file's SHA-256."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise _unreadable(path, error) from error


def _stamp(path: Path) -> tuple[int, int]:
    try:
        status = path.stat()
    except OSError as error:
        raise _unreadable(path, error) from error
    if not path.is_file():
        kind = "a folder" if path.is_dir() else "a pipe or a device, which cannot be read twice"
        raise InputError(f"{path}: expected a file, but it is {kind}")
    return status.st_size, status.st_mtime_ns


def _unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be read ({error.strerror})")
