"""Scoring `disambiguate` on sentences labelled with an inventory's senses, as TWSI's are."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sensedb.database import Database
from sensedb.text import normalize
from sensedb_build.evaluate.inventory import POS, Inventory, stands_for
from sensedb_build.evaluate.substitutes import offset_in
from sensedb_build.evaluate.substitutes_data import Item
from sensedb_build.sources import line_error, read_lines


class Labelled(NamedTuple):
    item: Item  # whose `gold` is the substitutes of its sense
    sense: str


class SenseScores(NamedTuple):
    """Shares of the sentences."""

    items: int
    right: float  # the chosen sense stands for the right one
    first_sense: float  # the word's first sense does
    possible: float  # some sense does


def read_contexts(path: Path, inventory: Inventory) -> list[Labelled]:
    """Read lines of a noun, a sense's name, a character offset and a sentence, between tabs."""
    found = []
    for number, line in read_lines(path):
        try:
            word, sense, offset, sentence = line.rstrip("\n").split("\t")
            gold = Counter(inventory.get(normalize(word), {})[sense])
            found.append(Labelled(Item(normalize(word), POS, sentence, int(offset), gold), sense))
        except (ValueError, KeyError):
            problem = "expected a word, a sense of the inventory, an offset and a sentence"
            raise line_error(path, number, problem) from None
    return found


def score_senses(
    db: Database, labelled: Sequence[Labelled], inventory: Inventory, ranker: str
) -> SenseScores:
    right = first = possible = 0
    for item, sense in labelled:
        chosen = senses = db.senses(item.word, POS, exact=True)
        if (offset := offset_in(db, item)) is not None:
            found = db.disambiguate(
                item.word, POS, context=item.context, offset=offset, ranker=ranker
            )
            chosen = [one for one, _ in found]
        matches = [stands_for(one, inventory[item.word]) == sense for one in senses]
        right += any(stands_for(one, inventory[item.word]) == sense for one in chosen[:1])
        first += any(matches[:1])
        possible += any(matches)
    return SenseScores(
        len(labelled), *(round(n / len(labelled), 3) for n in (right, first, possible))
    )
