import subprocess
import sys

import pytest

import sensedb
from support import Given, run_cli, write_database


def test_the_commonest_sense_or_the_one_in_context(db):
    assert db.synonyms("runs", "v") == ["manage", "operate", "direct"]
    assert db.synonyms("bug", context="The programmer found a bug in the code") == [
        "glitch",
        "error",
        "flaw",
    ]
    assert db.synonyms("zebra") == []
    with pytest.raises(sensedb.UsageError, match="offset"):
        db.synonyms("bug", offset=2)


def test_a_given_equivalence_is_trusted_and_a_predicted_one_must_be_strong(tmp_path):
    entry = Given(
        ["large huge vast great"],
        scores={"large": 4.6, "huge": 4.5, "vast": 3.5, "great": 1},
        relations={"huge": "related", "great": "equivalence"},
    )
    with sensedb.open(write_database(tmp_path / "big.db", {"big.a": entry})) as db:
        assert db.synonyms("big") == ["large", "great"]


def test_only_the_standard_library_without_a_context(ranked_path):
    program = "import sys, sensedb; assert sensedb.open(sys.argv[1]).synonyms('run');"
    program += "assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", program, ranked_path], check=True)


def test_the_command(db):
    assert run_cli("synonyms", "see", "--db", db.path) == (0, "notice\nobserve\n", "")
    assert run_cli("synonyms", "see", "--json", "--db", db.path).out == '"notice"\n"observe"\n'
    code, _, err = run_cli("synonyms", "zebra", "--db", db.path)
    assert (code, "No entry" in err) == (1, True)
