"""`sensedb label`: gold clusters from people's judgements."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sensedb.cli.output import warn

if TYPE_CHECKING:
    from sensedb_build.label.rounds import Round

app = typer.Typer(help="Make gold clusters by hand, in rounds.", no_args_is_help=True)

Folder = Annotated[
    Path, typer.Option("--output", "-o", metavar="FOLDER", help="A new folder for the round.")
]


@app.command()
def start(
    sets: Annotated[Path, typer.Argument(help="Candidates, as `word.pos :: a b c_d` lines.")],
    output: Folder,
    senses: Annotated[
        Path | None, typer.Option(help="Senses that are already known, one a line.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Chooses the planted checks.")] = 0,
) -> None:
    """Write the first round's page, on which people sort words into senses.

    Example: sensedb label start words.sets -o round1
    """
    from sensedb_build.label.rounds import first_round
    from sensedb_build.sources import read_word_lists

    known = read_word_lists(senses) if senses else []
    _publish(first_round(read_word_lists(sets), known, seed), output)


@app.command()
def merge(
    folder: Annotated[Path, typer.Argument(help="The round that was answered.")],
    answers: Annotated[list[Path], typer.Argument(help="The files that the page saved.")],
    output: Folder,
    agreement: Annotated[float, typer.Option(help="The share of people who must agree.")] = 0.6,
    min_people: Annotated[
        int, typer.Option(min=1, help="Ask a target again if fewer people sorted it.")
    ] = 2,
) -> None:
    """Merge people's answers into a gold file and the next round.

    Example: sensedb label merge round1 answers/*.json -o round2
    """
    from sensedb_build.label.answers import read_answers
    from sensedb_build.label.attention import check_people
    from sensedb_build.label.consensus import merge_round
    from sensedb_build.label.folder import read_round

    answered = read_round(folder)
    by_person = read_answers(answers, answered, warn)
    for person, checks in check_people(answered, by_person).items():
        warn(f"{person}: {checks}; {'counted' if checks.passed else 'left out'}")
        if not checks.passed:
            del by_person[person]
    following, repeated = merge_round(answered, by_person, agreement, min_people)
    if repeated:
        warn(f"Too few answers, so asked again: {', '.join(repeated)}")
    _publish(following, output)


def _publish(current: "Round", folder: Path) -> None:
    from sensedb_build.label.folder import GOLD, PAGE, write_round

    write_round(current, folder)
    if senses := sum(len(target.senses) for target in current.targets):
        warn(f"Senses so far: {senses}, in {folder / GOLD}")
    if undecided := sum(len(target.undecided) for target in current.targets):
        warn(f"Words dropped for lasting disagreement: {undecided}")
    if waiting := sum(len(target.waiting) for target in current.targets):
        warn(f"Words still to sort: {waiting}; targets: {len(current.open_targets)}")
        warn(f"Hand out {folder / PAGE} for round {current.number}.")
    else:
        warn("No word is left to sort.")
