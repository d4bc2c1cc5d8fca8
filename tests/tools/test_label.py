import json
from random import Random

import pytest

from sensedb_build.label.answers import Sorting
from sensedb_build.label.consensus import settle
from sensedb_build.label.folder import read_round
from sensedb_build.label.rounds import Target
from sensedb_build.resources.lexicon import load_lexicon
from support import run_cli

MEANINGS = [
    ["insect", "beetle", "fly", "gnat"],
    ["glitch", "error", "flaw", "software_fault"],
    ["germ", "microbe", "virus"],
]
WRONG = ["thing", "bugs_bunny"]
CANDIDATES = [*WRONG, *(word for meaning in MEANINGS for word in meaning)]


def sorting(*senses, bin=""):
    """A sense is `"0 1 a b"`: the known senses that it stands for, and the words added."""
    boxes = [
        {"known": [w for w in words if w.isdigit()], "words": [w for w in words if w.isalpha()]}
        for words in map(str.split, senses)
    ]
    return Sorting(target="bug.n", senses=boxes, bin=bin.split())


def target(waiting, *senses):
    return Target(word="bug", pos="n", waiting=waiting.split(), senses=[s.split() for s in senses])


def test_a_placement_stands_when_the_share_agree():
    answers = 3 * [sorting("0 a", "1", bin="b")] + 2 * [sorting("0 b", "1 a")]
    settled = settle(target("a b", "x", "y"), answers, 0.6)
    assert (settled.senses, settled.binned, settled.waiting) == ([["x", "a"], ["y"]], ["b"], [])
    strict = settle(target("a b", "x", "y"), answers, 0.8)
    assert (strict.senses, strict.binned, strict.waiting) == ([["x"], ["y"]], [], ["a", "b"])


def test_a_word_of_two_meanings_does_not_fuse_its_new_senses():
    settled = settle(target("a b c d e f"), 2 * [sorting("a b c", "c d e", "f")], 0.6)
    assert settled.senses == [["a", "b", "c"], ["c", "d", "e"], ["f"]]


def test_new_senses_hold_the_words_that_people_agree_on():
    answers = [sorting("a b c", "d"), sorting("b a", "c d"), sorting("a b d", bin="c")]
    settled = settle(target("a b c d"), answers, 0.6)
    assert (settled.senses, settled.waiting) == ([["a", "b"], ["d"]], ["c"])


def test_a_sense_stays_whole_when_each_person_omits_another_word():
    answers = [sorting(" ".join(set("abcd") - {omitted}), bin=omitted) for omitted in "bcd"]
    assert settle(target("a b c d"), answers, 0.6).senses == [["a", "b", "c", "d"]]


@pytest.mark.parametrize("dissenters", [0, 2])
def test_an_answer_that_enough_people_share_comes_back_unchanged(dissenters):
    chance, words = Random(0), "abcdef"

    def some_senses():
        return [sorted(chance.sample(words, chance.randint(1, 5))) for _ in range(4)]

    def as_answer(senses):
        shuffled = chance.sample(senses, len(senses))
        return sorting(*map(" ".join, shuffled), bin=" ".join(set(words).difference(*senses)))

    for _ in range(300):
        shared = some_senses()
        answers = [*map(as_answer, 3 * [shared] + [some_senses() for _ in range(dissenters)])]
        settled = settle(target(" ".join(words)), answers, 0.6)
        assert (settled.senses, settled.waiting) == (sorted(shared), [])


def test_agreed_merges_join_known_senses_and_their_votes():
    answers = [sorting("2 0 a", "1"), sorting("0 2", "1 a"), sorting("0", "1", "2 a")]
    settled = settle(target("a", "x w", "y", "z w"), answers, 0.6)
    assert settled.senses == [["x", "w", "z", "a"], ["y"]]


def test_a_word_is_dropped_after_three_disagreements():
    current, waiting = target("a", "x"), []
    for _ in range(3):
        current = settle(current, [sorting("0 a"), sorting("0", bin="a")], 0.6)
        waiting.append(current.waiting)
    assert (waiting, current.undecided) == ([["a"], ["a"], []], ["a"])


@pytest.fixture
def first(tmp_path):
    (tmp_path / "bug.sets").write_text(f"bug.n :: {' '.join(CANDIDATES)}\n")
    assert run_cli("label", "start", tmp_path / "bug.sets", "-o", tmp_path / "round1").code == 0
    return tmp_path / "round1"


def answer(folder, person, careless=False, meanings=MEANINGS):
    """Save the answers of someone who knows `meanings` or, if careless, lumps all together."""
    current = read_round(folder)
    (asked,) = current.targets
    senses = [
        {
            "known": [n for n, known in enumerate(asked.senses) if known[0] in meaning],
            "words": [word for word in asked.shown if word in meaning],
        }
        for meaning in ([[*CANDIDATES, asked.check]] if careless else meanings)
    ]
    binned = [word for word in asked.shown if not any(word in s["words"] for s in senses)]
    sortings = [{"target": "bug.n", "senses": senses, "bin": binned}]
    path = folder.with_name(f"{folder.name}-{person}.json")
    path.write_text(json.dumps({"round": current.id, "person": person, "sortings": sortings}))
    return path


def merge(folder, *arguments):
    following = folder.with_name(f"round{read_round(folder).number + 1}")
    return run_cli("label", "merge", folder, *arguments, "-o", following), following


def test_rounds_recover_the_senses_and_leave_out_the_careless(first):
    folder = first
    for _ in range(2):
        careless = [answer(folder, name, careless=True) for name in "cde"]
        outcome, folder = merge(folder, answer(folder, "a"), answer(folder, "b"), *careless)
        assert [line[0] for line in outcome.err.splitlines() if "left out" in line] == [*"cde"]
    gold = [line.split()[2:] for line in (folder / "senses.gold").read_text().splitlines()]
    assert sorted(gold) == sorted(MEANINGS)
    assert read_round(folder).targets[0].binned == WRONG
    assert not (folder / "page.html").exists()


def test_people_who_bin_nearly_everything_are_left_out(first):
    lazy = answer(first, "c", meanings=[]), answer(first, "d", meanings=[["fly"]])
    outcome, following = merge(first, answer(first, "a"), answer(first, "b"), *lazy)
    assert "d: binned 1 of 1 planted words, kept 1 of 7 words that others kept; left" in outcome.err
    assert read_round(following).targets[0].senses == [MEANINGS[1][:3], MEANINGS[0]]


@pytest.mark.parametrize("kept", [[], [["fly", "gnat"]]])
def test_binning_everything_counts_if_others_keep_little(first, kept):
    strict = answer(first, "a", meanings=[]), answer(first, "b", meanings=[])
    outcome, following = merge(first, *strict, answer(first, "c", meanings=kept))
    assert "left out" not in outcome.err
    assert read_round(following).targets[0].binned == CANDIDATES[:9]


def test_a_round_shows_ten_words_and_hides_which_is_the_check(first):
    (asked,) = read_round(first).targets
    assert len(asked.shown) == 10
    assert set(asked.shown) - set(CANDIDATES) == {asked.check}
    assert load_lexicon().parts_of_speech(asked.check) == ("n",)
    assert (first / "page.html").read_text(encoding="utf-8").count(f'"{asked.check}"') == 1


def test_sets_as_users_save_them_give_the_same_round(first, tmp_path):
    lines = [f" bug.N ::  {' '.join(CANDIDATES[:5])} ", "", f"Bug.n :: {' '.join(CANDIDATES)} FLY"]
    (tmp_path / "saved.sets").write_text("\r\n".join(lines), encoding="utf-8-sig")
    run_cli("label", "start", tmp_path / "saved.sets", "-o", tmp_path / "again")
    assert (tmp_path / "again/page.html").read_bytes() == (first / "page.html").read_bytes()


@pytest.mark.parametrize(
    ("sets", "senses", "message"),
    [
        ("bug,insect", "bug.n :: fly", "line 1: expected"),
        ("bug.n :: fly", "bug.n :: Fly", "nothing to label"),
        ("bug.n :: fly", "coach.n :: bus", "share no target"),
    ],
)
def test_start_refuses(tmp_path, sets, senses, message):
    (tmp_path / "sets").write_text(sets)
    (tmp_path / "senses").write_text(senses)
    options = "--senses", tmp_path / "senses", "-o", tmp_path / "round"
    assert message in run_cli("label", "start", tmp_path / "sets", *options).err
    assert not (tmp_path / "round").exists()


def test_one_person_counts_once(first):
    twice = answer(first, "ann"), answer(first, " Ann")
    assert "no target has answers from 2 or more people" in merge(first, *twice)[0].err
    assert merge(first, *twice, "--min-people", 1)[0].code == 0


def test_one_name_with_two_sortings_is_refused(first):
    outcome, _ = merge(first, answer(first, "ann"), answer(first, "Ann ", careless=True))
    assert "'ann' sorted 'bug.n' differently" in outcome.err


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "the file is empty"),
        (lambda text: text[:-9], "line 1: expected answers"),
        (lambda text: "[]", "line 1: expected answers"),
        (lambda text: text.replace('"round": "', '"round": "0'), "another round"),
        (lambda text: text.replace("bug.n", "bug.v"), "did not ask this"),
        (lambda text: text.replace("beetle", "zebra"), "did not ask this"),
        (lambda text: text.replace('"known": []', '"known": [7]'), "did not ask this"),
    ],
)
def test_damaged_answers_are_named_and_nothing_is_written(first, damage, message):
    path = answer(first, "a")
    path.write_text(damage(path.read_text()))
    outcome, following = merge(first, path, answer(first, "b"))
    assert (outcome.code, following.exists()) == (1, False)
    assert path.name in outcome.err
    assert message in outcome.err


@pytest.mark.parametrize("share", ["0.5", "60", "nan"])
def test_agreement_is_a_majority(first, share):
    outcome, _ = merge(first, answer(first, "a"), answer(first, "b"), "--agreement", share)
    assert "above 0.5 and at most 1" in outcome.err


def test_a_round_is_never_overwritten(first):
    before, answers = read_round(first), (answer(first, "a"), answer(first, "b"))
    assert "already exists" in run_cli("label", "merge", first, *answers, "-o", first).err
    assert read_round(first) == before


def test_a_folder_that_is_no_round_is_named(tmp_path):
    arguments = "label", "merge", tmp_path, "a.json", "-o", tmp_path / "next"
    assert "expected a folder made by `sensedb label`" in run_cli(*arguments).err
    (tmp_path / "round.json").write_text("{}")
    assert "is not a round" in run_cli(*arguments).err
