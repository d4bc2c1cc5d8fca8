"""Where a database came from. It names files but never folders, which are the builder's own."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from sensedb.errors import UsageError
from sensedb_build.run.fingerprint import InputFiles
from sensedb_build.settings import Credit, Settings
from sensedb_build.sources import input_files
from sensedb_build.store import Metadata, SourceFile

# The content depends on none of these, or stores them apart.
_NOT_IN_RECIPE = {"output", "jobs", "scheduler", "sources", "licence"}


def data_files(settings: Settings) -> list[Path]:
    """The files of pairs, senses, alignments, relations and word vectors."""
    aligned = [path for spec in settings.alignments for path in input_files(spec)]
    files = [*settings.inputs, *settings.senses, *aligned, *settings.entailments]
    files += [settings.base] if settings.base else []
    if isinstance(settings.embeddings, Path) and not settings.embeddings.is_dir():
        files.append(settings.embeddings)
    return files


def record_provenance(settings: Settings) -> tuple[Metadata, InputFiles]:
    """Take the checksum of every source, after downloading the encoder if need be."""
    named = [(path.name, path) for path in data_files(settings)]
    encoder = _encoder_files(settings)
    files = InputFiles(path for _, path in [*named, *encoder])
    found = dict.fromkeys((name, files.checksums[path]) for name, path in [*named, *encoder[:1]])
    sources = _with_credits(list(found), settings.sources)
    return Metadata(_recipe(settings), settings.seed, sources, settings.licence), files


def _encoder_files(settings: Settings) -> list[tuple[str, Path]]:
    """The encoder's model and tokenizer, each with the encoder's name."""
    if settings.embeddings == "mvlsa" or (settings.embeddings and not settings.embeddings.is_dir()):
        return []
    from sensedb_build.sources.encoder import (  # A vector file does without ONNX.
        DEFAULT_ENCODER,
        model_files,
    )

    encoder = settings.embeddings or settings.encoder or DEFAULT_ENCODER
    return [(_public_name(encoder), path) for path in model_files(encoder)]


def _public_name(name: str | Path) -> str:
    """The last part of a folder's path. The name of a model to download stays whole."""
    return Path(name).resolve().name if Path(name).is_dir() else str(name)


def _recipe(settings: Settings) -> dict[str, Any]:
    recipe = settings.model_dump(mode="json", exclude=_NOT_IN_RECIPE, exclude_none=True)
    for key in "inputs", "senses", "entailments", "gold":
        recipe[key] = [Path(path).name for path in recipe[key]]
    recipe["alignments"] = [
        ",".join(path.name for path in input_files(spec)) for spec in settings.alignments
    ]
    if isinstance(settings.embeddings, Path):
        recipe["embeddings"] = Path(_public_name(settings.embeddings)).name
    if settings.base:
        recipe["base"] = settings.base.name
    if settings.encoder:
        recipe["encoder"] = _public_name(settings.encoder)
    return recipe


def _with_credits(files: list[tuple[str, str]], credits: tuple[Credit, ...]) -> list[SourceFile]:
    """Each file under the first credit that matches its name, and then the other credits."""
    sources = []
    for name, checksum in files:
        credit = next((credit for credit in credits if _matches(name, credit)), Credit(name=name))
        sources.append(SourceFile(name, checksum, credit.licence, credit.credit))
    for credit in credits:
        if not any(_matches(name, credit) for name, _ in files):
            if "*" in credit.name:
                raise UsageError(f"sources: {credit.name} matches the name of no input file")
            sources.append(SourceFile(credit.name, None, credit.licence, credit.credit))
    return sources


def _matches(name: str, credit: Credit) -> bool:
    return name == credit.name or fnmatchcase(name, credit.name)
