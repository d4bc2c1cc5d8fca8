"""The page of one word: what word.js draws."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sensedb import Database, Sense, queries
from sensedb.clusterings import clusterings
from sensedb.metadata import Info, is_english, language_of
from sensedb.opposites import opposites
from sensedb.page.document import render
from sensedb.page.similarity import member_similarity

_BY_MODEL = "model-labelled"


def word_page(db: Database, senses: Sequence[Sense]) -> str:
    """The HTML for the entries to which `senses` belong."""
    entries = dict.fromkeys((sense.word, sense.pos) for sense in senses)
    info = db.info()
    data = {
        "entries": [_entry(db, *entry) for entry in entries],
        "licence": info.licence,
        **_sheets(info),
    }
    return render(Path(__file__).with_name("word.html"), f"Senses of {senses[0].word}", data)


def _sheets(info: Info) -> dict[str, Any]:
    """The credits of the sense sheets, and what to call the senses that they gave.

    A file does not record which sheet gave which sense, so they are called model-labelled only
    if every sheet is credited so. The recipe does not name the sheets of a base, but its sources
    keep their credits.
    """
    credits = dict.fromkeys(
        source.credit or source.name
        for source in info.sources
        if source.name in info.recipe.get("senses", ()) or _BY_MODEL in (source.credit or "")
    )
    is_by_model = credits and all(_BY_MODEL in credit for credit in credits)
    return {"sheets": list(credits), "given": _BY_MODEL if is_by_model else "given"}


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
            {
                "method": stop.method,
                "level": stop.level,
                "senses": [_sense(s, opposites(db, s) if stop.is_default else []) for s in found],
            }
            for stop, found in zip(stops, senses, strict=True)
        ],
        "similarity": member_similarity(
            [p for p in pairs if p.text in members],
            senses,
            in_english=is_english(language_of(db.connection)),
        ),
        "tail": [p.text for p in pairs if p.text not in members and p.relation != "exclusion"],
    }


def _sense(sense: Sense, opposed: list[str]) -> dict[str, Any]:
    members = [member._asdict() for member in sense.members]
    return sense._asdict() | {"members": members, "opposites": opposed}
