"""The last stage of a build: from arrays to the SQLite file that schema.sql describes."""

from sensedb.metadata import SourceFile
from sensedb_build.store.metadata import Metadata, record_evaluation
from sensedb_build.store.rows import Rows, rows
from sensedb_build.store.writer import Writer

__all__ = ["Metadata", "Rows", "SourceFile", "Writer", "record_evaluation", "rows"]
