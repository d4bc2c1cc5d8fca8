"""Read what people hand in, and check it against the round that they were given."""

from collections.abc import Callable, Iterable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from sensedb_build.label.rounds import Round, Target
from sensedb_build.sources import line_error, read_lines


class SortedSense(BaseModel):
    """The known senses that a person took as one (none for a new sense), and the words added."""

    known: list[int]
    words: list[str]


class Sorting(BaseModel):
    """How one person sorted one target's words."""

    target: str
    senses: list[SortedSense]
    bin: list[str]

    def words_in(self, known: set[int]) -> list[str]:
        """The words added to any of these known senses."""
        return [w for sense in self.senses if known.intersection(sense.known) for w in sense.words]

    def fits(self, target: Target) -> bool:
        """Whether this accounts for exactly the words and senses that the page showed."""
        placed = {word for sense in self.senses for word in sense.words}
        known = sorted(index for sense in self.senses for index in sense.known)
        return (
            known == list(range(len(target.senses)))
            and placed.isdisjoint(self.bin)
            and placed.union(self.bin) == set(target.shown)
        )


class _Submission(BaseModel):
    round: str
    person: str
    sortings: list[Sorting]


Answers = dict[str, dict[str, Sorting]]  # by person, then by target


def read_answers(paths: Iterable[Path], answered: Round, warn: Callable[[str], None]) -> Answers:
    """Each person's sortings. Answers under one name are one person's, and `warn` is told so."""
    targets = {target.name: target for target in answered.open_targets}
    fingerprint = answered.id
    answers: Answers = {}
    first_path: dict[str, Path] = {}
    for path in paths:
        for number, text in read_lines(path):
            submission = _parse(text, path, number)
            if submission.round != fingerprint:
                raise line_error(path, number, "these answers are to another round's page")
            person = " ".join(submission.person.casefold().split())
            for sorting in submission.sortings:
                name = sorting.target
                if name not in targets or not sorting.fits(targets[name]):
                    raise line_error(path, number, f"the page did not ask this about {name!r}")
                if answers.setdefault(person, {}).setdefault(name, sorting) != sorting:
                    raise line_error(
                        path,
                        number,
                        f"{person!r} sorted {name!r} differently in earlier answers; leave one "
                        "file out or, if they are two people, change `person` in one",
                    )
            if person in first_path:
                warn(
                    f"{first_path[person]} and {path} are both from {person!r}, who counts once. "
                    "If they are two people, change `person` in one."
                )
            first_path.setdefault(person, path)
    return answers


def _parse(text: str, path: Path, number: int) -> _Submission:
    try:
        return _Submission.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        problem = " ".join([*map(str, first["loc"]), first["msg"]])
        raise line_error(
            path, number, f"expected answers on one line, as the page saves them ({problem})"
        ) from None
