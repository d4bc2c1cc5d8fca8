import csv
import errno
import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import wn
from hypothesis import given, settings
from hypothesis import strategies as st
from wn import lmf
from wn.validate import validate

import sensedb
from sensedb import Member, Sense
from sensedb.text import normalize
from sensedb_build.sources import read_word_lists
from support import run_cli, write_database

# Letters, and every character that one of the formats treats specially.
texts = st.text("abé中😀 .-=+@'\"<>&,\\%", min_size=1, max_size=5).map(normalize)
# The reader of clusters takes a comma after a word for a mistaken separator.
words = texts.filter(lambda text: text and not text.endswith(","))


@st.composite
def entries(draw):
    """Entries over one small vocabulary, so that they share members; one member is split."""
    vocabulary = draw(st.lists(words, min_size=5, max_size=7, unique=True))
    drawn = {}
    for pos in draw(st.lists(st.sampled_from("nvarx"), min_size=1, max_size=4)):
        word, shared, *members = (w.replace(" ", "_") for w in draw(st.permutations(vocabulary)))
        cut, share = draw(st.integers(1, 2)), draw(st.integers(1, 99))
        drawn[f"{word}.{pos}"] = [
            " ".join([*members[:cut], f"{shared}:{share / 100}"]),
            " ".join([*members[cut:], f"{shared}:{1 - share / 100}"]),
        ]
    return drawn


def all_senses(path):
    with sensedb.open(path) as db:
        return [sense for entry in db.entries() for sense in db.senses(*entry, exact=True)]


def export(database, output, *arguments):
    code, _, err = run_cli("export", *arguments, "--db", database, "-o", output)
    assert code == 0, err
    return output


def check_jsonl(path, senses):
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    read = [Sense(**r | {"members": [Member(**m) for m in r["members"]]}) for r in records]
    assert json.dumps(read) == json.dumps(senses)


def check_csv(path, senses):
    with path.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    assert [[re.sub(r"^'(?='*[-+=@])", "", cell) for cell in row] for row in rows] == [
        [str(value) for value in (s.word, s.pos, s.id, s.label, s.weight, m.text, rank, *m[1:4])]
        for s in senses
        for rank, m in enumerate(s.members, 1)
    ]


def check_clusters(path, senses):
    read = [(normalize(w), pos, [*map(normalize, ms)]) for w, pos, ms in read_word_lists(path)]
    assert read == [(s.word, s.pos, [m.text for m in s.members]) for s in senses]


def check_lmf(path, senses):
    (lexicon,) = lmf.load(path, progress_handler=None)["lexicons"]
    assert not any(check["items"] for check in validate(lexicon, progress_handler=None).values())
    uses = {
        use["id"]: (entry["lemma"]["writtenForm"], float(use["meta"]["confidenceScore"]))
        for entry in lexicon["entries"]
        for use in entry["senses"]
    }
    assert all(re.fullmatch(r"[a-z][\w.-]*", name, re.ASCII) for name in uses)
    assert [
        (s["meta"]["identifier"], s["partOfSpeech"], [uses[name] for name in s["members"]])
        for s in lexicon["synsets"]
    ] == [(s.id, s.pos, [(s.word, 1), *(m[:2] for m in s.members)]) for s in senses]


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(entries())
def test_every_format_round_trips(tmp_path_factory, entries):
    folder = tmp_path_factory.mktemp("export")
    database = write_database(folder / "any.db", entries)
    senses = all_senses(database)
    check_jsonl(export(database, folder / "out.jsonl"), senses)
    check_csv(export(database, folder / "out.csv"), senses)
    check_clusters(export(database, folder / "out.clusters"), senses)
    check_lmf(export(database, folder / "out.xml"), senses)


def test_lmf_validates_loads_and_answers_lookups(small_path, tmp_path, monkeypatch):
    path = export(small_path, tmp_path / "small.xml", "--format", "lmf")
    command = [sys.executable, "-m", "wn", "--dir", tmp_path, "validate", path]
    subprocess.run(command, check=True, capture_output=True)

    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    wn.add(path, progress_handler=None)
    wordnet = wn.Wordnet("sensedb")
    assert wordnet.lexicons()[0].license == "CC BY-SA 4.0"
    assert "Made for the tests" in wordnet.lexicons()[0].metadata()["source"]
    found = [synset.metadata()["identifier"] for synset in wordnet.synsets("bugs", pos="n")]
    assert found == ["bug.n.01", "bug.n.02", "bug.n.03", "bug.n.04", "insect.n.01"]
    assert wordnet.synsets("bug", pos="v")[0].lemmas() == ["bug", "annoy", "bother", "irritate"]
    assert sorted(use.confidence() for use in wordnet.senses("virus", pos="n")) == [0.4, 0.6]


def test_different_lmf_exports_have_different_versions(small_path, tmp_path):
    def version(*arguments):
        path = export(small_path, tmp_path / "out.xml", *arguments)
        return lmf.scan_lexicons(path)[0]["version"]

    assert version("bug") == version("bugs") != version("coach")


def test_lmf_spells_out_characters_that_xml_cannot_hold(tmp_path):
    database = write_database(tmp_path / "odd.db", {"bell.n": ["ring\x07"]})
    (lexicon,) = lmf.load(export(database, tmp_path / "out.xml"), None)["lexicons"]
    assert [entry["lemma"]["writtenForm"] for entry in lexicon["entries"]] == ["bell", r"ring\x07"]


@pytest.mark.parametrize(
    "options", [[], ["--pos", "v"], ["--method", "spectral", "--k", "3"], ["--min-membership", "1"]]
)
def test_some_words_give_what_lookup_gives_once(small_path, options):
    exported = run_cli("export", "bugs", "saw", "Bug", "zzz", "--db", small_path, *options)
    assert (
        exported.out == run_cli("lookup", "bug", "saw", "--json", "--db", small_path, *options).out
    )
    assert (exported.code, "'zzz'" in exported.err) == (0, True)


def test_lmf_holds_another_clustering(small_path, small_db, tmp_path):
    path = export(small_path, tmp_path / "out.xml", "bug", "--level", "1")
    check_lmf(path, small_db.senses("bug", level=1))


def test_a_format_without_room_for_the_licence_names_it(small_path, tmp_path):
    assert "CC BY-SA 4.0" in run_cli("export", "--db", small_path, "-o", tmp_path / "a.csv").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["zzz", "-f", "csv"], "no sense to export"),
        (["-f", "csv", "--pos", "nouns"], "unknown part of speech"),
        (["-f", "csv", "--method", "magic"], "magic"),
        ([], "give --format"),
    ],
)
def test_a_refused_export_leaves_the_old_file(small_path, tmp_path, arguments, message):
    old = tmp_path / "old.txt"
    old.write_text("old")
    code, _, err = run_cli("export", *arguments, "--db", small_path, "-o", old)
    assert code != 0
    assert message in err
    assert (old.read_text(), list(tmp_path.iterdir())) == ("old", [old])


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "disk full")])
def test_an_export_that_stops_leaves_the_old_file(small_path, tmp_path, monkeypatch, failure):
    def line(word, pos, members):
        if word == "coach":
            raise failure
        return f"{word}\n"

    monkeypatch.setattr("sensedb.export.text.cluster_line", line)
    old = tmp_path / "old.clusters"
    old.write_text("old")
    assert run_cli("export", "--db", small_path, "-o", old).code != 0
    assert (old.read_text(), list(tmp_path.iterdir())) == ("old", [old])


@pytest.mark.parametrize("command", [["export", "--format", "csv"], ["page", "bug"]])
@pytest.mark.parametrize("link", [os.symlink, os.link, shutil.copy])
def test_a_database_is_never_overwritten(small_path, tmp_path, command, link):
    database = shutil.copy(small_path, tmp_path / "my.db")
    link(database, tmp_path / "other")
    for output in database, tmp_path / "other":
        code, _, err = run_cli(*command, "--db", database, "-o", output)
        assert (code, "never overwritten" in err) == (2, True)
        assert output.read_bytes() == small_path.read_bytes()


@pytest.mark.parametrize("name", ["", "missing/out.csv"])
def test_an_unwritable_output_is_named(small_path, tmp_path, name):
    code, _, err = run_cli("export", "-f", "csv", "--db", small_path, "-o", tmp_path / name)
    assert code == 2
    assert f"cannot write {tmp_path / name}" in err


def test_a_replaced_file_keeps_its_mode_and_its_links(small_path, tmp_path):
    private, link = tmp_path / "private", tmp_path / "link.csv"
    private.touch(0o600)
    link.symlink_to(private)
    export(small_path, link)
    assert private.read_text(encoding="utf-8").startswith("word,pos,")
    assert private.stat().st_mode & 0o777 == 0o600
