import gzip
import io
import sys
import time
import tracemalloc
from pathlib import Path

import pytest

from sensedb.errors import InputError
from sensedb_build.sources import lines, read_lines, read_rows, read_scored_lists, read_word_lists
from sensedb_build.sources.word_lists import MAX_SET_SIZE


@pytest.fixture
def file(tmp_path):
    return tmp_path / "input.txt"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_line_ends_marks_and_blank_lines_change_nothing(file, pack, end):
    file.write_bytes(pack(end.join(["\ufeffcafé", " ", "two"]).encode()))
    assert list(read_lines(file)) == [(1, "café"), (3, "two")]


@pytest.mark.parametrize("size", range(4, 12))
def test_lines_survive_any_block_boundary(file, monkeypatch, size):
    monkeypatch.setattr(lines, "BLOCK_BYTES", size)
    texts = ["a", "né", "stray\rreturn", "a line longer than a block", "z"]
    file.write_bytes("\r\n".join(texts).encode())
    assert list(read_lines(file)) == list(enumerate(texts, 1))


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"a\nb\n"))))
    assert list(read_lines(Path("-"))) == [(1, "a"), (2, "b")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\n \n", "is empty"),
        ("ok\ncafé\n".encode("cp1252"), "line 2: expected UTF-8"),
        ("ok\n".encode("utf-16"), "UTF-16"),
        ("ok\n".encode("utf-16-le"), "line 1: expected UTF-8"),
        (b"PK\x03\x04 and so on", "workbook"),
        (gzip.compress(b"line\n" * 1000)[:-12], "cut short"),
        (b"\x1f\x8b but no gzip follows", "damaged"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(file, content, message):
    file.write_bytes(content)
    with pytest.raises(InputError, match=f"input.txt.*{message}"):
        list(read_lines(file))


def test_a_missing_file_or_a_folder_is_an_input_error(file):
    for path in file, file.parent:
        with pytest.raises(InputError, match="cannot be read"):
            list(read_lines(path))


def test_an_endless_line_in_a_gzip_is_refused_in_little_memory(file):
    file.write_bytes(gzip.compress(b"fine\n") + gzip.compress(b"a" * 2**20) * 4000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="line 2: longer than the limit"):
            list(read_lines(file))
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_rows_follow_the_header(file):
    file.write_text('My pairs\n\nNote;Word 2;Word 1\nfine;"a; b";c\n;;\n')
    assert list(read_rows(file, ["phrase", "paraphrase"])) == [(4, ["c", "a; b"])]


@pytest.mark.parametrize("line", ["left\tright", "word\tsynonym\t3.5", "source\ttarget\tn"])
def test_data_is_not_taken_for_a_header(file, line):
    file.write_text(f"{line}\nbig\tlarge\n")
    assert next(read_rows(file, ["phrase", "paraphrase"])) == (1, line.split("\t")[:2])


def test_a_row_that_lacks_a_cell_is_an_error(file):
    file.write_text("big\tlarge\ntake off\n")
    with pytest.raises(InputError, match="line 2: expected phrase and paraphrase"):
        list(read_rows(file, ["phrase", "paraphrase"]))


def test_word_lists_keep_their_spelling(file):
    file.write_text(" St._Louis.N::Gateway_City  STL STL \nbug.v ::\n")
    assert read_word_lists(file) == [("St._Louis", "N", ("Gateway_City", "STL")), ("bug", "v", ())]


@pytest.mark.parametrize("between", [", ", "; ", ",", "\t"])
def test_word_lists_may_be_punctuated(file, between):
    file.write_text(f"# Mine\nbug.n :: {between.join(['insect', 'listening device', 'error'])}\n")
    assert read_word_lists(file) == [("bug", "n", ("insect", "listening_device", "error"))]


def test_among_punctuated_lists_a_line_without_commas_is_one_phrase(file):
    file.write_text("bug.n :: fly, boeing 747\ntap.n :: listening device\n")
    lists = read_word_lists(file)
    assert [words for *_, words in lists] == [("fly", "boeing_747"), ("listening_device",)]


def test_a_long_run_of_digits_is_no_number_at_once(file):
    file.write_text(f"{'1' * 600_000}x\tbig\n")
    start = time.process_time()
    assert len(list(read_rows(file, ["phrase", "paraphrase"]))) == 1
    assert time.process_time() - start < 5


@pytest.mark.parametrize("between", ["; ", ";", ", ", ",", "\t"])
def test_scored_words_may_be_punctuated(file, between):
    file.write_text(f"bug.n :: fly 3.5{between}listening device 2{between}\n")
    assert read_scored_lists(file)[0][1] == {"fly": 3.5, "listening_device": 2}


def test_word_lists_may_have_scores(file):
    file.write_text("bug.n :: fly 3.1; 747 2;\nplane.n :: jet 747\n")
    assert read_scored_lists(file) == [
        (("bug", "n", ("fly", "747")), {"fly": 3.1, "747": 2}),
        (("plane", "n", ("jet", "747")), {}),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bug :: fly", "expected `word.pos"),
        ("bug.q :: fly", "after the dot"),
        ("bug.n :: fly 3; flaw high;", "its score"),
        ("bug.n :: " + " ".join(map(str, range(MAX_SET_SIZE + 1))), "over the limit"),
    ],
    ids=range(4),
)
def test_a_bad_word_list_names_its_line(file, line, message):
    file.write_text(f"cat.n :: feline\n{line}\n")
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        read_word_lists(file)
