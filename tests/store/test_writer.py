import sqlite3
from contextlib import closing

import numpy as np
import pytest

import sensedb
from sensedb_build.store import Writer, record_evaluation
from support import SMALL, SMALL_FORMS, Given, write_database


def test_the_same_content_gives_the_same_bytes(small_path, tmp_path):
    again = write_database(tmp_path / "x.db", dict(reversed(SMALL.items())), forms=SMALL_FORMS)
    assert again.read_bytes() == small_path.read_bytes()
    assert list(tmp_path.iterdir()) == [again]


def test_the_finished_file_is_sound(small_path):
    with closing(sqlite3.connect(small_path)) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchall() == [("delete",)]
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []


def test_an_unfinished_file_does_not_open(tmp_path, monkeypatch):
    monkeypatch.setattr(Writer, "finish", lambda self, metadata: self._connection.commit())
    with pytest.raises(sensedb.DatabaseError, match="not a sensedb database"):
        sensedb.open(write_database(tmp_path / "x.db", SMALL))


def test_a_full_disk_is_reported(tmp_path):
    class Cramped(Writer):
        def add_terms(self, *style):
            self._connection.execute("PRAGMA max_page_count = 1")
            super().add_terms(*style)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("support.Writer", Cramped)
        with pytest.raises(sensedb.DatabaseError, match=r"cannot write .* full"):
            write_database(tmp_path / "x.db", {f"word{n}.n": ["thing"] for n in range(500)})


@pytest.mark.parametrize("score", [0, -2.5, 5.99, 6, 7.00001, 123456])
def test_any_given_score_comes_back(tmp_path, score):
    db = sensedb.open(write_database(tmp_path / "x.db", {"a.x": Given(["b"], scores={"b": score})}))
    assert db.paraphrases("a")[0].score == db.sense("a.x.01").members[0].score == score


def test_a_score_that_is_no_number_is_refused(tmp_path):
    with pytest.raises(sensedb.DatabaseError, match="not a number"):
        write_database(tmp_path / "x.db", {"a.x": Given(["b"], scores={"b": np.nan})})


def test_a_run_without_any_sense(tmp_path):
    entries = {"odd.a": Given([], relations={"even": "exclusion"})}
    db = sensedb.open(write_database(tmp_path / "x.db", entries))
    assert (list(db.entries()), db.info().counts["paraphrases"]) == ([], 1)


def test_the_first_spelling_of_a_tag_is_preferred(small_db):
    sql = (
        "SELECT form, tags, variant_tags FROM spellings WHERE form IN ('sawed', 'sawn', 'annoyed')"
    )
    assert small_db.connection.query(sql) == [
        ("annoyed", "VBD VBN", ""),
        ("sawed", "VBD", "VBN"),
        ("sawn", "VBN", ""),
    ]


def test_evaluations_add_up(tmp_path):
    path = write_database(tmp_path / "x.db", {"bug.n": ["insect"]})
    record_evaluation(path, {"crowd": {"f": 0.5}})
    record_evaluation(path, {"twsi": {"f": 0.25}})
    assert sensedb.open(path).info().evaluation == {"crowd": {"f": 0.5}, "twsi": {"f": 0.25}}
