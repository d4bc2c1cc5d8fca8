import math

import numpy as np
import pytest

from sensedb.errors import InputError
from sensedb_build.sources import input_files, read_alignments
from sensedb_build.tables import Tally

TERMS = ["bug", "glitch", "insect"]
COUNTS = np.array([[1, 3, 0], [4, 0, 1], [0, 2, 0]])
FOREIGN = ["bogue", "insecte", "pépin"]
FORWARD, BACKWARD = COUNTS / COUNTS.sum(axis=1, keepdims=True), COUNTS / COUNTS.sum(axis=0)

ENGLISH = ["they give up", "", "the children gave up today ."]
FRENCH = ["ils abandonnent", "", "les enfants abandonnent aujourd'hui ."]
LINKS = ["0-0 1-1 2-1", "", "0-0 1-1 2-2 3-2 4-3 5-4"]
TURNED = [" ".join(link[::-1] for link in line.split()) for line in LINKS]


@pytest.fixture
def write(tmp_path):
    def write(name, lines):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return str(tmp_path / name)

    return write


def read(*specs, **options):
    return read_alignments(specs, Tally(), **options)


def table(values, layout):
    cells = zip(*values.nonzero(), strict=True)
    return [
        layout.format(e=TERMS[e], f=FOREIGN[f], p=values[e, f], log=math.log(values[e, f]))
        for e, f in cells
    ]


@pytest.mark.parametrize(
    "layout",
    ["{e} {f} {p}", "{f} {e} {p}", "{e}\t{f}\t{log}", "{f} ||| {e} ||| {p} 0.1 0.2 0.3 ||| 0-0"],
)
@pytest.mark.parametrize(("values", "direction"), [(FORWARD, "forward"), (BACKWARD, "backward")])
def test_a_table_is_read_whichever_way_it_runs(write, layout, values, direction):
    translations = read(write("table", table(values, layout)))
    assert translations.terms == TERMS
    np.testing.assert_allclose(getattr(translations, direction).toarray(), values, rtol=1e-6)
    np.testing.assert_allclose(translations.forward.sum(axis=1), 1, rtol=1e-6)
    np.testing.assert_allclose(translations.backward.sum(axis=0), 1, rtol=1e-6)


def test_counts_or_both_of_moses_tables_give_both_directions(write):
    e2f = write("lex.e2f", [*table(BACKWARD, "{e} {f} {p}"), "bug NULL 1.0"])
    f2e = write("lex.f2e", table(FORWARD, "{f} {e} {p}"))
    counts = write("counts.csv", ["French,count,English", *table(COUNTS, "{f},{p},{e}")])
    for specs in [counts], [e2f, f2e], [f"{f2e},{e2f}"], [e2f.removesuffix(".e2f")]:
        translations = read(*specs)
        np.testing.assert_allclose(translations.forward.toarray(), FORWARD, rtol=1e-6)
        np.testing.assert_allclose(translations.backward.toarray(), BACKWARD, rtol=1e-6)


def test_each_language_and_part_of_speech_has_its_own_columns(write):
    german = write("de", ["Essen\tfood\tn", "essen\teat\tv", "essen\tdine out\tv", "null\tzero\t"])
    dutch = write("nl", ["eat eten", "EAT eten", "null nietig", "food voedsel"])
    translations = read(german, dutch)
    assert translations.terms == ["dine out", "eat", "food", "null", "zero"]
    assert translations.language.tolist() == [0, 0, 0, 1, 1, 1]
    assert translations.pos.tolist() == [0, 1, -1, -1, -1, -1]
    assert translations.forward.toarray()[1].tolist() == [0, 1, 0, 1, 0, 0]
    assert translations.backward.toarray()[1].tolist() == [0, 0.5, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["maison Haus", "chien Hund", "oiseau Vogel"], "cannot tell which is English"),
        (["big large", "huge big", "small little"], "cannot tell which is English"),
        (["Go away.", "I see."], "one language's sentences"),
        (["english,foreign,votes", "dog,chien,3"], "'votes' holds numbers"),
        (["Word,Svenska", "dog,hund"], "may be a header"),
        (["dog chien 0.5", "cat chat high", "cow vache 1"], "line 2: expected a number"),
        (["dog chien", "give up abandonner"], "line 2: .*tabs"),
        (["dog chien -2", "cat chat 0.5"], "mixture"),
        (["0-0 1-1"], "line 1: expected two sentences"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(write, lines, message):
    with pytest.raises(InputError, match=message):
        read(write("table", lines))


@pytest.mark.parametrize(
    "above",
    [[], ["My English to French table, 2024"], ["# made 2024", "Counts", ""]],
    ids=["bare", "title", "comment"],
)
@pytest.mark.parametrize(
    ("header", "layout"),
    [
        ([], "{e} {f} {p:,}"),
        ([], "{e}\t{f}\t{p:,}"),
        (["english,foreign,frequency"], '{e},{f},"{p:,}"'),
        (["foreign ||| english"], "{f} ||| {e} ||| {p} 0.1 0.2 0.3 ||| 0-0"),
    ],
)
def test_counts_survive_titles_headers_and_thousands(write, above, header, layout):
    translations = read(write("table", [*above, *header, *table(COUNTS * 400, layout)]))
    assert translations.terms == TERMS
    np.testing.assert_allclose(translations.forward.toarray(), FORWARD, rtol=1e-6)


@pytest.mark.parametrize("header", ["english ||| foreign", "english\tforeign", "english foreign"])
def test_a_phrase_table_keeps_its_weights_under_a_header(write, header):
    lines = table(FORWARD, "{e} ||| {f} ||| {p} 0.1 0.2 0.3 ||| 0-0 ||| 1 1 1")
    np.testing.assert_allclose(read(write("t", [header, *lines])).forward.toarray(), FORWARD, 1e-6)


def test_a_comma_is_decimal_where_other_numbers_show_it(write):
    translations = read(write("t", ["english;foreign;count", "dog;chien;1,500", "dog;cabot;0,5"]))
    assert translations.forward.data.tolist() == [0.25, 0.75]


def test_a_dictionary_may_have_a_title_and_commas(write):
    assert read(write("t", ["My dictionary", "house, maison", "dog, chien"])).terms == [
        "dog",
        "house",
    ]


def test_a_dictionary_may_list_its_translations(write):
    translations = read(write("t", ["house\tmaison, domicile", "home\tmaison"]))
    assert translations.backward.toarray().tolist() == [[0, 0.5], [1, 0.5]]


def test_a_header_settles_which_side_is_english(write):
    assert read(write("rare", ["foreign\tenglish", "the\tzymurgy"])).terms == ["zymurgy"]


@pytest.mark.parametrize("links", [LINKS, TURNED])
def test_a_bitext_is_read_however_it_is_given(write, links):
    english, french = write("text.en", ENGLISH), write("text.fr", FRENCH)
    linked = write("text.links", links)
    joined = [f"{f} ||| {e}" if e else "" for e, f in zip(ENGLISH, FRENCH, strict=True)]
    whole = [f"{pair} ||| {line}" if pair else "" for pair, line in zip(joined, links, strict=True)]
    for spec in [
        linked,
        english.removesuffix(".en"),
        f"{french},{english},{linked}",
        f"{linked},{write('joined', joined)}",
        write("whole", whole),
        write("titled", ["My corpus", *whole]),
        write("forced", [line and f"{line} ||| -12.5" for line in whole]),
        f"{english},{french},{write('scored', [line and f'{line} ||| -3.1' for line in links])}",
    ]:
        translations = read(spec)
        assert translations.terms == ["children", "gave up", "give up", "the", "they", "today"]
        assert translations.backward.toarray()[:, 0].tolist() == [0, 0.5, 0.5, 0, 0, 0]
    assert len(input_files(linked)) == 3


def test_links_that_fit_both_ways_follow_the_given_order(write):
    english, french = write("t.en", ["one two three"]), write("t.fr", ["trois un deux"])
    links = write("t.links", ["0-1 1-2 2-0"])
    with pytest.raises(InputError, match="which way the links run"):
        read(links)
    translations = read(f"{english},{french},{links}")
    assert translations.terms == ["one", "three", "two"]
    assert translations.forward.indices.tolist() == [2, 1, 0]  # of deux, trois, un


def test_files_out_of_step_are_refused(write):
    write("t.en", ENGLISH)
    write("t.fr", FRENCH)
    with pytest.raises(InputError, match=r"t\.links: has no line 3"):
        read(write("t.links", LINKS[:1]))
    with pytest.raises(InputError, match="line 1: a link points past"):
        read(write("t.links", [LINKS[2], "", LINKS[2]]))


def test_a_missing_spec_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        input_files(str(tmp_path / "nothing"))


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("europarl", "the european union"),
        ("moses-de.lex.e2f", "measles"),
        ("moses-de.lex.f2e", "measles"),
        ("fast-align-es.ttable", "awards"),
        ("muse-en-it.txt", "outbreak"),
    ],
)
def test_real_alignments(shared_data, name, word):
    translations = read(str(shared_data / "alignments" / name))
    assert word in translations.terms
    assert "<eps>" not in translations.terms
    assert translations.forward.indices.tolist() == translations.backward.indices.tolist()
