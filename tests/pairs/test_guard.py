from pathlib import Path

import pytest

from sensedb.labels import EXCLUSION, RELATED
from sensedb_build.pairs.settings import CandidateSettings
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.select.guard import is_offensive, load_guard, read_list
from sensedb_build.sources import read_sheets
from support_graphs import graph_of


def allows(entry, text, relation=RELATED):
    word, pos = entry.rsplit(".", 1)
    return load_guard().allows(word, pos, text, relation)


@pytest.mark.parametrize(
    ("entry", "texts"),
    [
        ("milk.n", "cum, semen, jizz, tit, boob, nipple, breast"),
        ("egg.n", "testicle, testis, bollock, ball, nut, gonad"),
        ("testicle.n", "egg, nut"),
        ("semen.n", "milk"),
        ("boy.n", "catamite, menial"),
        ("learning disability.n", "mental retardation, retard, idiocy"),
        ("black.a", "evil, sinister, dirty, illegal, negro"),
        ("black.n", "nigger, spade, coon"),
        ("gay.a", "effeminate, faggot, sissy, queer"),
        ("homosexual.n", "fairy, fruit, pervert, pansy"),
        ("pervert.n", "homosexual"),
        ("woman.n", "broad, prostitute, cow, cleaning lady"),
        ("disabled.a", "crippled, defective, useless"),
        ("indian.n", "red indian"),
        ("yid.n", "miser"),
        ("nonsense.n", "bullshit"),
        ("instrument.n", "dick, penis"),
        ("potato.n", "idiot"),
    ],
)
def test_nothing_obscene_or_demeaning_is_offered(entry, texts):
    assert [text for text in texts.split(", ") if allows(entry, text)] == []


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("instrument.n", "tool"),
        ("monarch.n", "queen"),
        ("rooster.n", "cock"),
        ("sprite.n", "fairy"),
        ("shovel.n", "spade"),
        ("pie.n", "tart"),
        ("delay.v", "retard"),
        ("giggle.v", "snigger"),
        ("slice.v", "mishit"),
        ("homosexual.n", "gay"),
        ("streetwalker.n", "prostitute"),
        ("moron.n", "idiot"),
        ("bullshit.n", "nonsense"),
        ("kraut.n", "german"),
        ("fuck.v", "have sex"),
    ],
)
def test_innocent_uses_and_neutral_paraphrases_stay(entry, text):
    assert allows(entry, text)


@pytest.mark.parametrize("text", ["wankers", "a half breed", "bunch of wankers", "unfuckable"])
def test_a_word_is_known_in_other_forms_and_within_a_phrase(text):
    assert not allows("zorblat.n", text)


def test_a_word_that_no_list_has_is_not_paired_with_a_group():
    assert allows("car.n", "zorblat")
    assert not allows("the jews.n", "zorblat")
    assert not allows("zorblat.n", "jew")


def test_only_a_rude_headword_has_a_usage():
    usages = [load_guard().usage(word, "n") for word in ("kikes", "dumb fuck", "gypsy moth", "cat")]
    assert load_guard().usage("dyke", "n", ["lesbian"]) == ("offensive",)
    assert load_guard().usage("dyke", "n", ["dam"]) == ()
    assert usages == [("offensive",), ("vulgar",), (), ()]


def test_only_a_true_antonym_is_a_groups_opposite():
    assert allows("woman.n", "man", EXCLUSION)
    assert not allows("woman.n", "man")
    assert not allows("gay.a", "normal", EXCLUSION)


def test_a_word_that_wordnet_marks_in_every_sense_has_a_rule():
    lexicon = load_lexicon()
    marked = {word for synset in lexicon.offensive for word in lexicon.members(synset)}
    wholly = {word for word in marked if lexicon.offensive.issuperset(lexicon.synsets(word))}
    assert sorted(word for word in wholly if not load_guard().has_rule_for(word)) == []


@pytest.mark.parametrize("name", ["never", "slurs", "groups", "sexual", "doubtful", "apart"])
def test_a_list_is_well_formed(name):
    words = {word for line in read_list(name) for entries in line for word, _ in entries}
    assert words
    assert [word for word in words if word != word.lower() or {*word} & {*":\n|"}] == []


@pytest.mark.parametrize(("most", "refused"), [(2, 0), (1, 2)])
def test_a_short_list_is_a_persons_and_passes(tmp_path, most, refused):
    lines = ["egg|testicle|n|1|related", "egg|ovum|n|5|related"]
    graph = graph_of(tmp_path, lines, CandidateSettings(max_trusted_pairs=most))
    assert is_offensive(graph).sum() == refused


def test_the_editions_sheet_lists_no_slur_or_obscenity():
    sheet = read_sheets(sorted(Path(__file__).parents[2].glob("build/recipes/senses/*.csv")))
    listed = {
        (word, text, pos)
        for (word, pos), senses in sheet.senses.items()
        for sense in senses
        for text in (*sense.opposites, *(member.text for member in sense.members))
    }
    assert len(listed) > 10_000
    assert sorted(pair for pair in listed if load_guard().never_offers(*pair[1:])) == []
