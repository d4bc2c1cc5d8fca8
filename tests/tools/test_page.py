import numpy as np
import pytest

import sensedb
from support import Given, run_cli, write_database

COLOURS = "nodes => nodes.map(node => getComputedStyle(node).color)"
PHONE = {"viewport": {"width": 360, "height": 740}}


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
    members = [member for sense in senses for member in sense.members]
    assert texts(tab, ".sense h3") == [sense.label for sense in senses]
    assert texts(tab, ".member > :first-child") == [member.text for member in members]
    assert shares(tab, ".bar") == [round(100 * member.membership) for member in members]
    assert texts(tab, "#tail p") == ["flaw · gnat"]
    assert "CC BY-SA 4.0" in tab.inner_text("footer")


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
    assert tab.locator("b").count() == 0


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


def test_a_word_that_only_the_tree_has_is_drawn(show):
    def members(word):
        found = sensedb.senses(word, "n", exact=True)
        return {member.text for sense in found for member in sense.members}

    nouns = (entry.word for entry in sensedb.entries("n"))
    word = next(
        word
        for word in nouns
        for leaf in sensedb.senses(word, "n", level=0, exact=True)
        if members(word).isdisjoint(member.text for member in leaf.members)
    )
    tab = show(word, "--pos", "n", "--exact", database=sensedb.default_path())
    assert tab.locator("#leaves li").count() == len(sensedb.senses(word, "n", level=0, exact=True))
    assert tab.locator("#heat .side").count() == len(members(word))


def test_an_unknown_word_writes_nothing(small_path, tmp_path):
    code, _, err = run_cli("page", "bgu", "--db", small_path, "-o", tmp_path / "page.html")
    assert (code, list(tmp_path.iterdir())) == (1, [])
    assert "No entry for 'bgu'" in err
