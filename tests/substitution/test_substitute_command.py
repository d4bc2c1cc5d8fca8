import json

import pytest

from support import run_cli

QUERY = {"id": 7, "word": "bugs", "context": "We fixed two bugs."}
LINE = json.dumps(QUERY)


def test_one_word(db):
    arguments = "substitute", "bugs", "--context", QUERY["context"], "--db", db.path
    wanted = db.substitutes("bugs", context=QUERY["context"])
    lines = run_cli(*arguments, "--json").out.splitlines()
    assert list(map(json.loads, lines)) == [one._asdict() for one in wanted]
    assert run_cli(*arguments).out.splitlines()[1].startswith(wanted[0].text)


def test_an_unknown_word(db):
    code, out, err = run_cli("substitute", "zebra", "--db", db.path)
    assert (code, out) == (1, "")
    assert "No entry" in err


def test_a_batch_keeps_each_record(db, tmp_path):
    clean = f'{LINE}\n{{"word": "null"}}\n'
    out = run_cli("substitute", "-", "--db", db.path, "-n", 2, stdin=clean).out
    wanted = [one._asdict() for one in db.substitutes("bugs", context=QUERY["context"], limit=2)]
    assert list(map(json.loads, out.splitlines())) == [
        QUERY | {"substitutes": wanted},
        {"word": "null", "substitutes": []},
    ]
    saved = tmp_path / "saved.jsonl"
    saved.write_bytes(clean.replace("\n", " \r\n\r\n").encode("utf-8-sig"))
    assert run_cli("substitute", "--batch", saved, "--db", db.path, "-n", 2).out == out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"bugs", "expected one JSON object"),
        (b"[" * 50_000, "expected one JSON object"),
        (b"[1]", "expected a mapping"),
        (b'{"word": 3}', "must be a string"),
        (b'{"word": "bug", "pos": ["n"]}', "part of speech"),
        (b'{"word": "bug", "context": "A cat."}', "no form of 'bug'"),
        ('{"word": "café"}'.encode("cp1252"), "UTF-8"),
    ],
    ids=range(7),
)
def test_a_bad_line_is_named_or_skipped(db, line, message):
    stdin = b"\n".join([LINE.encode(), line, LINE.encode()])
    code, out, err = run_cli("substitute", "-", "--db", db.path, stdin=stdin)
    assert (code, out.count("\n")) == (1, 1)
    assert "line 2" in err
    assert message in err
    code, out, err = run_cli("substitute", "-", "--db", db.path, "--skip-bad-lines", stdin=stdin)
    assert (code, out.count("\n")) == (0, 2)
    assert "skipped: 1" in err


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        ([], "", "either a word or --batch"),
        (["--batch", "missing.jsonl"], "", "missing.jsonl"),
        (["-", "--style", "posh", "--skip-bad-lines"], LINE, "unknown style"),
        (["-"], "x" * 2_000_000, "over the limit"),
    ],
    ids=range(4),
)
def test_refusals(db, arguments, stdin, message):
    code, out, err = run_cli("substitute", *arguments, "--db", db.path, stdin=stdin)
    assert code
    assert not out
    assert message in err


def test_a_huge_limit_gives_every_substitute(db):
    huge, ample = (run_cli("substitute", "bug", "-n", n, "--db", db.path) for n in (10**20, 99))
    assert huge == ample
    assert huge.code == 0


@pytest.mark.parametrize("offset", [11, 11.0, "11"])
def test_a_record_as_a_spreadsheet_exports_it(db, offset):
    context = "A bug here bugs me."
    line = json.dumps({"Word": "bug", "Context": context, "Offset": offset})
    found = json.loads(run_cli("substitute", "-", "--db", db.path, stdin=line).out)["substitutes"]
    assert found == [one._asdict() for one in db.substitutes("bug", context=context, offset=11)]
