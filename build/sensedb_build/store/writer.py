"""Writing a database, a part at a time."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
import sqlite_utils
from numpy.typing import NDArray

from sensedb import __version__
from sensedb.connection import APPLICATION_ID, FORMAT_VERSION
from sensedb.labels import RELATIONS
from sensedb.members import LABEL_SIZE
from sensedb.packing import TREES_PER_ENTRY
from sensedb_build.store.columns import entry_ids, insert, score_units
from sensedb_build.store.metadata import Metadata, reporting_failure, write_values
from sensedb_build.store.senses import Rows
from sensedb_build.store.spellings import Form, spelling_columns
from sensedb_build.tables import UNKNOWN, Floats, Graph, Ints

# The caller throws away a file that is not finished, so it needs no journal.
_PRAGMAS = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -65536;"


def read_schema() -> str:
    """schema.sql, which a wheel holds beside this module, and a checkout at its root."""
    folder = Path(__file__).parent
    installed = folder / "schema.sql"
    return (installed if installed.exists() else folder.parents[2] / "schema.sql").read_text()


class Writer:
    """Fills a new or empty file with an annotated graph. It opens in sensedb only once finished."""

    def __init__(self, path: Path, graph: Graph) -> None:
        self._path, self._graph = path, graph
        self._ids = entry_ids(graph.entry_term, graph.entry_pos)
        self._used = np.zeros(len(graph.terms), bool)
        self._used[graph.term] = self._used[graph.entry_term] = True
        self._kinds: dict[int, int] = {}
        self._counts = Counter(entries=0, senses=0, paraphrases=len(graph.term))
        with reporting_failure(path):
            self._connection = sqlite3.connect(path, isolation_level=None)
            self._connection.executescript(f"{_PRAGMAS} BEGIN; {read_schema()}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._connection.close()

    def add_terms(self, formality: Floats, complexity: Floats) -> None:
        """Write the terms that the graph uses, with their style from 0 to 1."""
        used = np.flatnonzero(self._used)
        style = np.rint(formality[used] * 100), np.rint(complexity[used] * 100)
        self._insert("terms", used, [self._graph.terms[term] for term in used.tolist()], *style)
        self._counts["terms"] = len(used)

    def add_rows(self, rows: Rows) -> None:
        """Write a run of entries, with their paraphrases and senses. Runs come in order."""
        ids = self._ids[rows.entries.start : rows.entries.stop]
        starts = self._graph.starts[rows.entries.start : rows.entries.stop + 1]
        self._insert("entries", ids, starts[:-1], np.diff(starts), *rows.summaries)
        self._insert(
            "trees", ids[rows.tree_entry] * TREES_PER_ENTRY + rows.tree_number, *rows.trees
        )
        run = slice(starts[0], starts[-1])
        self._insert(
            "pairs",
            range(run.start, run.stop),
            self._graph.term[run],
            score_units(self._graph, run),
            self._kind_ids(run),
            np.where(rows.nearest == UNKNOWN, np.nan, rows.nearest),
        )
        self._counts.update(entries=rows.entry_count, senses=rows.sense_count)

    def _kind_ids(self, run: slice) -> Ints:
        """The kind of each pair in a run. Kinds are numbered as they first occur."""
        graph = self._graph
        relation, source = graph.relation[run], graph.source[run]
        predicted = graph.predicted_score[run], graph.predicted_relation[run]
        codes = (source.astype(np.int64) + 1) << 8 | (relation + 1) << 2
        codes |= predicted[0] * 2 + predicted[1]
        distinct, firsts, places = np.unique(codes, return_index=True, return_inverse=True)
        for row in np.sort(firsts):
            if int(codes[row]) not in self._kinds:
                kind = self._kinds[int(codes[row])] = len(self._kinds)
                names = _name(RELATIONS, relation[row]), _name(graph.source_names, source[row])
                values = kind, *names, *(int(flags[row]) for flags in predicted)
                self._insert("kinds", *([value] for value in values))
        return np.array([self._kinds[code] for code in distinct.tolist()], np.int64)[places]

    def add_forms(self, forms: Iterable[Form], entry_weights: Floats | None = None) -> None:
        """Write every entry's own spelling, and `forms`, whose preferred spellings come first.

        Of the entries that share a spelling, a lookup gives the heavier first.
        By default an entry weighs the sum of its scores.
        """
        columns = spelling_columns(self._graph, forms, entry_weights)
        self._insert("spellings", *columns)
        self._counts["forms"] = int(np.isin(columns[2], self._ids).sum()) - len(self._ids)

    def add_vectors(self, vectors: bytes, cues: NDArray[np.uint8]) -> None:
        """Write what substitution ranks with. `cues` has a row for each pair."""
        self._insert("vectors", [vectors])
        runs = pairwise(self._graph.starts.tolist())
        self._insert("cues", self._ids, [cues[start:end].tobytes() for start, end in runs])

    def finish(self, metadata: Metadata) -> dict[str, int]:
        """Write `metadata`, compact the file and mark it as ours. Returns what it counts."""
        graph = self._graph
        with reporting_failure(self._path):
            self._insert("counting", range(self._longest_packed()))
            self._connection.execute("COMMIT")
            db = sqlite_utils.Database(self._connection)
            db.table("sources").insert_all(source._asdict() for source in metadata.sources)
            write_values(
                db,
                built_with=__version__,
                licence=metadata.licence,
                seed=metadata.seed,
                counts=self._counts,
                predicted={
                    "scores": int(graph.predicted_score.sum()),
                    "relations": int(graph.predicted_relation.sum()),
                },
                recipe=dict(metadata.recipe),
                evaluation=dict(metadata.evaluation),
            )
            db.vacuum()
            db.executescript(
                f"""PRAGMA journal_mode = DELETE; PRAGMA synchronous = FULL;
                PRAGMA user_version = {FORMAT_VERSION}; PRAGMA application_id = {APPLICATION_ID};"""
            )
        return dict(self._counts)

    def _longest_packed(self) -> int:
        longest = f"max(length(ranks), length(sizes), {LABEL_SIZE} * length(weights))"
        return self._connection.execute(f"SELECT max({longest}) FROM trees").fetchone()[0] or 0

    def _insert(self, table: str, *columns: Sequence[Any] | NDArray[Any]) -> None:
        with reporting_failure(self._path):
            insert(self._connection, table, columns)


def _name(names: Sequence[str], index: int) -> str | None:
    return None if index == UNKNOWN else names[index]
