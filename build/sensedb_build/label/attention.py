"""Tell from a person's answers whether they were paying attention."""

from dataclasses import dataclass

from sensedb_build.label.answers import Answers
from sensedb_build.label.rounds import Round

# Careful people differ widely in how much they bin, so only an extreme counts against them.
LEAST_SHARE_KEPT = 0.25
FEWEST_GOOD_WORDS = 3  # To bin one or two is an opinion.


@dataclass(frozen=True)
class Checks:
    """How one person did on the planted words, which belong in the bin, and on the good words.

    A good word is one that at least half of the other people kept, and no round has disputed.
    """

    planted: int
    planted_binned: int
    good: int
    good_kept: int

    @property
    def passed(self) -> bool:
        bins_too_much = (
            self.good >= FEWEST_GOOD_WORDS and self.good_kept < LEAST_SHARE_KEPT * self.good
        )
        return 2 * self.planted_binned >= self.planted and not bins_too_much

    def __str__(self) -> str:
        return (
            f"binned {self.planted_binned} of {self.planted} planted words, "
            f"kept {self.good_kept} of {self.good} words that others kept"
        )


def check_people(current: Round, answers: Answers) -> dict[str, Checks]:
    """Each person's checks, by name."""
    targets = {target.name: target for target in current.targets}
    checks = {}
    for person, sortings in sorted(answers.items()):
        binned, kept = [], []
        for name, sorting in sortings.items():
            target = targets[name]
            binned.append(target.check in sorting.bin)
            others = [
                theirs[name] for p, theirs in answers.items() if p != person and name in theirs
            ]
            # Someone who keeps the planted word may be keeping everything.
            bins = [other.bin for other in others if target.check in other.bin]
            for word in set(target.asked) - target.disagreements.keys():
                if bins and 2 * sum(word not in bin for bin in bins) >= len(bins):
                    kept.append(word not in sorting.bin)
        checks[person] = Checks(len(binned), sum(binned), len(kept), sum(kept))
    return checks
