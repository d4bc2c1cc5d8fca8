"""The formats that have a line for each sense or member: JSON lines, CSV and clusters."""

import csv
import json
import re
from collections.abc import Iterable
from typing import TextIO

from sensedb.values import Sense

CSV_COLUMNS = (
    *("word", "pos", "sense", "label", "weight"),
    *("member", "rank", "membership", "score", "relation"),
    *("definition", "example", "usage", "origin", "synsets", "member_usage"),
)

# Apostrophes already before the sign get one more, so that the guard can be undone exactly.
_FORMULA = re.compile(r"'*[-+=@－＋＝＠]")


def write_jsonl(senses: Iterable[Sense], stream: TextIO) -> None:
    """One sense a line, with the Python field names."""
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    for sense in senses:
        members = [member._asdict() for member in sense.members]
        stream.write(encode(sense._asdict() | {"members": members}) + "\n")


def write_csv(senses: Iterable[Sense], stream: TextIO) -> None:
    """One member a row. A cell that a spreadsheet would run gets an apostrophe before it."""
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(CSV_COLUMNS)
    for sense in senses:
        head = (*map(as_text, (sense.word, sense.pos, sense.id, sense.label)), sense.weight)
        described = (
            *(as_text(text or "") for text in (sense.definition, sense.example)),
            *(" ".join(sense.usage), sense.origin, " ".join(sense.synsets)),
        )
        writer.writerows(
            (*head, as_text(text), rank, membership, score, relation, *described, " ".join(usage))
            for rank, (text, membership, score, relation, usage) in enumerate(sense.members, 1)
        )


def write_clusters(senses: Iterable[Sense], stream: TextIO) -> None:
    """One sense a line, in the format of Cocos and Callison-Burch (2016)."""
    for sense in senses:
        stream.write(cluster_line(sense.word, sense.pos, [member.text for member in sense.members]))


def cluster_line(word: str, pos: str, members: Iterable[str]) -> str:
    """The line `word.pos :: a b c_d`, with its line break."""
    listed = " ".join([member.replace(" ", "_") for member in members])
    return f"{word.replace(' ', '_')}.{pos} :: {listed}\n"


def as_text(cell: str) -> str:
    """A cell that no spreadsheet runs as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell
