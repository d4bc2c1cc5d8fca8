"""Turn several people's sortings into senses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import TypeVar

from sensedb.errors import UsageError
from sensedb_build.label.answers import Answers, Sorting
from sensedb_build.label.rounds import Round, Target, plan_round

MAX_DISAGREEMENTS = 3

Vote = TypeVar("Vote")
Words = frozenset[str]


def merge_round(
    current: Round, answers: Answers, agreement: float, min_people: int
) -> tuple[Round, list[str]]:
    """The next round, and the targets that it repeats because fewer than `min_people` answered."""
    if not 0.5 < agreement <= 1:
        raise UsageError(f"--agreement must be above 0.5 and at most 1, not {agreement}")
    targets, repeated = [], []
    for target in current.targets:
        sortings = [theirs[target.name] for theirs in answers.values() if target.name in theirs]
        if len(sortings) >= min_people:
            target = settle(target, sortings, agreement)
        elif target.waiting:
            repeated.append(target.name)
        targets.append(target)
    if len(repeated) == len(current.open_targets):
        raise UsageError(
            f"no target has answers from {min_people} or more people who passed the checks; "
            "add answers, or lower --min-people"
        )
    return plan_round(targets, current.number + 1, current.seed), repeated


def settle(target: Target, answers: Sequence[Sorting], agreement: float) -> Target:
    """Apply whatever a share `agreement` of the answers have in common.

    If that share gave the very same answer, the result is that answer.
    """

    def in_order(words: Iterable[str]) -> list[str]:
        return sorted(words, key=target.asked.index)

    senses = []
    for known in _merged_senses(len(target.senses), answers, agreement):
        words = [word for index in sorted(known) for word in target.senses[index]]
        added = _agreed([answer.words_in(known) for answer in answers], agreement)
        senses.append(list(dict.fromkeys(words + in_order(added.keys() - {target.check}))))
    asked = frozenset(target.asked)
    proposed = [[asked.intersection(s.words) for s in a.senses if not s.known] for a in answers]
    senses += sorted(map(in_order, _new_senses(proposed, agreement)))

    placed = {word for sense in senses for word in sense}
    binned = _agreed([answer.bin for answer in answers], agreement).keys() - placed
    disputed = [word for word in target.asked if word not in placed | binned]
    disagreements = Counter(target.disagreements) + Counter(disputed)
    again = [word for word in disputed if disagreements[word] < MAX_DISAGREEMENTS]
    return Target(
        word=target.word,
        pos=target.pos,
        senses=senses,
        # A disputed word returns last, when there are more senses to choose from.
        waiting=target.waiting[len(target.asked) :] + again,
        binned=target.binned + [word for word in target.asked if word in binned],
        undecided=target.undecided + [word for word in disputed if word not in again],
        disagreements=dict(disagreements),
    )


def _agreed(votes: Sequence[Iterable[Vote]], agreement: float) -> dict[Vote, int]:
    """Given each person's votes, those cast by a share `agreement` or more, with their counts."""
    counts = Counter(vote for theirs in votes for vote in set(theirs))
    return {vote: count for vote, count in counts.items() if count / len(votes) >= agreement}


def _merged_senses(count: int, answers: Sequence[Sorting], agreement: float) -> list[set[int]]:
    """The indices of the `count` known senses, grouped by the merges that people agree on."""
    merges = [
        [pair for sense in answer.senses for pair in combinations(sorted(sense.known), 2)]
        for answer in answers
    ]
    groups = [{index} for index in range(count)]
    for first, second in _agreed(merges, agreement):
        joined = groups[first] | groups[second]
        groups = [joined if index in joined else group for index, group in enumerate(groups)]
    return [group for index, group in enumerate(groups) if index == min(group)]


def _new_senses(proposed: Sequence[Sequence[Words]], agreement: float) -> list[Words]:
    """The new senses that people agree on, given the ones that each person proposed.

    Each proposed sense is matched with every person's likest, and the matches vote on its words.
    The sense with most votes stands, its matches are used up, and the rest are matched again.
    Whole senses are compared, not pairs of words, so senses that share words stay apart.
    """
    remaining = [sorted(theirs, key=sorted) for theirs in proposed]  # Ties ignore the page's order.
    senses = []
    while candidates := sorted({sense for theirs in remaining for sense in theirs}, key=sorted):
        matchings = ([_likest(sense, theirs) for theirs in remaining] for sense in candidates)
        matches = max(matchings, key=lambda matches: sum(_agreed(matches, agreement).values()))
        if not (words := frozenset(_agreed(matches, agreement))):
            break
        senses.append(words)
        for theirs, match in zip(remaining, matches, strict=True):
            if match & words:
                theirs.remove(match)
    return senses


def _likest(sense: Words, others: Iterable[Words]) -> Words:
    """The one of `others` with the highest Jaccard index with `sense`; empty if none overlaps."""
    overlapping = (other for other in others if other & sense)
    return max(overlapping, key=lambda o: len(o & sense) / len(o | sense), default=frozenset())
