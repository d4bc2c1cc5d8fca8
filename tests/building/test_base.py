"""`--base`: a sheet on top of a finished database."""

from collections import Counter

import pytest

import sensedb
from support import run_cli
from support_builds import query, write_vectors

SHEET = """\
word,pos,definition,synonyms,near,remove
bug,n,a ticket in our tracker,issue,ticket;insect;report,gnat
bug,n,a fault in a program,error,defect,
k8s,n,,kubernetes,,
coach,n,,,,bus;instructor
quickly,r,,,,*
saws,n,,cutters,,
"""
TOUCHED = "('bug', 'k8s', 'kubernetes', 'coach', 'quickly', 'saws', 'cutters', 'issue', 'ticket', 'report', 'error', 'defect')"  # noqa: E501


def amended(folder, base, sheet=SHEET, output="new.db"):
    (folder / "sheet.csv").write_text(sheet)
    options = "--senses", folder / "sheet.csv", "--embeddings", write_vectors(folder / "v.txt")
    return run_cli("build", "--base", base, *options, "-o", folder / output, "--quiet")


@pytest.fixture(scope="module")
def db(small_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    code, _, error = amended(folder, small_path)
    assert code == 0, error
    return sensedb.open(folder / "new.db")


def texts(sense):
    return [member.text for member in sense.members]


def test_the_sheets_senses_go_first_and_merge_with_those_that_they_repeat(db):
    ticket, fault, *old = db.senses("bugs", "n")
    assert (ticket.definition, texts(ticket)[0]) == ("a ticket in our tracker", "issue")
    assert set(texts(fault)) == {"error", "defect", "glitch", "fault"}
    assert [sense.origin for sense in (ticket, fault, *old)] == ["given"] * 2 + ["induced"] * 3
    assert "beetle" in texts(old[0])
    assert sum(sense.weight for sense in db.senses("bug", "n")) == pytest.approx(1)
    assert db.senses("bug", "n", level=ticket.level) == [ticket, fault, *old]


def test_removals(db):
    assert "gnat" not in [p.text for p in db.paraphrases("bug")]
    assert [texts(sense) for sense in db.senses("coach", "n")] == [
        ["trainer", "manager"],
        ["carriage"],
    ]
    assert db.paraphrases("quickly") == db.senses("quickly") == []


def test_new_words_work_everywhere(db):
    assert db.senses("Kubernetes")[0].members[0][::3] == ("k8s", "equivalence")
    assert db.substitutes("k8s", context="We deploy on k8s.")[0].text == "kubernetes"
    assert query(db.path, "SELECT word FROM sense_members WHERE member = 'kubernetes'") == [
        ("k8s",)
    ]
    assert [sense.word for sense in db.senses("saws")] == ["saws", "saw"]
    assert list(db.entries()) == sorted(db.entries(), key=lambda entry: entry.word)


@pytest.mark.parametrize(
    "view", ["senses", "cluster_members", "paraphrases", "predictions", "forms"]
)
def test_other_entries_are_unchanged(db, small_path, view):
    sql = f"SELECT * FROM {view} WHERE word NOT IN {TOUCHED}"
    assert Counter(query(db.path, sql)) == Counter(query(small_path, sql))


def test_the_file_is_sound_and_credits_both(db, small_db):
    assert query(db.path, "PRAGMA foreign_key_check") == []
    info = db.info()
    assert info.licence == small_db.info().licence
    assert {"pairs.tsv", "sheet.csv", "small.db"} <= {source.name for source in info.sources}
    assert info.counts["entries"] == len(list(db.entries()))


def test_a_sheet_that_only_removes(small_path, tmp_path):
    assert amended(tmp_path, small_path, "word,pos,remove\ninsect,n,*\n").code == 0
    assert sensedb.open(tmp_path / "new.db").senses("insect") == []


def test_the_base_is_never_the_output(db, tmp_path):
    code, _, error = amended(tmp_path, db.path, output=db.path)
    assert (code, "it is an input" in error) == (2, True)
