"""What is settled about each target, and which words people are asked about next."""

import random
from collections.abc import Iterable, Sequence
from hashlib import sha256

from pydantic import BaseModel, ConfigDict

from sensedb.errors import UsageError
from sensedb.labels import parse_pos
from sensedb.text import normalize
from sensedb_build.label.planted import unrelated_word
from sensedb_build.tables import WordList

WORDS_A_ROUND = 10  # the planted check is one of them


class Target(BaseModel):
    """A word whose paraphrases are being sorted. Words are spelled as in its candidate set."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    word: str
    pos: str
    senses: list[list[str]]
    waiting: list[str]
    binned: list[str] = []
    undecided: list[str] = []  # given up on
    disagreements: dict[str, int] = {}
    check: str | None = None  # this round's planted word

    @property
    def name(self) -> str:
        return f"{self.word}.{self.pos}"

    @property
    def asked(self) -> list[str]:
        """The paraphrases to sort in this round."""
        return self.waiting[: WORDS_A_ROUND - 1]

    @property
    def shown(self) -> list[str]:
        """Those and the check, in an order that says nothing of which is which."""
        if self.check is None:
            return []
        words = [*self.asked, self.check]
        return sorted(words, key=lambda word: sha256(f"{self.name} {word}".encode()).digest())


class Round(BaseModel):
    """Every target, finished or not."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    number: int
    seed: int
    targets: list[Target]

    @property
    def id(self) -> str:
        """A fingerprint that ties answers to the very page they were given on."""
        return sha256(self.model_dump_json().encode()).hexdigest()[:12]

    @property
    def open_targets(self) -> list[Target]:
        return [target for target in self.targets if target.waiting]


def first_round(sets: Sequence[WordList], senses: Sequence[WordList], seed: int) -> Round:
    """Queue each target's candidates, but for those that its known `senses` already hold."""
    known = _by_target(senses)
    candidates = _by_target(sets)
    if known and known.keys().isdisjoint(candidates):
        raise UsageError("the known senses share no target with the candidate sets")
    targets = []
    for key, lists in candidates.items():
        settled = [_distinct(sense.words) for sense in known.get(key, []) if sense.words]
        placed = {normalize(word) for sense in settled for word in sense}
        words = _distinct(word for candidate_set in lists for word in candidate_set.words)
        waiting = [word for word in words if normalize(word) not in placed]
        targets.append(Target(word=lists[0].word, pos=key[1], senses=settled, waiting=waiting))
    if not any(target.waiting for target in targets):
        raise UsageError("there is nothing to label: no set has a candidate outside the senses")
    return plan_round(targets, 1, seed)


def plan_round(targets: Iterable[Target], number: int, seed: int) -> Round:
    """Plant a new check for each target that still has words waiting."""
    planted = []
    for target in targets:
        check = None
        if target.waiting:
            related = [target.word, *target.waiting, *target.binned, *target.undecided]
            related += [word for sense in target.senses for word in sense]
            chance = random.Random(f"{seed} {number} {target.name}")
            check = unrelated_word(related, target.pos, chance)
        planted.append(target.model_copy(update={"check": check}))
    return Round(number=number, seed=seed, targets=planted)


def _by_target(lists: Iterable[WordList]) -> dict[tuple[str, str], list[WordList]]:
    grouped: dict[tuple[str, str], list[WordList]] = {}
    for word_list in lists:
        key = normalize(word_list.word), parse_pos(word_list.pos)
        grouped.setdefault(key, []).append(word_list)
    return grouped


def _distinct(words: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for word in words:
        spellings.setdefault(normalize(word), word)
    return list(spellings.values())
