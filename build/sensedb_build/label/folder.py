"""A round's folder: the page to hand out, the organiser's record, and the gold so far."""

from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import ValidationError

from sensedb.errors import InputError, UsageError
from sensedb.export.text import cluster_line
from sensedb.page.document import render
from sensedb_build.label.rounds import Round

PAGE = "page.html"
RECORD = "round.json"
GOLD = "senses.gold"


def write_round(current: Round, folder: Path) -> None:
    """Create `folder`, whole or not at all."""
    files = {RECORD: current.model_dump_json(indent=1)}
    if current.open_targets:
        files[PAGE] = _page(current)
    if gold := [cluster_line(t.word, t.pos, sense) for t in current.targets for sense in t.senses]:
        files[GOLD] = "".join(gold)
    try:
        if folder.exists():
            raise UsageError(f"{folder} already exists; name a new folder for this round")
        with TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
            partial = Path(scratch, "round")
            partial.mkdir()
            for name, text in files.items():
                (partial / name).write_bytes(text.encode())
            partial.rename(folder)
    except OSError as error:
        raise UsageError(f"cannot write {folder}: {error.strerror}") from None


def read_round(folder: Path) -> Round:
    record = folder / RECORD
    try:
        return Round.model_validate_json(record.read_bytes())
    except OSError as error:
        raise InputError(
            f"cannot read {record}: {error.strerror}; expected a folder made by `sensedb label`"
        ) from None
    except ValidationError:
        raise InputError(f"{record} is not a round as `sensedb label` writes it") from None


def _page(current: Round) -> str:
    tasks = [
        {"name": t.name, "word": t.word, "pos": t.pos, "senses": t.senses, "words": t.shown}
        for t in current.open_targets
    ]
    return render(
        Path(__file__).with_name(PAGE),
        f"Sort words by sense, round {current.number}",
        {"round": current.id, "number": current.number, "tasks": tasks},
    )
