"""Where a database came from. It names files but never folders, which are the builder's own."""

import tomllib
from fnmatch import fnmatchcase
from pathlib import Path, PureWindowsPath
from typing import Any

from sensedb.errors import UsageError
from sensedb.metadata import is_english
from sensedb_build.run.fingerprint import MODELS, InputFiles, model_checksums
from sensedb_build.settings import Credit, Settings
from sensedb_build.sources import input_files
from sensedb_build.sources.encoder_files import (
    DEFAULT_CHECKSUM,
    DEFAULT_ENCODER,
    DEFAULT_REVISION,
    MULTILINGUAL_ENCODER,
    encoder_checksum,
    model_files,
)
from sensedb_build.store import Metadata, SourceFile

# The content depends on none of these, or stores them apart.
_NOT_IN_RECIPE = {"output", "jobs", "scheduler", "sources", "licence"}
_ENCODER_CREDIT = f"Sentence Transformers' all-MiniLM-L6-v2, at revision {DEFAULT_REVISION}"
_MODEL_TERMS = "CC BY-SA 4.0", "A table or a model of sensedb's builder"


def data_files(settings: Settings) -> list[Path]:
    """The files of pairs, senses, alignments, relations and word vectors."""
    aligned = [path for spec in settings.alignments for path in input_files(spec)]
    files = [*settings.inputs, *settings.senses, *aligned, *settings.entailments]
    files += [settings.base] if settings.base else []
    if isinstance(settings.embeddings, Path) and not settings.embeddings.is_dir():
        files.append(settings.embeddings)
    return files


def record_provenance(settings: Settings) -> tuple[Metadata, InputFiles]:
    """Take the checksum of every source, after downloading an encoder other than the default."""
    paths, encoder = data_files(settings), _chosen_encoder(settings)
    encoder_files = model_files(encoder) if encoder else []
    files = InputFiles([*paths, *encoder_files])
    found = list(dict.fromkeys((path.name, files.checksums[path]) for path in paths))
    if encoder:
        checksum = encoder_checksum([files.checksums[path] for path in encoder_files])
        found.append((_public_name(encoder), checksum))
    sources = _with_credits(found, settings.sources)
    named = {source.name for source in sources}
    sources += [source for source in _builders_sources() if source.name not in named]
    return Metadata(_recipe(settings), sources, settings.licence), files


def _chosen_encoder(settings: Settings) -> str | Path | None:
    """The encoder that the settings name, unless it is the default one, whose files are pinned."""
    if isinstance(settings.embeddings, Path) and settings.embeddings.is_dir():
        return settings.embeddings
    if not (is_english(settings.language) or settings.embeddings):
        return settings.encoder or MULTILINGUAL_ENCODER
    return None if settings.encoder == DEFAULT_ENCODER else settings.encoder


def _builders_sources() -> list[SourceFile]:
    """What the builder's models are adapted from, the default encoder among it; then the models."""
    credits = tomllib.loads((MODELS / "credits.toml").read_text("utf-8"))["sources"]
    return [
        *(SourceFile(**credit) for credit in credits),
        SourceFile(DEFAULT_ENCODER, DEFAULT_CHECKSUM, "Apache-2.0", _ENCODER_CREDIT),
        *(SourceFile(*model, *_MODEL_TERMS) for model in model_checksums().items()),
    ]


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
    credits = tuple(_without_folders(credit, {name for name, _ in files}) for credit in credits)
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


def _without_folders(credit: Credit, names: set[str]) -> Credit:
    """A credit that gives a file's path, on any system, goes by the path's last part.

    A name such as `Xenova/all-MiniLM-L6-v2` or a web address is no path, and stays whole.
    """
    path = PureWindowsPath(credit.name)
    is_path = path.anchor or credit.name.startswith(("~", ".")) or "\\" in credit.name
    is_input = credit.name not in names and any(fnmatchcase(name, path.name) for name in names)
    return credit.model_copy(update={"name": path.name}) if is_path or is_input else credit


def _matches(name: str, credit: Credit) -> bool:
    return name == credit.name or fnmatchcase(name, credit.name)
