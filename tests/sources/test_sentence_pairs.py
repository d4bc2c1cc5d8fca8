"""Sentence pairs without links, through the aligner."""

import sys
from itertools import product

import pytest

from sensedb.errors import UsageError
from sensedb_build.pairs.pivot import pivot
from sensedb_build.sources import read_alignments
from sensedb_build.tables import Tally

WHO = {"Women": "Frauen", "Men": "Männer", "Children": "Kinder", "Kids": "Kinder"}
DOES = {"buy": "kaufen", "purchase": "kaufen", "see": "sehen", "need": "brauchen"}
WHAT = {"cars": "Autos", "houses": "Häuser", "books": "Bücher", "dogs": "Hunde"}
SENTENCES = [
    tuple(" ".join(words) + "." for words in zip(*choice, strict=True))
    for choice in product(WHO.items(), DOES.items(), WHAT.items())
]


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return str(path)


def test_a_bitext_gives_the_same_paraphrases_however_it_is_kept(tmp_path):
    pytest.importorskip("thot")
    write(tmp_path / "text.en", [english for english, _ in SENTENCES])
    write(tmp_path / "text.de", [german for _, german in SENTENCES])
    for spec in [
        str(tmp_path / "text"),
        write(tmp_path / "a.tsv", [f"7\t{de}\t8\t{en}\tCC BY" for en, de in SENTENCES]),
        write(tmp_path / "b.txt", map(" ||| ".join, SENTENCES)),
        write(tmp_path / "c.csv", ["english,german", *map(",".join, SENTENCES)]),
    ]:
        pairs = pivot(read_alignments([spec], Tally()))
        found = {
            (pairs.terms[a], pairs.terms[b]) for a, b in zip(pairs.left, pairs.right, strict=True)
        }
        words = {tuple(sorted(pair)) for pair in found if " " not in "".join(pair)}
        assert words == {("buy", "purchase"), ("children", "kids")}


def test_chinese_is_cut_into_words():
    pytest.importorskip("rjieba")
    from sensedb_build.sources.aligner import tokenize

    assert tokenize("我们喜欢音乐。") == ["我们", "喜欢", "音乐", "。"]


def test_without_the_extra_the_error_names_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "thot", None)
    with pytest.raises(UsageError, match=r"without word links.*sensedb\[align\]"):
        read_alignments([write(tmp_path / "a.tsv", map("\t".join, SENTENCES))], Tally())
