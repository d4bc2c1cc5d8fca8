import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from sensedb_build.pipeline import build
from sensedb_build.recipe import load_settings
from support import Given, run_cli, write_database
from support_builds import write_pairs, write_vectors

COLOURS = "nodes => nodes.map(node => getComputedStyle(node).color)"
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True}
SHEET = """\
word,pos,share,definition,synonyms,near,broader,opposites,example,usage
bug,n,70,a <b>fault</b> in a program,glitch,flaw;gremlin (informal uk),,feature,Fix the <b>.,
bug,n,30,a mild illness,,,illness,,,informal
"""


@pytest.fixture
def show(visit, small_path, tmp_path):
    def show(*arguments, database=small_path, **options):
        path = tmp_path / "page.html"
        assert run_cli("page", *arguments, "--db", database, "-o", path).code == 0
        return visit(path, **options)

    return show


def texts(tab, selector):
    return tab.locator(selector).all_text_contents()


def shares(tab, selector):
    script = "nodes => nodes.map(node => parseInt(node.style.getPropertyValue('--share')))"
    return tab.locator(selector).evaluate_all(script)


def test_it_opens_on_the_default_senses(show, small_db):
    tab, senses = show("bugs", "--pos", "n"), small_db.senses("bug", "n")
    assert texts(tab, ".sense h3") == [sense.label for sense in senses]
    members = sorted(member.text for sense in senses for member in sense.members)
    assert sorted(texts(tab, ".member > :first-child")) == members
    assert texts(tab, ".member:has(.muted)") == ["virus 60%", "virus 40%"]
    assert texts(tab, "#tail .chip") == ["flaw", "gnat"]
    assert "CC BY-SA 4.0" in tab.inner_text("footer")


def lists(tab, sense):
    """The words under each heading of a sense."""
    item = tab.locator(".sense").nth(sense)
    words = [dd.locator(".chip").all_inner_texts() for dd in item.locator("dd").all()]
    return dict(zip(item.locator("dt").all_inner_texts(), words, strict=True))


def test_members_are_listed_by_relation(show, tmp_path):
    relations = {"b": "related", "c": "forward", "d": "reverse", "e": "independent", "f": None}
    entry = Given(["a b c d e f"], relations=relations | {"g": "exclusion"})
    tab = show("x", database=write_database(tmp_path / "x.db", {"x.n": entry}))
    headings = ["Synonyms", "Near", "Broader", "Narrower", "Loose", "Paraphrases", "Opposites"]
    assert lists(tab, 0) == dict(zip(headings, map(list, "abcdefg"), strict=True))


@pytest.mark.parametrize(
    ("credit", "origin"), [("Our sheet, model-labelled", "model-labelled"), ("Ann", "given")]
)
def test_given_senses_read_as_a_thesaurus_entry(show, tmp_path, credit, origin):
    (tmp_path / "sheet.csv").write_text(SHEET)
    settings = load_settings(
        inputs=write_pairs(tmp_path / "pairs.tsv"),
        embeddings=write_vectors(tmp_path / "vectors.txt"),
        senses=tmp_path / "sheet.csv",
        sources=[{"name": "sheet.csv", "credit": credit}],
        output=tmp_path / "out.db",
    )
    build(settings)
    tab = show("bug", "--pos", "n", database=tmp_path / "out.db")
    assert texts(tab, ".sense h3") == ["a <b>fault</b> in a program", "informal a mild illness"]
    assert texts(tab, ".sense q") == ["Fix the <b>."]
    assert lists(tab, 0) == {
        "Synonyms": ["glitch"],
        "Near": ["flaw", "gremlin informal, uk"],
        "Opposites": ["feature"],
    }
    assert texts(tab, ".origin") == [origin, origin]
    assert credit in tab.inner_text("footer")
    assert set(texts(show("coach", database=tmp_path / "out.db"), ".origin")) == {"induced"}


def test_a_tap_shows_a_score(show):
    tab = show("bug", "--pos", "n", **PHONE)
    tab.locator(".member", has_text="insect").tap()
    assert "insect: score 4.61, membership 100%, forward" in tab.inner_text("#senses")


def test_a_phone_shows_whole_labels_and_frames_a_wrapped_phrase(show, tmp_path):
    phrase = "a_phrase_that_is_far_too_long_for_one_line_of_a_phone"
    leaves = ["orchard_apple_tree malus_pumila dessert_apple", f"{phrase} pome", "strawberries"]
    database = write_database(tmp_path / "apple.db", {"apple.n": leaves})
    tab = show("apple", database=database, **PHONE)
    cut = """nodes => nodes.filter(node => {
        const text = document.createRange();
        text.selectNodeContents(node);
        const [inner, outer] = [text, node].map(each => each.getBoundingClientRect());
        const isBroken = !node.textContent.includes(" ") && text.getClientRects().length > 1;
        return isBroken || inner.left < outer.left - 1 || inner.right > outer.right + 1;
    }).map(node => node.textContent)"""
    assert tab.locator("#leaves li, #heat .side").evaluate_all(cut) == []
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    long, short = (tab.locator(".member", has_text=text) for text in ("a phrase", "pome"))
    assert long.bounding_box()["height"] > short.bounding_box()["height"]
    assert long.evaluate("node => node.getClientRects().length") == 1


def test_the_slider_runs_from_coarse_to_fine(show, small_db):
    tab = show("bug", "--pos", "n")
    tab.press("#slider", "Home")
    for k in range(1, 5):
        assert texts(tab, ".sense h3") == [s.label for s in small_db.senses("bug", "n", k=k)]
        assert len(set(tab.locator("#leaves li").evaluate_all(COLOURS))) == k
        tab.press("#slider", "ArrowRight")
    assert sorted(texts(tab, "#leaves li")) == sorted(texts(tab, ".sense h3"))


def test_the_heat_map_is_ordered_by_sense(show, monkeypatch):
    monkeypatch.setattr("sensedb.page.similarity.meanings", lambda texts: np.zeros((len(texts), 2)))
    tab = show("see")
    assert "spectral, the default" in tab.inner_text("#clustering")
    assert texts(tab, "#heat .side") == ["watch", "view", "observe", "understand", "grasp", "meet"]
    assert tab.locator("#heat i").count() == 6 * 6
    assert min(shares(tab, "#heat .within")) > max(shares(tab, "#heat .across"))
    tab.locator("#heat i").nth(1).hover()
    assert tab.inner_text("#readout") == "watch and view: 1.00"


def test_the_heat_map_prefers_word_vectors(show, monkeypatch):
    vectors = np.array([[2, 0], [3, 4], [0, 0]], np.float32)
    monkeypatch.setattr("sensedb.page.similarity.meanings", lambda texts: vectors)
    tab = show("insect")
    assert tab.inner_text("#measure") == "cosine of word vectors"
    assert shares(tab, "#heat i:not(.unknown)") == [100, 60, 60, 100]
    tab.locator("#heat i").nth(2).hover()
    assert tab.inner_text("#readout") == "bug and pest: unknown"


def test_each_entry_has_a_tab(show, small_db):
    tab = show("saw")
    assert sorted(texts(tab, "#entries button")) == ["saw (noun)", "saw (verb)", "see (verb)"]
    tab.click("text=see (verb)")
    assert texts(tab, ".sense h3") == [sense.label for sense in small_db.senses("see")]


def test_words_stay_text(show, tmp_path):
    words = ["</script><b>x</b>", "<!--<script>", "r&amp;d", "o'clock", '"quoted"', "$body"]
    database = write_database(tmp_path / "odd.db", {"</title><b>&.n": [" ".join(words)]})
    tab = show("</title><b>&", database=database)
    assert tab.title() == "Senses of </title><b>&"
    assert texts(tab, ".member > :first-child") == texts(tab, "#heat .side") == words
    assert tab.locator("b:not(.number)").count() == 0


def test_a_large_entry_fits_a_phone_in_the_dark(show, tmp_path):
    leaves = [" ".join(f"word{leaf}x{n}" for n in range(5)) for leaf in range(12)]
    entry = Given([*leaves, "long" * 20], scores={"long" * 20: 4.6}, tail={"rest": 0})
    database = write_database(tmp_path / "large.db", {"large.a": entry})
    tab = show("large", database=database, color_scheme="dark", **PHONE)
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 22, 26)"
    assert tab.locator("#heat .side").count() == 50
    assert tab.locator("#heat .side").last.evaluate("node => node.scrollWidth <= node.clientWidth")
    assert "best 50" in tab.inner_text("#measure")


def test_a_word_that_only_the_tree_has_is_drawn(show, small_path, tmp_path):
    """The default senses of a file upgraded from format 1 may lack one."""
    path = shutil.copy(small_path, tmp_path)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DELETE FROM default_members WHERE text = 'meet'")
        connection.execute("DELETE FROM default_senses WHERE id = 'see.v.03'")
    tab = show("see", database=path)
    assert "meet" in texts(tab, "#leaves li")
    assert texts(tab, "#heat .side") == ["watch", "view", "observe", "understand", "grasp"]


@pytest.mark.parametrize(("typed", "word"), [("Take-off", "take off"), ("cöach", "coach")])
def test_another_spelling_gives_the_stored_word(show, typed, word):
    assert show(typed).title() == f"Senses of {word}"


def test_an_unknown_word_writes_nothing(small_path, tmp_path):
    code, _, err = run_cli("page", "bgu", "--db", small_path, "-o", tmp_path / "page.html")
    assert (code, list(tmp_path.iterdir())) == (1, [])
    assert "No entry for 'bgu'" in err
