"""What a build may overwrite, and what it leaves when it is refused."""

import os
import sqlite3
from contextlib import closing

import pytest

import sensedb
from sensedb_build.run.output import drafting
from support_builds import names_in, write_pairs


@pytest.fixture
def no_work(monkeypatch):
    monkeypatch.setattr("sensedb_build.pipeline._read", lambda *_: pytest.fail("work began"))


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.usefixtures("no_work")
@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"output": "pairs.tsv"}, "it is an input"),
        ({"output": "vectors.txt"}, "it is an input"),
        ({"output": "symbolic"}, "it is an input"),
        ({"output": "hard"}, "it is an input"),
        ({"output": "notes.txt"}, "not a sensedb database"),
        ({"output": "other.sqlite"}, "not a sensedb database"),
        ({"output": "."}, "it is a folder"),
        ({"output": "pipe"}, "not a regular file"),
        ({"output": "missing/out.db"}, "there is no folder"),
        ({"output": "x" * 300}, "cannot write"),
        ({"output": "mine"}, "mine.partial is in the way"),
        ({"inputs": ["missing.tsv"]}, "missing.tsv: cannot be read"),
        ({"inputs": ["pipe"]}, "cannot be read twice"),
        ({"inputs": ["mine.partial"]}, "it is a folder"),
        ({"embeddings": "missing.vec"}, "missing.vec: cannot be read"),
        ({"embeddings": "mine.partial"}, "expected a folder that holds"),
        ({"gold": ["notes.txt"]}, "notes.txt"),
        ({"sources": [{"name": "*.csv"}]}, "matches the name of no input"),
        ({"similarity": "translations"}, "alignments"),
    ],
)
def test_refused_before_the_work_with_nothing_touched(build, folder, flags, message):
    (folder / "symbolic").symlink_to("pairs.tsv")
    (folder / "hard").hardlink_to("pairs.tsv")
    (folder / "notes.txt").write_text("my notes")
    (folder / "mine.partial").mkdir(mode=0o700)
    (folder / "mine.partial" / "notes.txt").write_text("more notes")
    os.mkfifo(folder / "pipe")
    with closing(sqlite3.connect(folder / "other.sqlite")) as other:
        other.execute("CREATE TABLE t (x)")
    before = snapshot(folder)
    with pytest.raises(sensedb.Error, match=message):
        build(**flags)
    assert snapshot(folder) == before


@pytest.mark.usefixtures("no_work")
def test_a_read_only_folder_is_refused(build, folder):
    (folder / "locked").mkdir(mode=0o555)
    if os.access(folder / "locked", os.W_OK):
        pytest.skip("this user may write anywhere")
    with pytest.raises(sensedb.UsageError, match="read-only"):
        build(output="locked/out.db")


@pytest.mark.usefixtures("no_work")
def test_checkpoints_that_others_could_write_are_not_read(build, folder):
    (folder / "out.db.partial").mkdir()
    (folder / "out.db.partial").chmod(0o777)
    with pytest.raises(sensedb.UsageError, match="in the way"):
        build()


@pytest.mark.usefixtures("no_work")
def test_two_builds_cannot_share_an_output(build, folder):
    with drafting(folder / "out.db") as draft:
        draft.database.write_text("the first build's")
        with pytest.raises(sensedb.UsageError, match="another build"):
            build()
    assert (folder / "out.db").read_text() == "the first build's"


def test_bad_input_leaves_the_old_file_and_nothing_else(build, folder):
    build()
    (folder / "vectors.txt").write_text("xyzzy 0.1 0.2\nplugh 0.3 0.1\n")
    before = snapshot(folder)
    with pytest.raises(sensedb.InputError, match="none of the input's words"):
        build()
    assert snapshot(folder) == before


def test_a_rebuild_keeps_the_link_the_mode_and_an_open_reader(build, folder):
    build(output="real.db")
    (folder / "real.db").chmod(0o640)
    (folder / "out.db").symlink_to("real.db")
    with sensedb.open("out.db") as reader:
        assert reader.senses("coach")
        write_pairs(folder / "pairs.tsv", [("road", "street")])
        build()
        assert reader.senses("bug")
    with sensedb.open("real.db") as rebuilt:
        assert [entry.word for entry in rebuilt.entries()] == ["road", "street"]
    assert (folder / "out.db").is_symlink()
    assert (folder / "real.db").stat().st_mode & 0o777 == 0o640
    assert names_in(folder) == {"pairs.tsv", "vectors.txt", "real.db", "out.db"}


def test_a_file_that_a_program_is_changing_is_not_replaced(build):
    build()
    with closing(sqlite3.connect("out.db")) as writer:
        writer.executescript("PRAGMA journal_mode = WAL; CREATE TABLE mine (x)")
        with pytest.raises(sensedb.UsageError, match="another program is changing it"):
            build()
