"""What the NLTK layer passes on to NLTK's own WordNet, on the bundled edition."""

import pickle
import subprocess
import sys

import nltk
import pytest
from nltk.wsd import lesk

from sensedb import princeton
from sensedb import wordnet as wn


@pytest.fixture
def theirs():
    try:
        return princeton.reader()
    except wn.WordNetError:
        pytest.skip("NLTK's WordNet is not installed")


def names(things):
    return [thing.name() for thing in things]


def test_relations_and_similarities_are_wordnets(theirs):
    dog, cat = wn.synset("dog.n.01"), wn.synset("cat.n.01")
    assert names(dog.hypernyms()) == names(theirs.synset("dog.n.01").hypernyms())
    assert "puppy.n.01" in names(dog.hyponyms())
    assert dog.path_similarity(cat) == wn.path_similarity(dog, synset2=cat) == 0.2
    assert names(dog.lowest_common_hypernyms(cat)) == ["carnivore.n.01"]
    assert "decision" in names(wn.lemmas("decide")[0].derivationally_related_forms())


def test_wordnets_synsets_equal_the_senses_that_they_match(theirs):
    dog, animal = wn.synset("dog.n.01"), wn.synset("animal.n.01")
    above = list(dog.closure(lambda synset: synset.hypernyms()))
    assert animal in above
    assert animal in set(above)
    assert wn.synset("car.n.01") not in above
    assert above[0].wup_similarity(dog) > above[0].wup_similarity(animal)


def test_a_sense_that_wordnet_lacks_has_no_relations(theirs):
    selfie = wn.synset("selfie.n.01")
    assert selfie.hypernyms() == selfie.lemmas()[0].derivationally_related_forms() == []
    assert not selfie.path_similarity(wn.synset("dog.n.01"))
    assert selfie.root_hypernyms() == [selfie]
    assert selfie.lemmas()[0].count() == 0


def test_a_misspelled_name_is_an_attribute_error(theirs):
    with pytest.raises(AttributeError, match="hypernims"):
        wn.synset("dog.n.01").hypernims()


@pytest.mark.parametrize(
    "without", ["sys.modules['nltk'] = None", "import nltk; nltk.data.path[:] = []"]
)
def test_the_error_says_what_to_install(without):
    script = (
        f"import sys; {without}; from sensedb import wordnet; wordnet.synsets('dog')[0].hypernyms()"
    )
    error = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert "nltk.downloader wordnet" in error.splitlines()[-1]


def test_definitions_serve_lesk():
    bank = wn.synsets("bank", "n")
    assert bank[0].examples()
    assert "river" in lesk(["land", "along", "river"], "bank", synsets=bank).definition()


def test_antonyms_belong_to_a_sense():
    opposites = [set(names(lemma.antonyms())) for lemma in wn.lemmas("light", "a")]
    assert {"dark", "heavy"} <= set().union(*opposites)
    assert not any({"dark", "heavy"} <= some for some in opposites)
    assert names(wn.lemmas("good", "a")[0].antonyms())[0] == "bad"
    assert len(wn.lemmas("good", "a")[0].antonyms()) < 5


def test_morphy_agrees_with_nltk():
    assert [wn.morphy(form) for form in ("said", "his", "dogs")] == ["say", None, "dog"]


def test_nltks_lemmatizer_after_the_swap(monkeypatch):
    monkeypatch.setitem(vars(sys.modules["nltk.corpus"]), "wordnet", wn)
    lemmatize = nltk.stem.WordNetLemmatizer().lemmatize
    assert [lemmatize("geese"), lemmatize("was", "v"), lemmatize("Paris")] == [
        "goose",
        "be",
        "Paris",
    ]


def test_a_synset_pickles_without_nltks_wordnet():
    assert pickle.loads(pickle.dumps(wn.synset("dog.n.01"))).definition()
