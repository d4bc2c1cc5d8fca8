"""From a TOML recipe and the command line's flags to one `Settings`."""

import glob
import os
import tomllib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sensedb.errors import InputError, UsageError
from sensedb_build.settings import Credit, Settings
from sensedb_build.sources.lines import decode_lines, read_blocks

MAX_RECIPE_BYTES = 1 << 20
_FILE_LISTS = ("inputs", "senses", "alignments", "entailments", "gold")


def load_settings(recipe: Path | None = None, /, **flags: Any) -> Settings:
    """The recipe's settings, with paths relative to its folder. `flags` replace them."""
    stated = {} if recipe is None else _with_paths(_read(recipe), recipe.parent)
    flags = _with_paths(_spelled(flags), Path())
    if flags.keys() & {"embeddings", "encoder"}:
        stated = {key: stated[key] for key in stated.keys() - {"embeddings", "encoder"}}
    try:
        return Settings(**stated | flags)
    except ValidationError as error:
        # A misspelt key explains a missing one.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        in_recipe = problem["loc"] and problem["loc"][0] in stated.keys() - flags.keys()
        raise UsageError((f"{recipe}: " if in_recipe else "") + _explain(problem)) from None


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Turn `KEY=VALUE` texts into flags. `Settings` reads numbers and booleans from text."""
    flags = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise UsageError(
                f"--set expects KEY=VALUE, such as neighbours=20, but got {assignment!r}"
            )
        flags[key] = value.strip()
    return flags


def _read(recipe: Path) -> dict[str, Any]:
    lines, size = [], 0
    for _, line in decode_lines(read_blocks(recipe), recipe):
        lines.append(line)
        if (size := size + len(line) + 1) > MAX_RECIPE_BYTES:
            raise InputError(
                f"{recipe}: expected a TOML recipe of at most {MAX_RECIPE_BYTES:,} bytes"
            )
    try:
        stated = _spelled(tomllib.loads("\n".join(lines)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{recipe}: expected TOML, with text in straight quotes, a point in decimals "
            f"and / in paths: {error}"
        ) from None
    if not stated:
        raise InputError(f"{recipe}: the recipe is empty")
    return stated


def _spelled(table: Mapping[str, Any]) -> dict[str, Any]:
    """A key may be written in any case, or like its flag."""
    spelled = {}
    for given, value in table.items():
        key = given.strip().lower().replace("-", "_").replace("license", "licence")
        if key in spelled:
            raise UsageError(f"the setting {key} is given twice")
        if key == "sources" and isinstance(value, list):
            value = [_spelled(item) if isinstance(item, dict) else item for item in value]
        spelled[key] = value
    return spelled


def _with_paths(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Place the table's paths in `folder`. A value of the wrong type is left for `Settings`."""
    placed = dict(table)
    for key, value in table.items():
        if key in _FILE_LISTS:
            names = value if isinstance(value, list | tuple) else [value]
            if all(isinstance(name, str | Path) for name in names):
                placed[key] = [path for name in names for path in _files(name, folder, key)]
        elif key == "embeddings" and isinstance(value, str) and value.strip().lower() == "mvlsa":
            placed[key] = "mvlsa"
        elif key in ("output", "base", "embeddings") and isinstance(value, str | Path):
            placed[key] = Path(_place(value, folder))
        elif key == "encoder" and isinstance(value, str):
            path = _place(value, folder)
            placed[key] = path if os.path.lexists(path) else value.strip()
    return placed


def _files(name: str | Path, folder: Path, key: str) -> list[str]:
    """The files that `name` stands for: itself, or those that it matches."""
    path = _place(name, folder)
    if os.path.lexists(path):
        return [path]
    if key == "alignments" and "," in str(name):
        return [",".join(_place(part, folder) for part in str(name).split(","))]
    matches = glob.glob(_place(name, Path(glob.escape(str(folder)))))  # noqa: PTH207
    return matches or [path]


def _place(name: str | Path, folder: Path) -> str:
    text = name.strip() if isinstance(name, str) else name
    if not text or "\0" in str(text):
        raise UsageError(f"expected the name of a file, but got {name!r}")
    return str(folder / os.path.expanduser(text))  # noqa: PTH111 - `Path.expanduser` can raise.


def _explain(problem: Mapping[str, Any]) -> str:
    keys = [key for key in problem["loc"] if isinstance(key, str)]
    if not keys:
        return str(problem["msg"]).removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        return _unknown(keys[-1], in_sources=len(keys) > 1)
    if problem["type"] == "missing":
        return "name the output with -o FILE" if keys == ["output"] else "a source needs a name"
    expected = problem["msg"].replace("Input should be", "expected").replace("tuple", "list")
    return f"{keys[0]}: {expected}, but got {problem['input']!r}"


def _unknown(key: str, *, in_sources: bool) -> str:
    if in_sources and key in Settings.model_fields:
        return f"{key} stands under [[sources]]; move it above the first such table"
    known = sorted((Credit if in_sources else Settings).model_fields)
    if near := get_close_matches(key, known, n=1):
        return f"unknown setting {key!r}; did you mean {near[0]}?"
    return f"unknown setting {key!r}; the settings are {', '.join(known)}"
