import copy
import pickle
import random
import subprocess
import sys

import pytest

import sensedb
from sensedb import wordnet as wn
from support import Given, write_database


@pytest.fixture(autouse=True)
def default_is_small(small_path, monkeypatch):
    monkeypatch.setenv("SENSEDB_PATH", str(small_path))


def names(things):
    return [thing.name() for thing in things]


def test_a_synset_is_the_word_and_then_the_members_of_a_sense():
    first = wn.synsets("take off", wn.VERB)[0]
    assert (first.name(), first.pos()) == ("take_off.v.01", "v")
    assert first.lemma_names() == names(first.lemmas()) == ["take_off", "depart", "lift_off"]
    assert first.sense() == sensedb.sense("take_off.v.01")
    assert (first.definition(), first.examples()) == (first.sense().label, [])
    assert repr(first) == "Synset('take_off.v.01')"
    assert repr(first.lemmas()[2]) == "Lemma('take_off.v.01.lift_off')"


def test_synsets_lemmatises_and_lemmas_does_not():
    assert wn.synsets("Bugs", "n") == wn.synsets("bug", pos="n", lang="eng") != []
    assert wn.lemmas("bugs") == wn.synsets("zzz") == []
    assert [lemma.synset() for lemma in wn.lemmas("bug")] == wn.synsets("bug")
    assert names(wn.lemmas("Take off")) == ["take_off", "take_off"]


def test_pos_takes_what_nltk_takes():
    assert wn.synsets("happy", wn.ADJ_SAT) == wn.synsets("happy", wn.ADJ) != []
    both = wn.synsets("bug", "v") + wn.synsets("bug", "n")
    assert wn.synsets("bug", [wn.VERB, wn.NOUN]) == wn.synsets("bug", "vn") == both
    assert wn.synsets("bug", "") == []
    assert wn.synsets("bug", "NNS") == wn.synsets("bug", "nns") == wn.synsets("bug", "n")
    with pytest.raises(sensedb.UsageError, match="'nouns'"):
        wn.synsets("bug", "nouns")


def test_function_words_come_only_when_asked_for():
    assert (wn.synsets("us"), wn.morphy("us")) == ([], None)
    assert names(wn.synsets("us", "x")) == ["us.x.01"]
    assert {synset.pos() for synset in wn.all_synsets()} == set(wn.POS_LIST)


def test_every_synset_and_lemma_is_found_by_its_name():
    for synset in [*wn.all_synsets(), *wn.all_synsets("x")]:
        assert wn.synset(synset.name()) == synset
        for lemma in synset.lemmas():
            found = wn.lemma(f"{synset.name()}.{lemma.name()}")
            assert (found, found.synset()) == (lemma, synset)
    assert wn.synset("happy.s.01").name() == "happy.a.01"


@pytest.mark.parametrize(
    "call",
    [
        lambda: wn.synset("bug.n.99"),
        lambda: wn.synset("bug"),
        lambda: wn.lemma("bug.n.01.zebra"),
        lambda: wn.lemma("bug"),
        lambda: wn.synsets("bug", lang="ita"),
        lambda: wn.all_synsets(lang="ita"),
        lambda: wn.synset("bug.n.01").lemmas("ita"),
    ],
)
def test_an_unknown_name_or_language_raises(call):
    with pytest.raises(wn.WordNetError):
        call()


def test_synonyms_are_sorted_and_leave_out_the_word():
    assert wn.synonyms("Take off") == [["depart", "lift_off"], ["remove"]]


def test_morphy():
    assert wn.morphy("bugged") == "bug"
    assert wn.morphy("took_off", wn.VERB) == "take_off"
    assert wn.morphy("saw", wn.VERB) == "saw"
    assert wn.morphy("took_off", check_exceptions=False) is wn.morphy("Bugs") is None
    assert wn.morphy("bugs", check_exceptions=False) == "bug"
    assert wn.morphy("bugged", wn.NOUN) is wn.morphy("zzz") is None


def test_all_lemma_names_lists_each_word_once():
    assert list(wn.all_lemma_names("v")) == ["bug", "coach", "saw", "see", "take_off"]
    assert list(wn.words()).count("bug") == 1


def test_an_induced_senses_antonyms_are_exclusions(tmp_path, monkeypatch):
    opposites = {"cold": "exclusion", "ice cold": "exclusion"}
    entries = {"hot.a": Given(["warm"], relations=opposites), "cold.a": ["chilly"]}
    monkeypatch.setenv("SENSEDB_PATH", str(write_database(tmp_path / "hot.db", entries)))
    hot, warm = wn.synset("hot.a.01").lemmas()
    cold, ice_cold = hot.antonyms()
    assert (cold.name(), cold.synset()) == ("cold", wn.synset("cold.a.01"))
    assert ice_cold.synset().lemma_names() == ["ice_cold"]
    assert warm.antonyms() == []


def test_results_are_values():
    synsets = wn.synsets("bug")
    assert pickle.loads(pickle.dumps(synsets)) == copy.deepcopy(synsets) == synsets
    assert pickle.loads(pickle.dumps(synsets[0].lemmas()))[1].synset() == synsets[0]
    assert sorted({*synsets, *wn.synsets("bugs")}) == sorted(synsets, key=wn.Synset.name)
    assert synsets[0] != "bug.n.01"


def test_changing_a_result_does_not_change_the_next():
    found = wn.synsets("saw", "n")
    for result in found[0].lemma_names(), found[0].lemmas(), found:
        result.clear()
    (saw,) = wn.synsets("saw", "n")
    assert saw.lemma_names() == names(saw.lemmas()) == ["saw", "blade"]


def test_a_lookup_loads_no_other_library():
    script = (
        "import sys; from sensedb import wordnet as wn; assert wn.synsets('bug');"
        "assert not {'nltk', 'numpy', 'typer', 'sensedb_build'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_nlpaug_draws_on_sensedb(monkeypatch):
    import nlpaug.augmenter.word as augmenters

    monkeypatch.setattr("nltk.download", pytest.fail)
    # monkeypatch.setattr would inspect NLTK's lazy reader, and so load it.
    monkeypatch.setitem(vars(sys.modules["nlpaug.model.word_dict.wordnet"]), "wordnet", wn)
    # NLTK's tagger is a download, and no part of WordNet.
    tags = {"the": "DT", "happy": "JJ", "coach": "NN"}
    monkeypatch.setattr("nltk.pos_tag", lambda tokens: [(token, tags[token]) for token in tokens])
    random.seed(0)

    _, adjective, noun = augmenters.SynonymAug(aug_p=1).augment("the happy coach")[0].split()
    assert adjective in {"glad", "cheerful", "content", "lucky"}
    assert noun in {"trainer", "instructor", "manager", "bus", "carriage"}
    assert augmenters.AntonymAug().augment("the happy coach") == ["the sad coach"]
