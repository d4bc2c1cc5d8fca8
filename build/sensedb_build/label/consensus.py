"""Turn several people's sortings into senses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import TypeVar

import networkx as nx

from sensedb.errors import UsageError
from sensedb_build.label.answers import Answers, Sorting
from sensedb_build.label.rounds import Round, Target, plan_round

MAX_DISAGREEMENTS = 3

Vote = TypeVar("Vote", bound=Hashable)


@dataclass(frozen=True)
class Outcome:
    """The round that follows, and whose answers it does not rest on."""

    next_round: Round
    people: list[str]
    left_out: list[str]
    short_of_answers: list[str]  # targets, which are asked again as they were


def merge_round(current: Round, answers: Answers, agreement: float, min_people: int) -> Outcome:
    """Settle each target that at least `min_people` attentive people sorted."""
    if not 0.5 < agreement <= 1:
        raise UsageError(f"--agreement must be above 0.5 and at most 1, not {agreement}")
    left_out = _inattentive(current, answers)
    trusted = defaultdict(list)
    people = sorted(answers.keys() - left_out)
    for person in people:
        for name, sorting in answers[person].items():
            trusted[name].append(sorting)
    ready = {name for name, sortings in trusted.items() if len(sortings) >= min_people}
    if not ready:
        missed = f" ({', '.join(sorted(left_out))} mostly missed the check)" if left_out else ""
        raise UsageError(
            f"no target has answers from {min_people} or more people{missed}; "
            "add answers, or lower --min-people"
        )
    targets = [
        settle(target, trusted[target.name], agreement) if target.name in ready else target
        for target in current.targets
    ]
    return Outcome(
        next_round=plan_round(targets, current.number + 1, current.seed),
        people=people,
        left_out=sorted(left_out),
        short_of_answers=[t.name for t in current.open_targets if t.name not in ready],
    )


def settle(target: Target, answers: Sequence[Sorting], agreement: float) -> Target:
    """Apply whatever a share `agreement` of the answers have in common."""

    def agreed(votes: Callable[[Sorting], Iterable[Vote]]) -> set[Vote]:
        tally = Counter(vote for answer in answers for vote in set(votes(answer)))
        return {vote for vote, people in tally.items() if people / len(answers) >= agreement}

    def new_senses(answer: Sorting) -> list[list[str]]:
        fresh = (sense.words for sense in answer.senses if not sense.known)
        return [[word for word in target.asked if word in words] for words in fresh]

    merges = nx.Graph(agreed(lambda a: _pairs(sorted(sense.known) for sense in a.senses)))
    merges.add_nodes_from(range(len(target.senses)))
    senses = []
    for known in sorted(nx.connected_components(merges), key=min):
        added = agreed(partial(Sorting.words_in, known=known))
        words = [word for index in sorted(known) for word in target.senses[index]]
        senses.append(list(dict.fromkeys(words + [w for w in target.asked if w in added])))

    # Biconnected components, unlike connected ones, let a word of two meanings stand in both
    # of its senses without fusing them.
    together = nx.Graph(agreed(lambda answer: _pairs(new_senses(answer))))
    alone = agreed(lambda answer: (words[0] for words in new_senses(answer) if len(words) == 1))
    groups = [*nx.biconnected_components(together), *({word} for word in alone)]
    senses += sorted([word for word in target.asked if word in group] for group in groups)

    placed = {word for sense in senses for word in sense}
    binned = agreed(lambda answer: answer.bin) - placed
    disputed = [word for word in target.asked if word not in placed | binned]
    strikes = Counter(target.disagreements) + Counter(disputed)
    again = [word for word in disputed if strikes[word] < MAX_DISAGREEMENTS]
    return Target(
        word=target.word,
        pos=target.pos,
        senses=senses,
        # A disputed word returns last, when there are more senses to choose from.
        waiting=target.waiting[len(target.asked) :] + again,
        binned=target.binned + [word for word in target.asked if word in binned],
        undecided=target.undecided + [word for word in disputed if word not in again],
        disagreements=dict(strikes),
    )


def _inattentive(current: Round, answers: Answers) -> set[str]:
    """The people who missed more checks than they caught."""
    checks = {target.name: target.check for target in current.targets}
    return {
        person
        for person, sortings in answers.items()
        if 2 * sum(checks[name] not in s.bin for name, s in sortings.items()) > len(sortings)
    }


def _pairs(groups: Iterable[Sequence[Vote]]) -> list[tuple[Vote, Vote]]:
    return [pair for group in groups for pair in combinations(group, 2)]
