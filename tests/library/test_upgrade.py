"""The format-1 fixture is never regenerated: it stands for the files that users have."""

import shutil
import sqlite3
from collections import Counter
from pathlib import Path

import pytest

import sensedb
from support import run_cli
from support_builds import query

FORMAT_1 = Path(__file__).with_name("format-1.db")


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    path, before = tmp_path_factory.mktemp("upgrade") / "new.db", FORMAT_1.read_bytes()
    assert run_cli("upgrade", FORMAT_1, "-o", path) == (0, "", "")
    assert FORMAT_1.read_bytes() == before
    return path


def test_opening_an_old_file_names_the_command():
    with pytest.raises(sensedb.DatabaseError, match=r"format 1.*sensedb upgrade OLD -o NEW"):
        sensedb.open(FORMAT_1)


@pytest.mark.parametrize(
    "name",
    [
        "sense_members",
        "cluster_members",
        "paraphrases",
        "predictions",
        "forms",
        "sources",
        "metadata",
    ],
)
@pytest.mark.skipif(sqlite3.sqlite_version_info < (3, 32), reason="format 1's views need iif")
def test_every_public_row_comes_through(upgraded, name):
    old = query(FORMAT_1, f"SELECT * FROM {name}")
    new = query(upgraded, f"SELECT * FROM {name}")
    assert old
    assert Counter(row[: len(old[0])] for row in new) == Counter(old)


def test_the_library_reads_it(upgraded):
    assert query(upgraded, "PRAGMA foreign_key_check") == []
    with sensedb.open(upgraded) as db:
        assert db.info().format_version == 2
        labels = [sense.label for sense in db.senses("coaches")]
        assert labels == ["trainer, instructor, manager", "bus, carriage"]
        assert db.sense("bug.n.spectral4.03").members[2][:4] == ("virus", 0.6, 3.5, "equivalence")
        assert [child.sense.weight for child in db.tree("bug", "n").children] == [0.6153, 0.3847]
        assert db.paraphrases("bug", "n")[0].score == 4.61237
        assert "insects" in [substitute.text for substitute in db.substitutes("bugs", "n")]


def test_nothing_is_overwritten(upgraded, tmp_path):
    old = Path(shutil.copy(FORMAT_1, tmp_path))
    assert "exists" in run_cli("upgrade", old, "-o", old).err
    assert (
        "already has the current format" in run_cli("upgrade", upgraded, "-o", tmp_path / "x").err
    )
    assert list(tmp_path.iterdir()) == [old]
    assert old.read_bytes() == FORMAT_1.read_bytes()


def test_a_damaged_file_leaves_no_output(tmp_path):
    old = tmp_path / "old.db"
    content = FORMAT_1.read_bytes()
    old.write_bytes(content[:30_000].ljust(len(content), b"\xff"))
    code, _, error = run_cli("upgrade", old, "-o", tmp_path / "new.db")
    assert (code, list(tmp_path.iterdir())) == (1, [old])
    assert "malformed" in error
