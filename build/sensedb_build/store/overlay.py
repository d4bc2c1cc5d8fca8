"""Lays a small database of rebuilt entries over a copy of a finished one."""

import json
import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from sensedb.writing import FAST, finish_file, reporting_failure
from sensedb_build.run.output import PATCH
from sensedb_build.tables import EntryKey

_ENTRY_TABLES = (
    "pairs",
    "default_senses",
    "default_members",
    "opposites",
    "clusters",
    "leaf_members",
)
# The two files number their terms, entries and kinds apart, so each id of the patch is mapped.
_MAP_IDS = """
    INSERT INTO terms SELECT NULL, text, formality, complexity, frequency FROM patch.terms
    WHERE text NOT IN (SELECT text FROM main.terms);
    INSERT INTO term_ids SELECT p.id, m.id FROM patch.terms AS p JOIN main.terms AS m USING (text);

    INSERT INTO entries SELECT NULL, word, pos, uses, 0, NULL, 0 FROM patch.entries AS p
    WHERE NOT EXISTS (SELECT 1 FROM main.entries WHERE word = p.word AND pos = p.pos);
    INSERT INTO entry_ids
    SELECT p.id, m.id FROM patch.entries AS p JOIN main.entries AS m USING (word, pos);

    INSERT INTO kind_ids SELECT id, id + (SELECT max(id) + 1 FROM main.kinds) FROM patch.kinds;
    INSERT INTO kinds SELECT new, relation, source, usage, predicted_score, predicted_relation
    FROM patch.kinds JOIN kind_ids ON old = id;
"""
_SET_ENTRIES = """
    UPDATE entries SET pair_count = 0, level = NULL, k = 0 WHERE id IN replaced;
    REPLACE INTO entries SELECT m.id, word, pos, m.uses, p.pair_count, p.level, p.k
    FROM patch.entries AS p JOIN main.entries AS m USING (word, pos) WHERE p.pair_count;
"""
# A form's own entries come before those that it inflects, and in each group the new ones last.
_ADD_SPELLINGS = """
    CREATE TEMP TABLE respelled AS
    SELECT form, position + 1000 AS position, new AS entry, tags, variant_tags
    FROM patch.spellings AS p JOIN entry_ids ON old = p.entry
    WHERE NOT EXISTS (SELECT 1 FROM main.spellings WHERE form = p.form AND entry = new);
    INSERT INTO respelled SELECT * FROM main.spellings WHERE form IN (SELECT form FROM respelled);
    DELETE FROM main.spellings WHERE form IN (SELECT form FROM respelled);
    INSERT INTO main.spellings
    SELECT form, row_number() OVER (PARTITION BY form ORDER BY word != form, position) - 1,
        entry, tags, variant_tags
    FROM respelled JOIN main.entries ON id = entry;
"""
_COUNTS = {
    "counts": {
        "entries": "SELECT count(*) FROM main.entries WHERE k",
        "senses": "SELECT count(*) FROM main.default_senses",
        "paraphrases": "SELECT sum(pair_count) FROM main.entries",
        "terms": "SELECT count(*) FROM main.terms",
        "forms": "SELECT count(*) FROM main.forms WHERE form != word",
    },
    "predicted": {
        f"{name}s": f"""SELECT count(*) FROM main.pairs
            WHERE kind IN (SELECT id FROM main.kinds WHERE predicted_{name})"""
        for name in ("score", "relation")
    },
}
_CREDIT = """
    REPLACE INTO metadata SELECT * FROM patch.metadata WHERE key != 'licence' OR value != 'null';
    INSERT INTO sources SELECT * FROM patch.sources WHERE (name, coalesce(checksum, ''))
        NOT IN (SELECT name, coalesce(checksum, '') FROM main.sources);
"""


def overlay(base: Path, path: Path, touched: Iterable[EntryKey]) -> dict[str, int]:
    """Turn the patch at `path` into `base` with the patch's entries. Returns what it then counts.

    An entry that is `touched`, and that the patch lacks, is removed.
    """
    patch = path.replace(path.with_name(PATCH))
    try:
        shutil.copyfile(base, path)
        with reporting_failure(path), closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.executescript(FAST)
            db.execute("ATTACH ? AS patch", (str(patch),))
            _replace_entries(db, touched)
            db.executescript(_SET_ENTRIES + _ADD_SPELLINGS + _CREDIT)
            counted = {
                key: {name: db.execute(sql).fetchone()[0] for name, sql in queries.items()}
                for key, queries in _COUNTS.items()
            }
            for key, counts in counted.items():
                db.execute("REPLACE INTO metadata VALUES (?, ?)", (key, json.dumps(counts)))
            db.execute("DETACH patch")
            finish_file(db)
    finally:
        patch.unlink()
    return counted["counts"]


def _replace_entries(db: sqlite3.Connection, touched: Iterable[EntryKey]) -> None:
    for name in "term", "entry", "kind":
        db.execute(f"CREATE TEMP TABLE {name}_ids (old INTEGER PRIMARY KEY, new INTEGER)")
    db.executescript(f"CREATE TEMP TABLE replaced (id INTEGER PRIMARY KEY); {_MAP_IDS}")
    db.executemany(
        "INSERT INTO replaced SELECT id FROM main.entries WHERE word = ? AND pos = ?", touched
    )
    for table in _ENTRY_TABLES:
        columns = [
            f"(SELECT new FROM {name}_ids WHERE old = {name})"
            if name in ("term", "entry", "kind")
            else name
            for _, name, *_ in db.execute(f"PRAGMA table_info({table})")
        ]
        db.execute(f"DELETE FROM main.{table} WHERE entry IN replaced")
        db.execute(f"INSERT INTO main.{table} SELECT {', '.join(columns)} FROM patch.{table}")
