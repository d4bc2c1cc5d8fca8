"""The page of one word: what word.js draws."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sensedb import Database, Sense, queries
from sensedb.clusterings import clusterings
from sensedb.page.document import render
from sensedb.page.similarity import member_similarity


def word_page(db: Database, senses: Sequence[Sense]) -> str:
    """The HTML for the entries to which `senses` belong."""
    entries = dict.fromkeys((sense.word, sense.pos) for sense in senses)
    data = {"entries": [_entry(db, *entry) for entry in entries], "licence": db.info().licence}
    return render(Path(__file__).with_name("word.html"), f"Senses of {senses[0].word}", data)


def _entry(db: Database, word: str, pos: str) -> dict[str, Any]:
    (entry,) = queries.find_entries(db.connection, word, pos, exact=True)
    pairs = queries.pairs(db.connection, entry)
    # The slider's stops, coarse to fine: the tree's levels, and the default if it is not one.
    stops = [c for c in clusterings(db.connection, entry) if c.method == "hgfc" or c.is_default]
    stops.sort(key=lambda clustering: (clustering.k, -(clustering.level or 0)))
    senses = [stop.senses(db.connection) for stop in stops]
    members = {member.text for found in senses for sense in found for member in sense.members}
    return {
        "word": word,
        "pos": pos,
        "default": [stop.is_default for stop in stops].index(True),
        "clusterings": [
            {"method": stop.method, "level": stop.level, "senses": list(map(_sense, found))}
            for stop, found in zip(stops, senses, strict=True)
        ],
        "similarity": member_similarity([p for p in pairs if p.text in members], senses),
        "tail": [p.text for p in pairs if p.text not in members and p.relation != "exclusion"],
    }


def _sense(sense: Sense) -> dict[str, Any]:
    return {
        "id": sense.id,
        "label": sense.label,
        "weight": sense.weight,
        "parent": sense.parent,
        "members": [member._asdict() for member in sense.members],
    }
