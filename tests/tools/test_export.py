import csv
import errno
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import wn
from hypothesis import example, given, settings
from hypothesis import strategies as st
from wn import lmf
from wn.validate import validate

import sensedb
from sensedb import Member, Sense
from sensedb.files import replacing
from sensedb.text import normalize
from sensedb_build.sources import read_word_lists
from sensedb_build.store import Metadata, SourceFile
from support import SMALL, run_cli, write_database

ROOT = Path(__file__).parents[2]

# Letters, and every character that one of the formats treats specially.
texts = st.text("abé中😀 .-=+@'\"<>&,\\%", min_size=1, max_size=5).map(normalize)
words = texts.filter(bool)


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
    assert [[re.sub(r"^'(?='*[-+=@])", "", cell) for cell in row[:10]] for row in rows] == [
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
@example({"a-b.n": ["é_中 's:0.5", "=1 <&> 's:0.5"]})
def test_every_format_round_trips(tmp_path_factory, entries):
    folder = tmp_path_factory.mktemp("export")
    database = write_database(folder / "any.db", entries)
    senses = all_senses(database)
    check_jsonl(export(database, folder / "out.jsonl"), senses)
    check_csv(export(database, folder / "out.csv"), senses)
    # This format has no escapes, and its reader takes these marks for a spreadsheet's.
    if not re.search('[,"]', "".join(text for k, v in entries.items() for text in (k, *v))):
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


DESCRIPTION = {
    "definition": '=a "small" <animal>',
    "example": "A bug & a leaf.",
    "usage": "informal us",
    "origin": "given",
    "synsets": "02236355-n 02159955-n",
}


@pytest.fixture
def defined(described):
    senses = {"bug.n.01": DESCRIPTION, "insect.n.01": {"definition": DESCRIPTION["definition"]}}
    return described(SMALL, senses, {"insect": "technical"})


def test_csv_describes_a_sense_after_the_columns_of_the_first_release(defined, tmp_path):
    with export(defined, tmp_path / "out.csv", "bug").open(encoding="utf-8") as file:
        first, *_, last = csv.DictReader(file)
    assert ",".join(first).startswith("word,pos,sense,label,weight,member,rank,membership,score,")
    assert dict(list(first.items())[9:]) == {
        "relation": "equivalence",
        **DESCRIPTION | {"definition": "'" + DESCRIPTION["definition"]},
        "member_usage": "technical",
    }
    assert list(last.values())[10:14] == ["", "", "", "induced"]


def test_jsonl_describes_a_sense(defined):
    first = json.loads(run_cli("export", "bug", "--db", defined).out.splitlines()[0])
    lists = {key: DESCRIPTION[key].split() for key in ("usage", "synsets")}
    assert {key: first[key] for key in DESCRIPTION} == DESCRIPTION | lists
    assert first["members"][0]["usage"] == ["technical"]


def test_lmf_describes_a_sense_and_stays_valid(defined, tmp_path, monkeypatch):
    path = export(defined, tmp_path / "out.xml")
    check_lmf(path, all_senses(defined))
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    wn.add(path, progress_handler=None)
    bug, insect = (wn.Wordnet("sensedb").synsets(word, pos="n")[0] for word in ("bug", "insect"))
    meta = [bug.metadata()[key] for key in ("type", "source", "relation")]
    assert [bug.definition(), *bug.examples(), *meta] == list(DESCRIPTION.values())
    assert bug.senses()[1].metadata()["type"] == "technical"
    assert insect.definition() == f"{DESCRIPTION['definition']} (insect.n.01)"


def members(database, *arguments):
    lines = run_cli("export", *arguments, "--db", database).out.splitlines()
    return [[member["text"] for member in json.loads(line)["members"]] for line in lines]


@pytest.mark.parametrize(
    "options",
    [
        ["--relations", "forward,reverse"],
        ["--relations", "exclusion"],
        ["--style", "simple"],
        ["--style", "formal", "--min-score", "4", "--relations", "equivalence"],
    ],
)
def test_a_filter_keeps_the_members_that_it_keeps_in_paraphrases(small_path, options):
    listed = run_cli("paraphrases", "bug", "-p", "n", "--json", "--db", small_path, *options).out
    expected = {json.loads(line)["text"] for line in listed.splitlines()} - {"flaw", "gnat"}
    assert expected
    assert set().union(*members(small_path, "bug", "-p", "n", *options)) == expected


def test_a_limit_counts_in_each_sense_after_the_other_filters(small_path):
    assert members(small_path, "bug", "-p", "v", "--limit", "1") == [["annoy"], ["wiretap"]]
    assert members(small_path, "bug", "-p", "v", "-n", "1", "--style", "simple")[1] == ["tap"]


def test_words_come_from_standard_input(small_path):
    piped = run_cli("export", "-", "--db", small_path, stdin="\ufeffCoach\r\n\r\ntake off\r\n")
    assert piped == run_cli("export", "coach", "take off", "--db", small_path)
    assert run_cli("export", "-", "--db", small_path, stdin="").code == 1


def wordnet_notice():
    credits = tomllib.loads((ROOT / "build/sensedb_build/data/credits.toml").read_text("utf-8"))
    return next(s["credit"] for s in credits["sources"] if s["name"] == "WordNet 3.0")


def test_a_build_records_the_whole_of_wordnets_notice():
    assert wordnet_notice() in (ROOT / "NOTICE").read_text("utf-8")
    assert re.fullmatch("This software and .* to preserve same.", wordnet_notice(), re.DOTALL)


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "clusters", "dat", "solr", "xml"])
def test_every_export_carries_each_credit_once_and_in_full(tmp_path, suffix):
    sources = [SourceFile(f"{n}.csv", None, "CC0", "A sheet --> of ours") for n in range(9)]
    sources.append(SourceFile("WordNet 3.0", None, "WordNet", wordnet_notice()))
    metadata = Metadata(sources=sources, licence="CC BY-SA 4.0")
    database = write_database(tmp_path / "my.db", {"zib.n": ["zob"]}, metadata=metadata)
    path = export(database, tmp_path / f"out.{suffix}")
    if suffix == "xml":
        text = lmf.load(path, None)["lexicons"][0]["meta"]["source"]
        assert wordnet_notice() in path.read_text("utf-8")
    elif suffix == "solr":
        text = re.sub("(?m)^# ?", "", path.read_text("utf-8"))
    else:
        text = Path(f"{path}.NOTICE.txt").read_text("utf-8")
    for part in "CC BY-SA 4.0", "A sheet --> of ours", wordnet_notice():
        assert text.count(part) == 1


def test_a_database_without_credits_needs_no_notice(tmp_path):
    database = write_database(tmp_path / "my.db", SMALL, metadata=Metadata())
    path = export(database, tmp_path / "out.csv")
    assert set(tmp_path.iterdir()) == {database, path}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["zzz", "-f", "csv"], "no sense to export"),
        (["-f", "csv", "--pos", "nouns"], "unknown part of speech"),
        (["-f", "csv", "--method", "magic"], "magic"),
        (["-f", "csv", "--style", "posh"], "unknown style"),
        (["-f", "csv", "--relations", "same"], "unknown relation"),
        (["-f", "csv", "--limit", "0"], "limit must be"),
        (["-f", "lmf", "--relations", "exclusion"], "exclusions off as synonyms"),
        (["-f", "solr", "--k", "2"], "default senses"),
        (["-f", "solr", "--min-score", "9"], "no synonym to export"),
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


# The export sends itself the signal halfway, so the test does not depend on timing.
SIGNALLED = """
import os, sys
from sensedb.cli import main
from sensedb.export import text

text.cluster_line = lambda *entry: os.kill(os.getpid(), int(sys.argv[1])) or "new\\n"
main(sys.argv[2:])
"""


@pytest.mark.skipif(os.name != "posix", reason="no such signals")
@pytest.mark.parametrize(("name", "ignored"), [("TERM", False), ("HUP", False), ("HUP", True)])
def test_a_signal_leaves_no_partial_file(small_path, tmp_path, name, ignored):
    number, old = signal.Signals[f"SIG{name}"], tmp_path / "old.clusters"
    old.write_text("old")
    code = f"import signal; signal.signal({number:d}, signal.SIG_{'IGN' if ignored else 'DFL'})"
    arguments = [f"{number:d}", "export", "--db", small_path, "-o", old]
    status = subprocess.run([sys.executable, "-c", code + SIGNALLED, *arguments]).returncode
    assert (status, old.read_text()[:3]) == ((0, "new") if ignored else (128 + number, "old"))
    assert not list(tmp_path.glob(".*"))


def test_writing_works_in_any_thread_and_restores_the_signals(tmp_path):
    def write(name):
        with replacing(tmp_path / name) as stream:
            stream.write(name)

    before = signal.getsignal(signal.SIGTERM)
    write("main")
    with ThreadPoolExecutor() as pool:
        pool.submit(write, "other").result()
    assert signal.getsignal(signal.SIGTERM) == before
    assert {path.read_text() for path in tmp_path.iterdir()} == {"main", "other"}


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
