import json

import pytest

from support import run_cli

CLEAN = 'Hot\tcold\nbig\tlarge\nnull\tnan\nHot\tcold\nsame\tsame\n, and\t" so\n'


@pytest.fixture(scope="module")
def rate_text(tmp_path_factory):
    vectors = tmp_path_factory.mktemp("rate") / "vectors.txt"
    vectors.write_text("hot 1 0 0.5\ncold 1 0.2 0\nbig 0 1 0\nlarge 0.1 1 0\n")
    return lambda text, *options: run_cli(
        "rate", "-", "--embeddings", vectors, *options, stdin=text
    )


@pytest.fixture(scope="module")
def clean(rate_text):
    return rate_text(CLEAN)


def test_each_line_comes_back_in_order_as_it_was_spelled(clean):
    header, *rows = (line.split("\t") for line in clean.out.splitlines())
    assert header == ["phrase", "paraphrase", "score", "relation", "formality", "complexity"]
    assert [row[:2] for row in rows] == [line.split("\t") for line in CLEAN.splitlines()]
    assert [row[3] for row in rows[:2]] == ["exclusion", "equivalence"]
    assert rows[4][3] == "equivalence"
    assert float(rows[1][2]) > 3.5 > float(rows[0][2])


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        "My pairs\nPhrase\tParaphrase\n" + CLEAN.replace("\t", " \t "),
        'Hot,cold\nbig,large\nnull,nan\nHot,cold\nsame,same\n", and",""" so"\n',
    ],
)
def test_files_as_people_save_them_give_the_same_result(rate_text, clean, saved):
    assert rate_text(saved).out == clean.out


def test_the_output_can_be_rated_again(rate_text, clean):
    assert rate_text(clean.out).out == clean.out


def test_json_has_the_probabilities(rate_text):
    first = json.loads(rate_text(CLEAN, "--json").out.splitlines()[0])
    assert max(first["probabilities"], key=first["probabilities"].get) == first["relation"]
    assert sum(first["probabilities"].values()) == pytest.approx(1, abs=1e-3)


def test_no_cell_can_break_a_line_or_move_a_column(rate_text):
    out = rate_text('big,large\nhot,cold\n"a\tb",c\u2028d\n_,\x1b[2J\n').out
    assert [line.count("\t") for line in out.splitlines()] == [5] * 5
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("big\tlarge\nhot\tcold\nlonely\n", "line 3: expected phrase and paraphrase"),
        ("big\tlarge\ncafé\tbar\n".encode("cp1252"), "line 2: expected UTF-8"),
        ("big\tlarge\n".encode("utf-16"), "UTF-16"),
        ("big\tlarge\nbig\t" + "x" * 5000, "line 2: a phrase is longer than the limit"),
        ("big\t" + "1" * 60_000 + "x", "line 1: a phrase is longer than the limit"),
    ],
)
def test_bad_input_names_its_cause_and_prints_no_result(rate_text, text, cause):
    outcome = rate_text(text)
    assert (outcome.code != 0, outcome.out) == (True, "")
    assert cause in outcome.err


@pytest.mark.parametrize("cell", ["=1+1", "@sum(a1)", "-2+3", "+cmd", '" =1+1'])
def test_no_cell_is_a_formula_to_a_spreadsheet(rate_text, cell):
    out = rate_text(f"big\tlarge\n{cell}\t{cell}\n").out
    assert out.splitlines()[2].split("\t")[:2] == [f"'{cell}"] * 2


def test_quotation_marks_in_tokenized_text_come_back(rate_text):
    out = rate_text('big\tlarge\nhot\t" hot stuff "\n').out
    assert out.splitlines()[2].startswith('hot\t" hot stuff "\t')
