"""Writing a database, a part at a time."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import sqlite_utils
from numpy.typing import NDArray

from sensedb import __version__
from sensedb.labels import PARTS_OF_SPEECH
from sensedb.writing import create_tables, finish_file, reporting_failure
from sensedb_build.store.columns import insert, short_ids
from sensedb_build.store.kinds import Kinds
from sensedb_build.store.metadata import Metadata, write_values
from sensedb_build.store.rows import Rows
from sensedb_build.store.spellings import Form, spelling_columns
from sensedb_build.tables import Floats, Graph, Ints, entry_ids

_OWN_IDS = {("entries", "id"): "entry", ("terms", "id"): "term"}


class Writer:
    """Fills a new or empty file with an annotated graph. It opens in sensedb only once finished.

    `uses`, (terms, parts of speech), says how common each entry is.
    """

    def __init__(self, path: Path, graph: Graph, uses: Ints) -> None:
        self._path, self._graph, self._uses = path, graph, uses.ravel()
        self._kinds = Kinds(graph)
        keys = entry_ids(graph.entry_term, graph.entry_pos)
        sizes = np.bincount(keys, np.diff(graph.starts), len(self._uses)).astype(np.int64)
        self._file_ids = {
            "entry": short_ids(sizes),
            "term": short_ids(np.bincount(graph.term, minlength=len(graph.terms))),
        }
        self._counts = Counter(entries=0, senses=0, paraphrases=len(graph.term))
        with reporting_failure(path):
            self._connection = create_tables(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._connection.close()

    def add_terms(self, formality: Floats, complexity: Floats, frequency: Floats) -> None:
        """Write the terms that the graph uses."""
        graph = self._graph
        is_used = np.zeros(len(graph.terms), bool)
        is_used[graph.term] = is_used[graph.entry_term] = True
        used = np.flatnonzero(is_used)
        facts = (fact[used].astype(float).round(2) for fact in (formality, complexity, frequency))
        self._insert("terms", used, [graph.terms[term] for term in used.tolist()], *facts)
        self._counts["terms"] = len(used)

    def add_rows(self, rows: Rows) -> None:
        """Write a run of entries, with their paraphrases and senses. Runs come in order."""
        ids, words, pos, pair_counts, levels, k = rows.entries
        self._insert("entries", ids, words, pos, self._uses[ids], pair_counts, levels, k)
        *pairs, kinds, nearest = rows.pairs
        self._insert("pairs", *pairs, self._kinds.ids(kinds), nearest)
        *members, kinds = rows.default_members
        self._insert("default_members", *members, self._kinds.ids(kinds))
        for table in "default_senses", "opposites", "clusters", "leaf_members":
            self._insert(table, *getattr(rows, table))
        self._counts.update(entries=int(np.count_nonzero(k)), senses=int(k.sum()))

    def add_forms(self, forms: Iterable[Form], entry_weights: Floats | None = None) -> None:
        """Write every entry's own spelling, and `forms`, whose preferred spellings come first.

        Of the entries that share a spelling, a lookup gives the heavier first.
        By default an entry weighs the sum of its scores.
        """
        graph = self._graph
        columns = spelling_columns(graph, forms, entry_weights)
        self._insert("spellings", *columns)
        has_pairs = np.isin(columns[2], entry_ids(graph.entry_term, graph.entry_pos))
        self._counts["forms"] = int(has_pairs.sum()) - len(graph.entry_term)
        # A word that is only a paraphrase needs an entry for its inflections to belong to.
        others = np.unique(columns[2][~has_pairs])
        terms, pos = np.divmod(others, len(PARTS_OF_SPEECH))
        names = [graph.terms[term] for term in terms.tolist()], np.array(PARTS_OF_SPEECH)[pos]
        none = np.zeros_like(others)
        self._insert("entries", others, *names, self._uses[others], none, [None] * len(none), none)

    def finish(self, metadata: Metadata) -> dict[str, int]:
        """Write `metadata`, compact the file and mark it as ours. Returns what it counts."""
        graph = self._graph
        self._insert("kinds", *self._kinds.columns())
        with reporting_failure(self._path):
            self._connection.execute("COMMIT")
            db = sqlite_utils.Database(self._connection)
            db.table("sources").insert_all(source._asdict() for source in metadata.sources)
            write_values(
                db,
                built_with=__version__,
                licence=metadata.licence,
                counts=self._counts,
                predicted={
                    "scores": int(graph.predicted_score.sum()),
                    "relations": int(graph.predicted_relation.sum()),
                },
                recipe=dict(metadata.recipe),
                evaluation=dict(metadata.evaluation),
            )
            finish_file(self._connection)
        return dict(self._counts)

    def _insert(self, table: str, *columns: Sequence[Any] | NDArray[Any]) -> None:
        with reporting_failure(self._path):
            described = self._connection.execute(f"PRAGMA table_info({table})")
            names = [_OWN_IDS.get((table, name), name) for _, name, *_ in described]
            renumbered = [
                self._file_ids[name][column] if name in self._file_ids else column
                for name, column in zip(names, columns, strict=True)
            ]
            insert(self._connection, table, renumbered)
