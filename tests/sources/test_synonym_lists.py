"""Lists of synonyms as people keep them: each reads as its author meant, or is refused."""

import csv
import io

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensedb.errors import InputError
from sensedb.labels import EQUIVALENCE, EXCLUSION
from sensedb_build.sources import lines, read_pairs, read_rows, read_sheets, texts
from sensedb_build.tables import Tally


@pytest.fixture
def read(tmp_path):
    def read(content, tally=None, **options):
        path = tmp_path / "mine"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_pairs([path], tally or Tally(), **options)

    return read


def sides(pairs):
    return [
        f"{pairs.terms[a]}/{pairs.terms[b]}" for a, b in zip(pairs.left, pairs.right, strict=True)
    ]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "word,synonym\nbig,large\nbuy,pay for\n",
        "word,synonym,score\nbig,large,4\nbuy,pay for,n/a\n",
        "big,large,NaN\nbuy,pay for,3\n",
        "# my list, made 2024\nbig,large\n#old,aged\nbuy,pay for\n",
        "My list\nbig,large\nbuy,pay for\n",
        "My list, made 2024\n\nword,synonym\nbig,large\nbuy,pay for\n",
        'big,large\nbuy,"pay\nfor"\n',
        'big\tlarge\nbuy\t"pay\r\nfor"\n',
        'word,synonym,notes\nbig,large,"one\n\nor ""two"", maybe"\nbuy,pay for,\n',
        "word,synonym\nbig,large\nword,synonym\nbuy,pay for\n",
        ",big,large\n,buy,pay for\n",
        "```csv\nbig,large\nbuy,pay for\n```\n",
        'big\tlarge\nbuy\t"pay\tfor"\n',
        "| word | synonym |\n|---|---|\n| big | large |\n| buy | pay for |\n",
        "big => large # size\nbuy => pay for\n",
        "big = large\nbuy = pay for\n",
        "sep=;\nfrom;to\nbig;large\nbuy;pay for\n",
        workbook(
            Notes=[["Read me"]],
            Data=[[], ["Word", "Synonym"], ["big", "large"], ["buy", "pay\nfor"]],
        ),
    ],
    ids=range(18),
)
def test_two_pairs_however_they_are_kept(read, text):
    assert sides(read(text)) == ["big/large", "buy/pay for"]


@pytest.mark.parametrize(
    "text",
    [
        "# Furniture\nsofa, couch, settee\n\ntv, telly\n",
        "sofa\tcouch\tsettee\ntv\ttelly\t\n",
        "word1;word2;word3\nsofa;couch;settee\ntv;telly;\n",
        'id,synonyms\n1,"sofa, couch, settee"\n2,tv|telly\n',
        '"sofa, couch, settee"\n"tv, telly"\n',
        workbook(Sheet=[["sofa", "couch", "settee"], ["tv", "telly"]]),
        workbook(Sheet=[["sofa, couch, settee"], ["tv, telly"]]),
    ],
    ids=range(7),
)
def test_a_group_on_each_row(read, text):
    pairs = read(text)
    assert sides(pairs) == ["sofa/couch", "sofa/settee", "couch/settee", "tv/telly"]
    assert set(pairs.relation) == {EQUIVALENCE}


@pytest.mark.parametrize(
    "text",
    [
        'word,synonyms\nbug,"insect, listening device"\ntv,telly\n',
        'word,synonym\nbug,"insect, listening device"\ntv,telly\n',
        "word,synonyms\nbug,insect,listening device\ntv,telly\n",
        'term,aliases\nbug,"insect\nlistening device"\ntv,telly\n',
        "Term,Synonym 1,Synonym 2\nbug,insect,listening device\ntv,telly,\n",
        "bug\tinsect, listening device\ntv\ttelly\n",
        "bug,insect;listening device\ntv,telly\n",
        "word,synonyms\nbug,\"['insect', 'listening device']\"\ntv,['telly']\n",
        "bug: insect, listening device\ntv: telly\n",
        workbook(
            Sheet=[["word", "synonyms"], ["bug", "insect; listening device"], ["tv", "telly"]]
        ),
    ],
    ids=range(10),
)
def test_a_list_beside_a_word_links_only_that_word(read, text):
    pairs = read(text)
    assert sides(pairs) == ["bug/insect", "bug/listening device", "tv/telly"]
    assert set(pairs.relation) == {EQUIVALENCE}


def test_a_solr_file(read):
    pairs = read(
        "# a => b, c\n\ni-pod, i pod => ipod, i-pod\ntv=>television\nahead, on, forward,\n"
        'smith\\, john, a\\=>b\n12" => foot\nalone\n'
    )
    assert sides(pairs) == [
        *("i-pod/ipod", "i pod/ipod", "i pod/i-pod", "tv/television"),
        *("ahead/on", "ahead/forward", "on/forward", "smith, john/a=>b", '12"/foot'),
    ]
    assert set(pairs.relation) == {EQUIVALENCE}


def test_commas_may_be_text(read):
    assert sides(read('phrase,paraphrase\nyes,"aye, aye"\n')) == ["yes/aye, aye"]
    assert sides(read("word\tsynonyms\ngrand\t1,000; thousand\n")) == [
        "grand/1,000",
        "grand/thousand",
    ]


def test_a_relation_is_found_under_its_other_heading(read):
    assert read("word1,word2,relationship\nteacher,student,antonym\n").relation == [EXCLUSION]


def test_a_missing_score_is_unknown(read):
    scores = read("word,synonym,score\na,b,N/A\nc,d,NaN\ne,f,\ng,h,2\n").score
    np.testing.assert_equal(scores, [np.nan, np.nan, np.nan, 2])


def test_a_workbook_keeps_its_numbers_as_shown(read):
    pairs = read(workbook(Sheet=[["word", "synonym", "score"], [747, "jumbo", 4.5]]))
    assert (sides(pairs), pairs.score) == (["747/jumbo"], [4.5])


PROSE = "It was late, and the rain had not stopped.\nNobody came.\nWe left, cold and tired.\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Old name,New name\nbig,large\n", "line 1: .*may be a header"),
        ("col_a,col_b\nbig,large\n", "line 1: .*may be a header"),
        ("Alt,Neu\nbig,large\nbuy,get\n", "line 1: .*may be a header"),
        ("big,large\nword,synonym\nbuy,get\n", "line 2: looks like a header"),
        ("word,synonym,kind\nteacher,student,antonym\n", "'kind' holds relations"),
        ("word,synonym,score,score\nbig,large,1,2\n", "two columns are headed 'score'"),
        ("word,synonyms,near\nbig,large,fat\n", "use --senses"),
        ("big,large,size\nwide,broad,size\ntall,high,size\n", "column 3 repeats 'size'"),
        ("<!DOCTYPE html><html><p>Sorry, not found</p></html>", "a web page"),
        ("<p>Sorry, not found</p>", "a web page"),
        ('{"big": ["large", "huge"]}', "JSON"),
        (PROSE, "prose"),
        ("It was late, and the rain had not stopped for\ndays, so we went home\n", "prose"),
        ("1. big, large\n2. buy, get\n", "line 1: '1.' is no part"),
        ("big,large\nbuy,get # shop\n", "line 2: '#' is no part"),
        ("," * 20_000 + "big,large", "more cells than the limit"),
        ("big,large\none\ntwo\nthree\n", "line 2: .*most lines are bad"),
        (workbook(A=[["big", "large"]], B=[["buy", "get"]]), "one sheet .*'A', 'B'"),
        (workbook(A=[["big", "large"]])[:-100], "damaged"),
    ],
    ids=range(19),
)
def test_what_is_ambiguous_or_no_list_is_refused_even_when_skipping(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, skip_bad_lines=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a1\tb1\n" * 9 + "sofa\tcouch, settee\n", "line 10: .*a list or one phrase"),
        ("sofa,couch,settee\ntv,telly,box\nhot,cold,antonym\n", "line 3: .*score, a relation"),
        ("a => b\nc => d => e\n", "line 2: expected `a, b, c`"),
        ("big;large\nbuy,get\ntv,telly\n", "line 1: expected phrase"),
        ("big,large,85%\n", "line 1: .*looks like a score"),
        ("a => b\nc =>\n", "line 2: expected `a, b, c`"),
        (",".join(f"w{n}" for n in range(100, 400)), "line 1: 300 synonyms .*limit"),
        ('big,"very\nlarge"\nlonely\n', "line 3: expected phrase"),
    ],
    ids=range(8),
)
def test_a_doubtful_line_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_reader_says_how_it_understood_the_file(read):
    read("# old\nMy words\nWord;Synonyms;Owner\nbig;large, huge;me\n", tally := Tally())
    assert tally.understood == {
        "mine": "a word and its synonyms on each row; split at semicolons; header on line 3; "
        "title 'My words'; 1 comment(s); column 'Owner' ignored"
    }


def test_a_sense_sheet_reads_the_same_from_a_workbook(tmp_path):
    (tmp_path / "a.csv").write_text(
        "word,pos,share,synonyms\nbug,n,60,glitch;error\nbug,n,40,fly\n"
    )
    rows = [["Senses"], [], ["Word", "Part of speech", "Share", "Synonyms", "Notes"]]
    rows += [["bug", "noun", 0.6, "glitch\nerror", "ask"], ["bug", "noun", 0.4, "fly"]]
    (tmp_path / "b.xlsx").write_bytes(workbook(Sheet=rows))
    assert read_sheets([tmp_path / "b.xlsx"]) == read_sheets([tmp_path / "a.csv"])


@given(st.lists(st.text("ab é日", max_size=12)))
def test_texts_sort_as_python_sorts_them(strings):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(texts, "_RUN_TEXTS", 3)
        found, places = texts.sorted_distinct(texts.texts_of(strings))
    assert found.to_pylist() == sorted(set(strings))
    assert texts.take(found, places).to_pylist() == strings


CELLS = st.text('ab,; "\né', max_size=8).map(lambda text: f"{text}z".strip())


@settings(deadline=None)
@given(
    st.lists(st.lists(CELLS, min_size=2, max_size=2), min_size=1),
    st.sampled_from(",;\t"),
    st.integers(40, 90),
)
def test_whatever_the_csv_module_writes_comes_back(tmp_path_factory, rows, delimiter, block):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
        writer.writerows([["phrase", "paraphrase"], *rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "BLOCK_BYTES", block)
        assert [cells for _, cells in read_rows(path, ["phrase", "paraphrase"])] == rows
