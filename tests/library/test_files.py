import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import sensedb
from sensedb.connection import is_database
from support import write_database


@pytest.fixture
def copied(small_path, tmp_path):
    return Path(shutil.copy(small_path, tmp_path))


def change(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def refused(path, cause):
    before = sorted(path.parent.iterdir())
    with pytest.raises(sensedb.DatabaseError, match=cause) as caught:
        sensedb.open(path).senses("bug")
    assert str(path) in str(caught.value)
    assert sorted(path.parent.iterdir()) == before


def test_a_missing_file_and_a_folder(tmp_path):
    refused(tmp_path / "none.db", "no such file")
    refused(tmp_path, "not a file")


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"a\tb\n", "not a sensedb")])
def test_a_file_that_is_not_sqlite(tmp_path, content, cause):
    (tmp_path / "x.db").write_bytes(content)
    refused(tmp_path / "x.db", cause)
    assert not is_database(tmp_path / "x.db")


def test_a_foreign_database(tmp_path):
    change(tmp_path / "x.db", "CREATE TABLE entries (word); PRAGMA user_version = 1")
    refused(tmp_path / "x.db", "not a sensedb database")


@pytest.mark.parametrize("kept", [100, 4096, -4096, -1])
def test_a_truncated_file(copied, kept):
    copied.write_bytes(copied.read_bytes()[:kept])
    refused(copied, "truncated")
    assert is_database(copied)


def test_a_damaged_file(copied):
    content = copied.read_bytes()
    copied.write_bytes(content[:8192].ljust(len(content), b"\xff"))
    refused(copied, "malformed")


def test_a_newer_format(copied):
    change(copied, "PRAGMA user_version = 3")
    refused(copied, "format 3.*upgrade sensedb")


def test_a_file_that_the_user_added_to(copied, small_db):
    db = sensedb.open(copied)
    db.senses("coach")
    change(copied, "CREATE INDEX mine ON pairs (term); CREATE TABLE notes (text); ANALYZE")
    assert db.senses("bug") == sensedb.open(copied).senses("bug") == small_db.senses("bug")


@pytest.mark.parametrize("name", ["a b.db", "a?mode=rw", "a#b", "a%20b", "é.db", ":memory:"])
def test_awkward_names(small_path, tmp_path, monkeypatch, name):
    shutil.copy(small_path, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert sensedb.open(name).senses("bug")
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_files_of_the_same_name_stay_apart(tmp_path, monkeypatch):
    databases = []
    for member in "insect", "error":
        (tmp_path / member).mkdir()
        monkeypatch.chdir(tmp_path / member)
        databases.append(sensedb.open(write_database(Path("x.db"), {"bug.n": [member]})))
    first, second = databases
    assert first.sense("bug.n.01").label == "insect"
    first.close()
    first.close()
    assert second.sense("bug.n.01").label == "error"
    with pytest.raises(sensedb.DatabaseError, match="closed"):
        first.sense("bug.n.01")


def test_a_reader_keeps_its_file_through_a_rebuild(copied, small_db):
    db = sensedb.open(copied)
    write_database(copied.with_name("new.db"), {"bug.n": ["defect"]}).replace(copied)
    assert db.senses("bug") == small_db.senses("bug")
    assert sensedb.open(copied).sense("bug.n.01").label == "defect"


def test_a_reader_follows_a_file_that_is_overwritten_in_place(copied):
    os.utime(copied, (0, 0))
    db = sensedb.open(copied)
    db.senses("bug")
    content = write_database(copied.with_name("new.db"), {"bug.n": ["defect"]}).read_bytes()
    copied.write_bytes(content[:5000])
    with pytest.raises(sensedb.DatabaseError, match="truncated"):
        db.paraphrases("bug")
    copied.write_bytes(content)
    assert db.paraphrases("bug")[0].text == db.senses("bug")[0].label == "defect"


def test_a_forgotten_database_releases_its_file(small_path):
    before = psutil.Process().num_fds()
    for _ in range(5):
        sensedb.open(small_path).senses("bug")
    assert psutil.Process().num_fds() <= before


def test_a_plain_user_with_a_read_only_folder_and_no_home(copied):
    # Root writes anywhere, so the child gives that up, once it has imported what it needs.
    script = """if True:
        import os, sensedb, tempfile, shutil, sys
        with tempfile.TemporaryDirectory() as folder:
            path = shutil.copy(sys.argv[1], folder)
            os.chmod(path, 0o444), os.chmod(folder, 0o555)
            user = os.geteuid()
            os.seteuid(user or 65534)
            print(sensedb.open(path).senses("bug")[0].id, *os.listdir(folder))
            os.seteuid(user)
    """
    environment = os.environ | {"HOME": "/nonexistent"}
    printed = subprocess.check_output([sys.executable, "-c", script, copied], env=environment)
    assert printed.split() == [b"bug.n.01", b"small.db"]
