import subprocess
import sys
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sensedb
from sensedb.substitution.grammar import article

TEXT = "Maybe we should buy a big house, since the children really want an enormous garden."
EVERYTHING = {"n": 200, "rate": 1, "min_confidence": 0.05, "seed": 0}


def changed(text, **options):
    """Every stretch of the text that some rewrite changes, at a very low confidence."""
    found = sensedb.augment(text, **EVERYTHING | options)
    return {edit.old for rewrite in found for edit in rewrite.edits}


def check(text, rewrite):
    restored = text
    for edit in reversed(rewrite.edits):
        assert text[edit.start : edit.end] == edit.old != edit.new
        restored = restored[: edit.start] + edit.new + restored[edit.end :]
    assert restored == rewrite.text != text


def test_rewrites_are_distinct_and_their_edits_explain_them():
    text = f"\ufeff  Café 😀\t{TEXT}\r\n"
    found = sensedb.augment(text, 5, seed=1)
    assert len({rewrite.text for rewrite in found}) == 5
    for rewrite in found:
        check(text, rewrite)
        assert all(0.5 < edit.confidence <= 1 for edit in rewrite.edits)


def test_there_are_fewer_where_no_safe_change_exists():
    assert sensedb.augment("It is not him.", 3) == sensedb.augment("") == []
    assert 1 <= len(sensedb.augment("She purchased it.", 50)) < 5


def test_a_seed_repeats_in_a_batch_and_in_another_process():
    wanted = sensedb.augment(TEXT, 3, seed=7)
    assert list(sensedb.augment_many(["She purchased it.", TEXT], 3, seed=7))[1] == wanted
    assert any(sensedb.augment(TEXT, 3, seed=seed) != wanted for seed in range(5))
    program = (
        "import sys, sensedb; print(sensedb.augment(sys.argv[1], 3, seed=7));"
        "assert not {'nltk', 'scipy', 'onnxruntime', 'sensedb_build'} & set(sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, TEXT], text=True)
    assert printed.strip() == str(wanted)


def test_the_rate_and_the_least_confidence():
    def edits(**options):
        return sensedb.augment(TEXT, seed=0, **options)[0].edits

    assert len(edits(rate=0.01)) == 1
    assert len(edits(rate=0.15)) == 2
    assert len(edits(rate=1, min_confidence=0.1)) > 3
    assert sensedb.augment(TEXT, rate=0) == sensedb.augment(TEXT, min_confidence=1) == []
    assert all(edit.confidence >= 0.8 for edit in edits(rate=1, min_confidence=0.8))


def test_a_style_is_followed():
    def length(style):
        texts = [TEXT, "They help us to start and finish the job.", "We often need to show it."]
        found = (
            sensedb.augment(text, style=style, seed=seed, rate=1, min_confidence=0.2)[0]
            for text in texts
            for seed in range(5)
        )
        return sum(len(edit.new) - len(edit.old) for one in found for edit in one.edits)

    assert length("simple") < length("complex")


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("I spoke to Bill and Rose in Reading, and purchased it.", "Bill Rose Reading"),
        ("Best Buy purchased it.", "Best Buy"),
        ("He purchased two of them for 3 weeks, and a dozen more.", "two 3 weeks dozen"),
        ("I purchased it at https://big.example/buy-house or big@house.example", "big buy house"),
        ("@happy purchased it #big #movie", "happy big movie"),
        ("I purchased `a big house` with start_movie() and --large", "big house movie large"),
        ("I purchased it.\n```\nprint a big error\n```", "print big error"),
        ('I purchased <a title="a big house">it</a> {a large movie}.', "big house large movie"),
        ("I purchased it.\n    if big and happy:\n", "big happy"),
        ("I never purchased it, and I won't, not ever.", "never won won't not ever"),
        ("I purchased it, and I like it.", "it like"),
        ("The battery life of what I purchased is poor.", "battery life"),
        ("He purchased it by the way, and kicked the bucket.", "way kicked bucket"),
        ("A black writer purchased it from a gay man.", "black gay man"),
        ("We purchased it and watched TV.", "TV"),
    ],
)
def test_what_is_left_alone(text, kept):
    found = changed(text)
    assert "purchased" in found
    assert not set(kept.split()) & {word for old in found for word in old.split()}


def test_a_phrasal_verb_is_swapped_whole_or_not_at_all():
    found = changed("They put off the meeting, and it turns out that we gave it up.")
    assert "put off" in found
    assert not {"put", "turns", "gave", "out", "up"} & found


def test_articles_are_mended():
    def texts(text):
        return {rewrite.text for rewrite in sensedb.augment(text, 20, seed=0)}

    assert "She made a mistake." in texts("She made an error.")
    assert 'It was an "error".' in texts('It was a "mistake".')
    assert "An enormous dog." in texts("A huge dog.")


@pytest.mark.parametrize(
    ("wanted", "words"),
    [("a", "house unit European one-off useful TV"), ("an", "hour error unusual honest uncle MP")],
)
def test_the_article_follows_the_sound(wanted, words):
    assert set(map(article, words.split())) == {wanted}


def test_protected_words_in_any_case_and_inflection():
    text = "Maybe she purchased a huge house."
    assert {"Maybe", "purchased"} <= changed(text)
    assert changed(text, protect=["MAYBE", "purchase", "huge house"]) == set()
    assert changed(text, protect="purchase") == changed(text) - {"purchased"}


def test_a_corpus_is_streamed_up_to_a_bad_text():
    assert len(list(islice(sensedb.augment_many(f"{TEXT} {n}" for n in count()), 3))) == 3
    results = sensedb.augment_many([TEXT, None])
    assert next(results)
    with pytest.raises(sensedb.UsageError, match="text 2 must be a string"):
        next(results)
    with pytest.raises(sensedb.UsageError, match="for one, use augment"):
        sensedb.augment_many(TEXT)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text": b"bytes"}, "must be a string"),
        ({"text": "word " * 30_000}, "100,000 characters"),
        ({"n": -1}, "n must be"),
        ({"n": 10**20}, "n must be"),
        ({"rate": 15}, "rate must be"),
        ({"rate": float("nan")}, "rate must be"),
        ({"min_confidence": "high"}, "min_confidence must be"),
        ({"protect": [3]}, "protect must"),
        ({"seed": 0.5}, "seed must"),
        ({"style": "posh"}, "unknown style"),
        ({"ranker": "bert"}, "unknown ranker"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(sensedb.UsageError, match=message):
        sensedb.augment(**{"text": TEXT} | options)


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(), max_size=30), st.text(st.characters(), max_size=30))
def test_any_text_is_kept_outside_the_edits(left, right):
    text = f"{left} {TEXT} {right}"
    for rewrite in sensedb.augment(text, 2, seed=0):
        check(text, rewrite)
