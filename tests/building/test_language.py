"""Builds in languages other than English. All of them use word vectors of their own."""

import json
import zlib
from itertools import combinations
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache

import sensedb
from sensedb.errors import InputError, UsageError
from sensedb_build.resources.detection import check_english
from sensedb_build.sources.encoder_files import MULTILINGUAL_ENCODER, MULTILINGUAL_REVISION
from support import run_cli
from support_builds import TOPICS, query, write_pairs

GERMAN = [
    "bank geldinstitut kreditinstitut sparkasse",
    "bank sitzbank parkbank gartenbank",
    "schloss burg palast festung",
    "schloss riegel verschluss türschloss",
    "kinder nachwuchs sprösslinge",
    "schon bereits",
]
FRENCH = ["pays nation contrée état", "car parce", "chats matous"]
# Inflections, function words, antonyms, British spellings, and words that the guard lists.
ENGLISH = [
    *TOPICS,
    "bugs flaws errors glitches",
    "was is the of not",
    "hot cold unhappy happy",
    "colour color colours bitch dog",
]


def write_topics(topics):
    """pairs.tsv, untagged, and vectors.txt, in which words of one topic lie close together."""
    pairs = [pair for topic in topics for pair in combinations(topic.split(), 2)]
    Path("pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in pairs), "utf-8")
    lines = []
    for number, word in enumerate(sorted(set(" ".join(topics).split()))):
        noise = np.random.default_rng(number).normal(0, 0.05, len(topics))
        vector = noise + [word in topic.split() for topic in topics]
        lines.append(f"{word} {' '.join(f'{value:.4f}' for value in vector)}\n")
    Path("vectors.txt").write_text("".join(lines), "utf-8")
    return pairs


def senses_of(word, path="out.db"):
    with sensedb.open(path) as db:
        return {frozenset(member.text for member in sense.members) for sense in db.senses(word)}


@pytest.fixture
def german(build):
    write_topics(GERMAN)
    build(language="de")
    with sensedb.open("out.db") as db:
        yield db


@pytest.mark.parametrize("flags", [{}, {"preset": "spectral*"}, {"max_clustered": 3}])
def test_no_knowledge_of_english_reaches_the_words(build, flags):
    """English words must fare just as they do in a cipher. Welsh has no list of frequencies."""
    cipher = str.maketrans(ascii_lowercase, "".join(chr(ord("ა") + n) for n in range(26)))

    def rows(table, language):
        topics = [topic.translate(table) for topic in ENGLISH]
        write_topics(topics)
        links = [
            f"{w}\t{zlib.crc32(t.encode())}x\n" for t in ENGLISH for w in t.translate(table).split()
        ]
        Path("links.tsv").write_text("".join(links), "utf-8")
        sheet = "house,abode;the house;houses\nrun,sprint".translate(table)
        Path("sheet.csv").write_text(f"word,synonyms\n{sheet}\n", "utf-8")
        sources = {"alignments": ["links.tsv"], "pivot": True, "senses": ["sheet.csv"]}
        if language == "en":  # It only fills the caches.
            sources = {}
        build(language=language, jobs=2, max_paraphrases=6, **sources, **flags)
        views = "paraphrases", "senses", "sense_members", "forms", "terms", "entries"
        return [str(query("out.db", f"SELECT * FROM {view}")).translate(cipher) for view in views]

    rows({}, "en")
    assert rows({}, "cy") == rows(cipher, "cy")


def test_homonyms_come_apart_and_words_stay_as_given(german):
    assert senses_of("Bank") == {frozenset(topic.split()[1:]) for topic in GERMAN[:2]}
    assert senses_of("Schloss") == {frozenset(topic.split()[1:]) for topic in GERMAN[2:4]}
    assert [(sense.word, sense.pos) for sense in german.senses("Kinder")] == [("kinder", "x")]
    assert german.senses("kind") == german.senses("banks") == german.senses("schön") == []
    assert sorted(german.synonyms("Kinder")) == ["nachwuchs", "sprösslinge"]
    ((frequency, formality),) = query(
        "out.db", "SELECT frequency, formality FROM terms WHERE text = 'bereits'"
    )
    assert (frequency > 5, formality) == (True, None)


def test_french_plurals_are_not_folded_into_english_words(build):
    write_topics(FRENCH)
    build(language="FR")
    words = {word for (word,) in query("out.db", "SELECT form FROM forms")}
    assert words == set(" ".join(FRENCH).split())


def test_the_file_names_its_language(german):
    assert german.info().language == "de"
    assert 'language="de"' in run_cli("export", "--format", "lmf", "--db", "out.db").out
    assert "nachwuchs" in run_cli("export", "--format", "solr", "--db", "out.db").out


def test_the_page_compares_no_english_vectors(build):
    build(language="de")
    page = run_cli("page", "bug", "--db", "out.db", "-o", "bug.html")
    assert page.code == 0, page.err
    assert "cosine of word vectors" not in Path("bug.html").read_text("utf-8")


def test_models_of_english_refuse_the_file(german):
    sentence = "Die Bank ist geschlossen."
    for call in (
        lambda: german.substitutes("Bank", context=sentence),
        lambda: list(german.substitutes_many([{"word": "Bank"}])),
        lambda: german.disambiguate("Bank", context=sentence),
        lambda: german.synonyms("Bank", context=sentence),
        lambda: german.augment(sentence),
        lambda: german.paraphrases("Bank", style="formal"),
    ):
        with pytest.raises(UsageError, match=r"English only, but .* has the language de"):
            call()
    for command in ("substitute", "Bank"), ("augment", sentence):
        assert "English only" in run_cli(*command, "--db", "out.db").err


def test_a_base_keeps_its_language(german, build):
    Path("sheet.csv").write_text("word,synonyms\nKinder,Kids\n", "utf-8")
    over_base = {"inputs": [], "base": "out.db", "senses": ["sheet.csv"], "output": "new.db"}
    build(**over_base)
    with sensedb.open("new.db") as db:
        assert db.info().language == "de"
        assert {sense.pos for sense in db.senses("Kinder")} == {"x"}
        assert db.synonyms("Kinder") == ["kids"]
        assert db.info().counts["forms"] == 0
    with pytest.raises(UsageError, match="has the language de, not en"):
        build(**over_base, language="en")


@pytest.mark.parametrize("header", ["", "english\tforeign\n"])
def test_a_dictionary_gives_the_languages_side(build, header):
    write_topics(GERMAN)
    rows = "castle Schloss,castle Burg,lock Schloss,lock Riegel,children Kinder,children Nachwuchs"
    Path("de.tsv").write_text(header + rows.replace(" ", "\t").replace(",", "\n"), "utf-8")
    build(inputs=[], alignments=["de.tsv"], language="de")
    assert set().union(*senses_of("Schloss")) == {"burg", "riegel"}


@pytest.mark.parametrize(("topics", "code"), [(GERMAN, "de"), (FRENCH, "fr")])
def test_another_language_is_refused_without_the_option(build, topics, code):
    write_topics(topics)
    with pytest.raises(InputError, match=f"not English .* --language {code}"):
        build()
    assert not Path("out.db").exists()
    assert build(language="en").stored["entries"]


def test_a_script_without_a_list_of_frequencies_is_refused():
    with pytest.raises(InputError, match="--language CODE"):
        check_english(["บ้าน", "เรือน", "รถ", "รถยนต์"])


@pytest.mark.parametrize(
    "words",
    [
        "k8s kubernetes postgres postgresql nginx kubectl etcd oauth pypi golang",
        "lidl aldi rewe xiaomi huawei nivea adidas bosch miele haribo zalando lego",
        "paracetamol acetaminophen salbutamol albuterol ventolin omeprazole prilosec",
        "aubergine eggplant courgette zucchini rucola arugula formaggio cheese",
        "zeitgeist schadenfreude",
        "α β alpha beta",
    ],
)
def test_jargon_names_and_tiny_lists_pass_for_english(build, words):
    write_topics([words, "tv telly"])
    assert build().stored["entries"] >= len(words.split())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"language": "German"}, "give its code"),
        ({"language": ""}, "give its code"),
        ({"language": "de", "clean": True}, "clean works on English only"),
        ({"language": "de", "wordnet_synonyms": True}, "English only"),
    ],
)
def test_bad_settings_are_refused(build, flags, message):
    with pytest.raises(UsageError, match=message):
        build(**flags)


@pytest.mark.parametrize(("given", "stored", "forms"), [("deu", "de", 0), ("en_gb", "en-GB", 1)])
def test_a_code_is_stored_in_its_standard_form(build, folder, given, stored, forms):
    write_pairs(folder / "pairs.tsv")
    assert bool(build(language=given).stored["forms"]) == forms
    with sensedb.open("out.db") as db:
        assert db.info().language == stored


def test_cluster_and_rate_take_the_language(folder):
    write_topics(GERMAN)
    options = "-", "--embeddings", "vectors.txt"
    line = "Schloss.n :: Burg Palast Festung Riegel Verschluss Türschloss\n"
    assert "--language de" in run_cli("cluster", *options, stdin=line).err
    assert sorted(
        run_cli("cluster", *options, "--language", "de", stdin=line).out.splitlines()
    ) == [
        "Schloss.n :: Burg Palast Festung",
        "Schloss.n :: Riegel Verschluss Türschloss",
    ]
    pairs = "Burg\tFestung\nBurg\tRiegel\nKinder\tNachwuchs\n"
    assert "--language de" in run_cli("rate", *options, stdin=pairs).err
    rated = run_cli("rate", *options, "--language", "de", "--json", stdin=pairs).out
    near, far, _ = map(json.loads, rated.splitlines())
    assert (near["relation"], far["relation"]) == ("equivalence", "independent")
    assert near["score"] > 4 > 2 > far["score"]
    assert near["formality"] is None


@pytest.mark.skipif(
    not isinstance(
        try_to_load_from_cache(
            MULTILINGUAL_ENCODER, "model.safetensors", revision=MULTILINGUAL_REVISION
        ),
        str,
    ),
    reason="the multilingual encoder is a large download, and is not in the cache",
)
def test_the_default_encoder_is_multilingual(build):
    write_topics(GERMAN)
    build(language="de", embeddings=None)
    with sensedb.open("out.db") as db:
        assert MULTILINGUAL_ENCODER in [source.name for source in db.info().sources]
    assert senses_of("Schloss") == {frozenset(topic.split()[1:]) for topic in GERMAN[2:4]}
