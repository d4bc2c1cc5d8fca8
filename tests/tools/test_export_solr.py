import re
import shutil
import subprocess
from pathlib import Path

import pytest

from sensedb.default import BUNDLED
from support import Given, run_cli, write_database

JARS = [
    jar
    for name in ("core", "analyzers-common")
    for jar in Path("/usr/share/java").glob(f"lucene-{name}-8*.jar")
]
needs_lucene = pytest.mark.skipif(
    len(JARS) != 2 or not shutil.which("javac"), reason="needs liblucene8-java and a JDK"
)


def given(*senses, **relations):
    """An entry of given equivalents. A sense weighs as much as it has members."""
    texts = [text.replace("_", " ") for sense in senses for text in sense.split()]
    return Given(list(senses), relations=dict.fromkeys(texts, "equivalence") | relations)


SHOP = {
    "couch.n": given("sofa settee chair", chair="related"),
    "sofa.n": given("couch"),
    "elevator.n": given("lift"),
    "lift.n": given("ride hitch", "elevator", hitch="related"),
    "ride.n": given("lift"),
    "order.n": given("command", "sequence"),
    "notepad.n": given("tablet"),
    "tablet.n": given("pill capsule a b c d e f g h", "notepad"),
    "monitor.v": given("track watch observe"),
    "monitor.n": given("screen"),
    "book.v": given("reserve"),
    "book.n": given("volume"),
    "buy.v": given("purchase pay_for"),
    "buy.n": given("bargain"),
    "purchase.v": given("buy"),
    "bought.a": given("boughten"),
    "mouse.n": given("computer_mouse"),
    "to.x": given("towards"),
}
FORMS = [
    ("couches", "couch.n", "NNS"),
    ("sofas", "sofa.n", "NNS"),
    *[("bought", "buy.v", tag) for tag in ("VBD", "VBN")],
    *[("purchased", "purchase.v", tag) for tag in ("VBD", "VBN")],
    ("purchasing", "purchase.v", "VBG"),
]


def rules(database, *arguments):
    code, out, err = run_cli("export", "--format", "solr", "--db", database, *arguments)
    assert code == 0, err
    sides = [line.split(" => ") for line in out.splitlines() if not line.startswith("#")]
    assert all(right.split(", ")[0] == left for left, right in sides)
    assert len(dict(sides)) == len(sides)
    return {left: right.split(", ")[1:] for left, right in sides}


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """A small file that stands in for the bundled edition."""
    path = write_database(tmp_path / "shop.db", SHOP, forms=FORMS)
    monkeypatch.setattr("sensedb.export.expansion.BUNDLED", path)
    return path


def test_a_word_expands_to_the_precise_synonyms_of_its_commonest_sense(shop):
    found = rules(shop)
    assert (found["couch"], found["sofa"]) == (["sofa", "settee"], ["couch"])
    assert (found["elevator"], found["lift"]) == (["lift"], ["ride"])


def test_a_word_is_a_noun_unless_that_is_rare(shop):
    found = rules(shop)
    assert (found["monitor"], found["book"]) == (["screen"], ["volume"])
    assert found["buy"] == ["purchase", "pay for"]
    assert rules(shop, "--pos", "v")["book"] == ["reserve"]


@pytest.mark.parametrize("word", ["order", "notepad", "to", "mouse"])
def test_a_misleading_or_useless_expansion_is_left_out(shop, word):
    assert word not in rules(shop)


def test_a_form_expands_to_like_forms(shop):
    found = rules(shop)
    assert (found["couches"], found["purchased"]) == (["sofas", "settee"], ["bought"])
    assert found["bought"] == ["purchased", "pay for"]
    assert "couches" not in rules(shop, "--exact")


def test_a_list_limits_the_rules_to_its_words_in_all_their_forms(shop):
    everything = rules(shop)
    assert rules(shop, "Couches", "zzz") == {w: everything[w] for w in ("couch", "couches")}
    assert rules(shop, *everything) == everything
    assert rules(shop, "sófa", "--exact") == {"sófa": ["couch"]}


def test_filters(shop):
    assert rules(shop, "--limit", "1")["couch"] == ["sofa"]
    assert rules(shop, "--min-score", "4.5")["couch"] == ["sofa"]
    assert rules(shop, "--relations", "related")["couch"] == ["chair"]
    assert rules(shop, "--relations", "equivalence,related")["couch"] == ["sofa", "settee", "chair"]
    assert rules(shop, "--style", "complex", "--exact")["couch"] == ["settee"]


def test_a_files_own_synonyms_are_kept_where_the_editions_are_not(shop, tmp_path):
    own = SHOP | {"order.n": given("command po", "sequence series"), "buy.n": given("deal")}
    found = rules(write_database(tmp_path / "own.db", own, forms=FORMS))
    assert (found.pop("order"), found["buy"].pop()) == (["po"], "deal")
    assert found == rules(shop)


@pytest.mark.parametrize("options", [[], ["--relations", "equivalence,related"]])
def test_nothing_expands_to_an_offensive_word(described, options):
    entries = {
        "zib.n": given("fine marked rude retard"),
        "rude.n": given("zib"),
        "marked.n": given("zib"),
    }
    path = described(entries, {"rude.n.01": {"usage": "offensive"}}, {"marked": "uk vulgar"})
    assert rules(path, *options) == {"zib": ["fine"], "marked": ["zib"]}


def lucene(path, tokenizer, *queries):
    """The set of readings that Lucene gives each query."""
    program = Path(__file__).with_name("clients") / "Expand.java"
    command = ["java", "-cp", ":".join(map(str, JARS)), program, path, tokenizer]
    out = subprocess.check_output(command, input="\n".join(queries), encoding="utf-8")
    return [set(line.split("\t")) for line in out.splitlines()]


@needs_lucene
def test_lucene_reads_phrases_and_escapes(tmp_path):
    odd = ["1,000", "a=>b", "c\\d", "e\\", "#tag", "x=", "café", "hot_dog"]
    entries = {f"{text}.n": given(f"plain{n}") for n, text in enumerate(odd)}
    entries["zib.n"] = given(" ".join([*odd, "&", "%"]))
    path = tmp_path / "synonyms.txt"
    run_cli("export", "-f", "solr", "--db", write_database(tmp_path / "a.db", entries), "-o", path)
    odd[-1] = "hot dog"
    assert lucene(path, "whitespace", "zib", *odd) == [
        {"zib", *odd},
        *({text, f"plain{n}"} for n, text in enumerate(odd)),
    ]
    assert lucene(path, "standard", "one Hot Dog", "dog") == [
        {"one hot dog", "one plain7"},
        {"dog"},
    ]


@pytest.fixture(scope="module")
def edition_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("solr") / "synonyms.txt"
    assert run_cli("export", "-f", "solr", "--db", BUNDLED, "-o", path).code == 0
    return path


@needs_lucene
def test_lucene_loads_the_whole_edition(edition_file):
    television, couches, lift = lucene(edition_file, "standard", "TV", "red couches", "lift")
    assert television >= {"tv", "television"}
    assert couches >= {"red couches", "red sofas"}
    assert "elevator" not in lift


def test_the_edition_expands_to_no_slur(edition_file):
    lines = edition_file.read_text("utf-8").splitlines()
    rights = [line.partition(" => ")[2] for line in lines if not line.startswith("#")]
    offered = {text for right in rights for text in right.split(", ")[1:]}
    assert len(offered) > 10_000
    slurs = re.compile(r"fuck|\b(shit|nigg(er|a)|retard(ed)?|dyke|faggot|spastic|whore|ass)s?\b")
    assert not list(filter(slurs.search, offered))
