"""Which files an `--alignments` value stands for."""

from glob import escape
from pathlib import Path

from sensedb.errors import InputError

_LINK_SUFFIXES = {"links", "align", "aligned", "alignment", "alignments"}


def input_files(spec: str) -> list[Path]:
    """The files of one language: a path, paths joined by commas, a prefix, or a file of links.

    `europarl` and `europarl.links` both stand for `europarl.en`, `europarl.fr` and the links.
    """
    path = Path(spec)
    if path.exists() and not path.is_dir():
        if suffix_of(path) not in _LINK_SUFFIXES:
            return [path]
        return _with_prefix(path.with_name(_unzipped(path).stem), spec)
    if "," in spec:
        return [Path(part.strip()) for part in spec.split(",") if part.strip()]
    return _with_prefix(path, spec)


def suffix_of(path: Path) -> str:
    """The last part of a file's name, `.gz` aside."""
    return _unzipped(path).suffix.removeprefix(".").lower()


def _unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix == ".gz" else path


def _with_prefix(prefix: Path, spec: str) -> list[Path]:
    found = prefix.parent.glob(f"{escape(prefix.name)}.*")
    files = sorted(path for path in found if _unzipped(path).stem == prefix.name)
    if not files:
        raise InputError(f"{spec}: no such file, and no files named {prefix.name}.*")
    if len(files) > 3:
        raise InputError(
            f"{spec}: stands for {len(files)} files; name those of one language, joined by commas"
        )
    return files
