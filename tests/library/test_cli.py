import json
import os
import subprocess
import sys

import pytest

import sensedb
from sensedb.cli import app
from sensedb.cli.lookup import parse_plain_lookup
from support import run_cli, write_database


@pytest.fixture(autouse=True)
def _small_by_default(small_path, monkeypatch):
    monkeypatch.setenv("SENSEDB_PATH", str(small_path))
    monkeypatch.setenv("COLUMNS", "100")


def records(*arguments, **options):
    code, out, _ = run_cli(*arguments, "--json", **options)
    assert code == 0
    return [json.loads(line) for line in out.splitlines()]


def process(*arguments, **environment):
    command = [sys.executable, "-m", "sensedb", *arguments]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, check=False)


def test_lookup():
    assert run_cli("lookup", "bugs", "--pos", "n") == (
        0,
        "bug (noun)\n"
        "  bug.n.01  38%  insect, beetle, cockroach, mosquito, pest\n"
        "  bug.n.02  23%  glitch, error, fault\n"
        "  bug.n.03  20%  microbe, germ, virus (60%)\n"
        "  bug.n.04  18%  microphone, wiretap, virus (40%)\n\n",
        "",
    )


def test_lookup_wraps_to_the_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    assert run_cli("lookup", "bug").out.splitlines()[1:3] == [
        "  bug.n.01  38%  insect, beetle, cockroach,",
        "                 mosquito, pest",
    ]


def test_json_has_the_python_fields(small_db):
    assert records("lookup", "coach") == [
        json.loads(json.dumps(sense._asdict() | {"members": [m._asdict() for m in sense.members]}))
        for sense in small_db.senses("coach")
    ]


def test_words_from_standard_input_as_a_spreadsheet_saves_them():
    found = records("lookup", "us", "-", stdin="\ufeffCafé\r\n\r\nnonesuch\r\n took off \r\n")
    assert [sense["word"] for sense in found] == ["us", "café", "take off", "take off"]


def test_a_line_of_standard_input_has_a_limit():
    code, out, err = run_cli("lookup", "-", stdin="bug\n" + "x" * 10_001)
    assert (code, out.startswith("bug (noun)")) == (1, True)
    assert err.startswith("Error: standard input, line 2: over the limit of 10,000 bytes")


def test_standard_input_in_another_encoding():
    code, _, err = run_cli("lookup", "-", stdin="bug\ncafé\n".encode("cp1252"))
    assert (code, err) == (1, "Error: standard input, line 2: expected UTF-8 text\n")


@pytest.mark.parametrize(
    "line",
    [
        "lookup bug saw",
        "lookup --json --exact saw --pos v",
        "lookup bug --method spectral --k 3",
        "lookup bug --level 1 --level 2",
        "lookup bug --pos --json",
        "lookup bug --k -1",
        "lookup bug --db none.db",
    ],
)
def test_the_short_way_to_a_lookup_agrees_with_typer(line, monkeypatch):
    assert parse_plain_lookup(line.split())
    direct = run_cli(*line.split())
    monkeypatch.setattr("sensedb.cli.run.parse_plain_lookup", lambda arguments: None)
    assert run_cli(*line.split()) == direct


@pytest.mark.parametrize("line", ["lookup", "lookup bug --k", "lookup bug --k two", "lookup a --b"])
def test_typer_reports_a_bad_command_line(line):
    code, out, err = run_cli(*line.split())
    assert (code, out) == (2, "")
    assert err.splitlines()[-1].startswith("Error: ")


def test_a_plain_lookup_does_without_typer():
    imported = process("lookup", "bug", "--json", PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    assert "sensedb.cli.lookup" in imported
    assert "typer" not in imported


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("lookup caoch", "No entry for 'caoch'. Did you mean 'coach'?"),
        ("lookup cafe", "No entry for 'cafe'. Did you mean 'café'?"),
        ("tree quicklier", "No entry for 'quicklier'. Did you mean 'quickly'?"),
        ("paraphrases zzzz", "No entry for 'zzzz'."),
        ("lookup errorz", "No entry for 'errorz'."),
        ("lookup bug --pos a", "No entry for 'bug' with --pos a. Try --pos n or v."),
        ("lookup bug --min-score 9", "Nothing for 'bug' passes these options."),
    ],
)
def test_finding_nothing_says_why(line, message):
    assert run_cli(*line.split()) == (1, "", f"{message}\n")


def test_errors_take_one_line(tmp_path):
    missing = tmp_path / "none.db"
    message = f"Error: cannot open {missing}: no such file or directory\n"
    for command in ["lookup", "bug"], ["tree", "bug"], ["info"], ["path"]:
        assert run_cli(*command, "--db", missing) == (1, "", message)
    code, _, err = run_cli("lookup", "bug", "--pos", "z")
    assert (code, err.count("\n")) == (2, 1)


def test_a_missing_extra_is_named(monkeypatch):
    def import_module(name):
        raise ModuleNotFoundError(name="scipy.sparse")

    monkeypatch.setattr(app, "import_module", import_module)
    code, _, err = run_cli("build", "pairs.tsv")
    assert code == 1
    assert "pip install 'sensedb[build]'" in err


def test_tree():
    assert run_cli("tree", "coach", "--pos", "n").out.splitlines() == [
        "coach (noun)",
        "coach.n.hgfc2.01 100%  trainer, instructor, manager",
        "├─ coach.n.01 60%  trainer, instructor, manager",
        "└─ coach.n.02 40%  bus, carriage",
        "   ├─ coach.n.hgfc0.02 20%  bus",
        "   └─ coach.n.hgfc0.03 20%  carriage",
        "",
    ]
    roots = records("tree", "saw", "--pos", "v")
    assert [(root["sense"]["word"], len(root["children"])) for root in roots] == [
        ("saw", 0),
        ("see", 2),
    ]


def test_paraphrases():
    assert run_cli("paraphrases", "bug", "--relations", "forward,exclusion").out.splitlines() == [
        "word  pos  paraphrase  score  relation   formality  complexity  source",
        "bug   n    insect       4.61  forward         0.20        0.30  ppdb",
        "bug   n    feature      3.00  exclusion       0.40        0.35  ppdb",
    ]
    (simplest,) = records("paraphrases", "happy", "--style", "simple", "--limit", "1")
    assert simplest["text"] == "glad"


def test_info_path_and_version(small_path):
    shown = run_cli("info").out
    assert all(fact in shown for fact in ("CC BY-SA 4.0", "pairs.tsv", "ab" * 32, "preset"))
    assert records("info")[0]["sources"][0]["licence"] == "CC BY 3.0"
    assert run_cli("path").out == f"{small_path}\n"
    assert run_cli("--version").out == f"sensedb {sensedb.__version__}\n"


def test_a_mistyped_command_gets_a_suggestion():
    assert "Did you mean 'lookup'?" in run_cli("lokup", "bug").err


def test_shell_completion():
    asked = {"_SENSEDB_COMPLETE": "complete_bash", "COMP_CWORD": "3"}
    completed = process(**asked, COMP_WORDS="sensedb lookup bug --me")
    assert completed.stdout.split() == [b"--method"]


def test_control_characters_in_a_word_are_shown(tmp_path):
    path = write_database(tmp_path / "x.db", {"red.a": ["\x1b[31m"]})
    for command in "lookup", "tree", "paraphrases":
        assert "\\x1b[31m" in run_cli(command, "red", "--db", path).out


@pytest.mark.parametrize("utf8_mode", ["", "0"])
def test_the_c_locale(utf8_mode, tmp_path):
    path = write_database(tmp_path / "x.db", {"tea.n": ["茶"]})
    for command in "lookup", "paraphrases":
        found = process(command, "tea", "--db", path, LC_ALL="C", PYTHONUTF8=utf8_mode)
        assert "茶" in found.stdout.decode()
        missed = process(command, b"th\xe9", LC_ALL="C", PYTHONUTF8=utf8_mode)
        assert b"Traceback" not in missed.stderr
        assert missed.returncode


def test_a_cp1252_console(tmp_path):
    path = write_database(tmp_path / "x.db", {"tea.n": ["茶", "thé"]})
    drawn = process("tree", "tea", "--db", path, PYTHONIOENCODING="cp1252")
    assert drawn.stdout.decode("cp1252").splitlines()[2:4] == [
        "|- tea.n.01 50%  \\u8336",
        "`- tea.n.02 50%  thé",
    ]
    as_json = process("lookup", "tea", "--json", "--db", path, PYTHONIOENCODING="cp1252")
    assert json.loads(as_json.stdout.splitlines()[0])["label"] == "茶"


@pytest.mark.parametrize("line", ["lookup bug", "paraphrases bug"])
def test_a_closed_pipe_is_quiet(line):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "sensedb", *line.split()]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.parametrize("line", ["--help", "build --help", "eval senses --help"])
def test_help_needs_no_extra(line):
    script = f"""if True:
        import sys
        sys.modules["numba"] = sys.modules["scipy"] = None  # Importing them now fails.
        from sensedb.cli import main
        main({line.split()})
    """
    assert b"Usage:" in subprocess.check_output([sys.executable, "-c", script])
