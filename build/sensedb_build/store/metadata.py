"""What a file records about its own build."""

import json
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import sqlite_utils

import sensedb
from sensedb.metadata import SourceFile
from sensedb.writing import reporting_failure


@dataclass(frozen=True)
class Metadata:
    """The settings and sources of a build. `licence` is that of the data as a whole."""

    recipe: Mapping[str, Any] = field(default_factory=dict)
    sources: Sequence[SourceFile] = ()
    licence: str | None = None
    evaluation: Mapping[str, Any] = field(default_factory=dict)


def write_values(db: sqlite_utils.Database, **values: object) -> None:
    """Set keys of the `metadata` table."""
    records = [{"key": key, "value": json.dumps(value)} for key, value in values.items()]
    db.table("metadata").insert_all(records, replace=True)


def record_evaluation(path: Path, results: Mapping[str, Any]) -> None:
    """Add `results` to the evaluations of a finished file that no reader has open."""
    with sensedb.open(path) as finished:
        earlier = finished.info().evaluation
    with reporting_failure(path), closing(sqlite_utils.Database(path)) as db:
        write_values(db, evaluation={**earlier, **results})
