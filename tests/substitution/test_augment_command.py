import csv
import io
import json

import pytest

import sensedb
from support import run_cli

TEXT = 'Maybe she purchased a huge house, "as planned".'
FIXED = "It is not him."


def rewrites(n=1):
    return [rewrite.text for rewrite in sensedb.augment(TEXT, n, seed=1)]


def augment(*arguments, stdin=""):
    return run_cli("augment", *arguments, "--seed", 1, stdin=stdin)


def table(mark=",", ending="\n"):
    file = io.StringIO()
    rows = [["label", "Text"], ["007", TEXT], ["two\nlines", FIXED]]
    csv.writer(file, delimiter=mark, lineterminator=ending).writerows(rows)
    return file.getvalue()


def test_one_text():
    assert augment(TEXT, "-n", 3).out.splitlines() == rewrites(3)
    found = json.loads(augment(TEXT, "--json", "--protect", "maybe, huge house").out)
    assert [edit["old"] for edit in found["edits"]] == ["purchased"]
    code, out, err = augment(FIXED)
    assert (code, out) == (1, "")
    assert "No safe change" in err


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_lines_stay_in_step(tmp_path, ending):
    path = tmp_path / "my corpus.txt"
    path.write_bytes(ending.join([FIXED, "", TEXT]).encode("utf-8-sig"))
    code, out, err = augment(path)
    assert (code, out) == (0, f"{FIXED}\n\n{rewrites()[0]}\n")
    assert "1 of 2" in err
    assert augment("-", stdin=path.read_bytes()).out == out


def test_json_lines_keep_their_records():
    records = [{"id": 1, "body": TEXT}, {"id": 2, "body": None}]
    out = augment("-", "--field", "body", stdin="\n\n".join(map(json.dumps, records))).out
    first, second = map(json.loads, out.splitlines())
    assert [one["text"] for one in first.pop("rewrites")] == rewrites()
    assert [first, second] == [records[0], records[1] | {"rewrites": []}]


@pytest.mark.parametrize(("mark", "ending", "lead"), [(",", "\n", ""), (";", "\r\n", "sep=;\r\n")])
def test_a_column_of_a_table(tmp_path, mark, ending, lead):
    path = tmp_path / "reviews.csv"
    path.write_bytes((lead + table(mark, ending)).encode("utf-8-sig"))
    assert augment(path, "-n", 2, "-o", tmp_path / "out.csv").code == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file, delimiter=mark))
    assert rows == [
        ["label", "Text"],
        *(["007", one] for one in rewrites(2)),
        ["two\nlines", FIXED],
    ]


def test_quotes_between_tabs_are_text():
    out = augment("-", "--column", "text", stdin=f'text\tlabel\n"{FIXED}" he said\t1\n').out
    assert out.startswith(f'text\tlabel\n"{FIXED}" he ')


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            b"id,review\n1,Good\n",
            "line 1: expected a column 'text' among ['id', 'review']",
        ),
        ("a.csv", b"id,text\n1,Good, really\n", "line 2: expected 2 cells, but found 3"),
        ("a.csv", b'id,text\n1,"Good\n2,Bad\n', "line 2: unexpected end of data"),
        ("a.csv", "id,text\n1,café\n".encode("cp1252"), "line 2: expected UTF-8"),
        ("a.txt", "Good\n".encode("utf-16"), "line 1: expected UTF-8"),
        ("a.txt", b"x" * 2_000_000, "line 1: over the limit"),
        ("a.jsonl", b'{"text": "Good"}\n{"body": "Good"}', "line 2: expected an object with"),
        ("a.jsonl", b'{"text": 3}', "must be a string"),
        ("a.jsonl", None, "No such file"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_named_and_the_output_is_kept(tmp_path, name, content, message):
    if content:
        (tmp_path / name).write_bytes(content)
    output = tmp_path / "out"
    output.write_text("earlier")
    code, _, err = augment(tmp_path / name, "-o", output)
    assert code
    assert message in err
    assert "cannot write" not in err
    assert output.read_text() == "earlier"


def test_bad_lines_may_be_skipped():
    line = json.dumps({"text": TEXT})
    code, out, err = augment("-", "--skip-bad-lines", stdin=f"{line}\noops\n{line}\n")
    assert (code, out.count("\n")) == (0, 2)
    assert "line 2" in err
