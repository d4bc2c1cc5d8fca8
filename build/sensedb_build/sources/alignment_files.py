"""Which files an `--alignments` value stands for."""

from glob import escape
from pathlib import Path

from sensedb.errors import InputError
from sensedb_build.sources.lines import STANDARD_INPUT

_LINK_SUFFIXES = {"links", "align", "aligned", "alignment", "alignments"}


def input_files(spec: str) -> list[Path]:
    """The files of one language: a path, paths joined by commas, a prefix, or a file of links.

    `europarl` and `europarl.links` both stand for `europarl.en`, `europarl.fr` and the links.
    """
    path = Path(spec)
    if path.is_fifo() or path == STANDARD_INPUT:
        raise InputError(f"{spec}: alignments are read twice, so they must be a file, not a pipe")
    if path.is_file():
        if suffix_of(path) not in _LINK_SUFFIXES:
            return [path]
        return _with_prefix(path.with_name(_unzipped(path).stem), spec)
    if "," in spec:
        paths = [Path(part.strip()) for part in spec.split(",")]
        if missing := [path for path in paths if not path.is_file()]:
            raise InputError(f"{missing[0]}: no such file (in {spec})")
        return paths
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
