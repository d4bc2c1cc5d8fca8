import shutil
import subprocess
from pathlib import Path

import pytest

import sensedb
from support import SMALL, Given, run_cli, write_database


@pytest.fixture(scope="module")
def look_up(tmp_path_factory):
    """Export a database, and give each word's meanings as libmythes reads them."""
    if not (shutil.which("g++") and Path("/usr/include/mythes.hxx").exists()):
        pytest.skip("needs libmythes-dev and g++")
    folder = tmp_path_factory.mktemp("mythes")
    source = Path(__file__).with_name("clients") / "look_up.cpp"
    subprocess.run(["g++", source, "-o", folder / "look_up", "-lmythes-1.2"], check=True)

    def look_up(database, words, *arguments):
        code, _, err = run_cli("export", *arguments, "--db", database, "-o", folder / "th.dat")
        assert code == 0, err
        command = [folder / "look_up", folder / "th.idx", folder / "th.dat"]
        out = subprocess.check_output(command, input="\n".join(words), encoding="utf-8")
        meanings = {}
        for word, *meaning in (line.split("\t") for line in out.splitlines()):
            meanings.setdefault(word, []).append(meaning)
        return meanings

    return look_up


def test_every_word_is_found_with_all_its_senses(look_up, small_path, small_db):
    words = list(dict.fromkeys(word for word, _ in small_db.entries()))
    counts = {word: len(small_db.senses(word, exact=True)) for word in words}
    for arguments in [], words[::-1]:
        found = look_up(small_path, [*words, "zzz"], *arguments)
        assert {word: len(meanings) for word, meanings in found.items()} == counts
        assert found["café"] == [["(noun) coffee shop", "coffee shop", "bistro"]]


def test_a_meaning_has_its_definition_and_remarks(look_up, described):
    sense = {"definition": "a small (or tiny)\nanimal | pest", "usage": "informal"}
    path = described(SMALL, {"bug.n.01": sense}, {"pest": "dated uk"})
    assert look_up(path, ["bug"])["bug"][0] == [
        "(noun, informal: a small [or tiny] animal / pest) insect (generic term)",
        *("insect (generic term)", "beetle (specific term)", "cockroach", "mosquito"),
        *("pest (dated, uk)", "feature (antonym)"),
    ]
    filtered = look_up(path, ["bug"], "--relations", "equivalence", "--limit", "1")
    assert filtered["bug"][0][1:] == ["cockroach"]


def test_offensive_words_are_not_offered(look_up, described):
    entries = {"zib.n": ["fine rude", "crude"], "zob.n": ["rude"]}
    path = described(entries, {"zib.n.02": {"usage": "offensive"}}, {"rude": "vulgar"})
    assert look_up(path, ["zib", "zob"]) == {"zib": [["(noun) fine", "fine"]]}


def test_what_the_format_cannot_hold_spoils_no_other_word(look_up, tmp_path):
    many = [f"{n:03}{'é' * 60}" for n in range(200)]
    entries = {
        "a|b.n": ["x"],
        f"{'b' * 300}.n": ["x"],
        "long.n": Given([" ".join(many), "short"], scores=dict.fromkeys([*many, "short"], 4)),
        "z.n": ["c|d y"],
    }
    found = look_up(write_database(tmp_path / "odd.db", entries), ["a|b", "long", "z"])
    (_, *cut), second = found.pop("long")
    assert 100 < len(cut) < 200
    assert (cut, second) == (many[: len(cut)], ["(noun) short", "short"])
    assert found == {"z": [["(noun) y", "y"]]}


def test_the_edition(look_up):
    found = look_up(sensedb.default_path(), ["a", "bank", "zoo"])
    assert "money" in found["bank"][0][0]
    assert "zoo" in found


@pytest.mark.parametrize("output", ["-", "th.idx"])
def test_a_thesaurus_needs_two_names(small_path, tmp_path, monkeypatch, output):
    monkeypatch.chdir(tmp_path)
    code, _, err = run_cli("export", "-f", "mythes", "--db", small_path, "-o", output)
    assert (code, "two files" in err, list(tmp_path.iterdir())) == (2, True, [])


def test_the_data_stays_if_the_index_cannot_be_written(small_path, tmp_path):
    (tmp_path / "th.dat").write_text("old")
    (tmp_path / "th.idx").mkdir()
    assert run_cli("export", "--db", small_path, "-o", tmp_path / "th.dat").code == 2
    assert (tmp_path / "th.dat").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2
