"""A stage's result as an .npz file: arrays, and JSON for the rest. Loading one runs no code."""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedb_build import tables

_RECORDS = {
    kind.__name__: kind
    for kind in (
        tables.Tally,
        tables.Translations,
        tables.Graph,
        tables.Senses,
        tables.Clusterings,
        tables.Clusters,
        tables.Memberships,
        tables.ComposedVectors,
    )
}


def save(path: Path, value: object) -> None:
    """Write arrays, the builder's tables, JSON values, and tuples of these."""
    arrays: list[NDArray[Any]] = []
    outline = json.dumps(_outline(value, arrays)).encode()
    with path.open("wb") as file:
        np.savez(file, *arrays, outline=np.frombuffer(outline, np.uint8), allow_pickle=False)


def load(path: Path) -> Any:
    """Read what `save` wrote."""
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return _restore(json.loads(arrays["outline"].tobytes()), arrays)


def _outline(value: Any, arrays: list[NDArray[Any]]) -> tuple[str, Any]:
    """`value` as JSON: the name of its type, and its parts.

    Each array is appended to `arrays`, and stands in the JSON as its index there.
    """
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return "array", len(arrays) - 1
    if isinstance(value, range):
        return "range", (value.start, value.stop)
    if isinstance(value, csr_array):
        parts = [value.data, value.indices, value.indptr, value.shape]
    elif is_dataclass(value):
        parts = [getattr(value, field.name) for field in fields(value)]
    elif isinstance(value, tuple):
        parts = list(value)
    else:
        return "json", value
    return type(value).__name__, [_outline(part, arrays) for part in parts]


def _restore(outline: tuple[str, Any], arrays: Any) -> Any:
    kind, content = outline
    if kind == "json":
        return content
    if kind == "array":
        return arrays[f"arr_{content}"]
    if kind == "range":
        return range(*content)
    parts = tuple(_restore(part, arrays) for part in content)
    if kind == "csr_array":
        return csr_array(parts[:3], shape=parts[3])
    return parts if kind == "tuple" else _RECORDS[kind](*parts)
