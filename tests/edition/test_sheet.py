"""Checks every row of the edition's sense sheet."""

import csv
import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import pytest
from wordfreq import zipf_frequency

from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.resources.morphology import regular_inflections
from sensedb_build.sources import read_sheets

FILES = sorted((Path(__file__).parents[2] / "build" / "recipes" / "senses").glob("*.csv"))
LISTS = ("synonyms", "near", "broader", "opposites")
# Real words and uses that neither WordNet nor wordfreq has, one a line.
ACCEPTED = set(Path(__file__).with_name("accepted.txt").read_text("utf-8").splitlines())
LEAST_ZIPF = 1.5
PLACEHOLDERS = re.compile(r"\b(?:one's|oneself|someone)\b")


@pytest.fixture(scope="module")
def entries():
    """The rows of each entry, with the file that each stands in."""
    found = defaultdict(list)
    for path in FILES:
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                found[row["word"], row["pos"]].append(row | {"file": path.name})
    return found


@pytest.fixture(scope="module")
def senses(entries):
    return [row for rows in entries.values() for row in rows if row["remove"] != "*"]


def members(row, *columns):
    listed = (item for column in columns for item in row[column].split(";") if item)
    return [item.partition(" (")[0].lower() for item in listed]


def words(text):
    return re.findall(r"[^\W\d_]+", text.lower())


def test_the_builder_reads_it():
    assert len(read_sheets(FILES).senses) > 14_000


def test_an_entry_stands_in_one_file(entries):
    assert [key for key, rows in entries.items() if len({row["file"] for row in rows}) > 1] == []


def test_shares_fall_and_sum_to_100(entries):
    for key, rows in entries.items():
        if rows[0]["remove"] != "*":
            shares = [int(row["share"]) for row in rows]
            assert (sum(shares), shares) == (100, sorted(shares, reverse=True)), key


def test_definitions_are_short_and_distinct(senses):
    assert [row for row in senses if not 0 < len(row["definition"].split()) <= 12] == []
    counts = Counter((row["word"], row["pos"], row["definition"]) for row in senses)
    assert [key for key, count in counts.items() if count > 1] == []


def test_no_word_repeats_within_a_sense(senses):
    for row in senses:
        listed = [row["word"], *members(row, *LISTS)]
        assert len(set(listed)) == len(listed), row


def test_one_of_several_senses_has_an_example_and_topics(entries):
    rows = [row for rows in entries.values() if len(rows) > 1 for row in rows]
    assert [row for row in rows if not (row["example"] and row["topics"])] == []


def test_an_example_holds_its_word(senses):
    def forms(word, pos):
        inflections = [*load_lexicon().inflections(word, pos), *regular_inflections(word, "v")]
        endings = ("s", "er", "est", "ing", f"{word[-1]}ed", f"{word[-1]}ing")
        return {word, *(form for _, form in inflections), *(word + ending for ending in endings)}

    lacking = [
        (row["word"], row["example"])
        for row in senses
        if row["example"]
        and not all(
            forms(word, row["pos"]) & {*words(row["example"])}
            for word in words(PLACEHOLDERS.sub("", row["word"]))
        )
    ]
    assert lacking == []


def test_spelling(senses):
    @cache
    def is_word(word):
        return zipf_frequency(word, "en") >= LEAST_ZIPF or load_lexicon().lemmas(word)

    columns = ("definition", "example", "topics", *LISTS)
    used = {word for row in senses for column in columns for word in words(row[column])}
    assert sorted(word for word in used - ACCEPTED if not is_word(word)) == []


def test_a_synonym_has_its_entrys_part_of_speech(senses):
    labelled = {(row["word"], row["pos"]) for row in senses}

    def fits(text, pos):
        known = {tag for _, tag in load_lexicon().lemmas(text)}
        is_participle = "v" in known and pos in "an" and text.endswith(("ed", "ing", "en"))
        return not known or pos in known or "x" in known or is_participle or (text, pos) in labelled

    listed = {(text, row["pos"]) for row in senses for text in members(row, "synonyms")}
    assert sorted({f"{text}.{pos}" for text, pos in listed if not fits(text, pos)} - ACCEPTED) == []
