"""Scores a database's default senses against a sense inventory, such as TWSI's.

A stored sense *stands for* the inventory's sense in which its members hold the greatest share of
the counts, each count weighted by the membership; or for none, if it shares no word with any.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import sensedb
from sensedb.errors import InputError
from sensedb.text import normalize
from sensedb_build.evaluate.scorer import Clustering, Target
from sensedb_build.sources import line_error, read_lines
from sensedb_build.sources.rows import read_table

Counts = Mapping[str, int]  # how many people gave each substitute for one sense
Inventory = Mapping[str, Mapping[str, Counts]]  # by noun, and then by sense; the first sense first

_ITEM_END = re.compile(r"(?<=[0-9]),\s+")

POS = "n"
LEAST_COUNT = 2  # A substitute that only one person gave is in no gold cluster.


class InventoryScore(NamedTuple):
    found: float  # of the inventory's senses, those that some stored sense stands for
    matched: float  # of the stored senses, those that stand for a sense which no earlier one does
    first: float  # of the words, those whose first sense stands for the inventory's first
    words: int


def is_inventory(path: Path) -> bool:
    """Whether a file of gold senses has an inventory's columns, and not `word.pos ::` lines."""
    start = "\n".join(line for _, line in islice(read_lines(path), 20))
    return "::" not in start and re.search(r"\w:[0-9]", start) is not None


def read_inventory(path: Path) -> Inventory:
    """Read a table of a noun, a sense's name, and `substitute:count, ...`."""
    inventory: dict[str, dict[str, Counts]] = defaultdict(dict)
    for number, cells in read_table(path, [("word", "sense")]).rows:
        try:
            word, sense, listed = cells if len(cells) != 2 else [*cells, ""]
            counted = (item.rsplit(":", 1) for item in _ITEM_END.split(listed) if item)
            inventory[normalize(word)][sense] = {normalize(t): int(n) for t, n in counted}
        except ValueError:
            problem = "expected a word, a sense and `substitute:count, ...`, separated by tabs"
            raise line_error(path, number, problem) from None
    return inventory


def inventory_clusters(inventory: Inventory) -> dict[Target, Clustering]:
    """The gold clusters of the words that have several senses."""
    clusters = {
        (word, POS): [
            common
            for counts in senses.values()
            if (common := [text for text, count in counts.items() if count >= LEAST_COUNT])
        ]
        for word, senses in inventory.items()
    }
    return {target: senses for target, senses in clusters.items() if len(senses) > 1}


def stands_for(sense: sensedb.Sense, gold: Mapping[str, Counts]) -> str | None:
    """The name of the inventory's sense that a stored one stands for."""
    shares = {
        name: sum(counts.get(m.text, 0) * m.membership for m in sense.members)
        / sum(counts.values())
        for name, counts in gold.items()
        if counts
    }
    return max(shares, key=shares.__getitem__) if any(shares.values()) else None


def score_inventory(
    inventory: Inventory, db: sensedb.Database, method: str | None = None
) -> InventoryScore:
    """A word that the database lacks finds nothing."""
    found = stored = first = 0
    for word in inventory:
        senses = db.senses(word, POS, method=method, exact=True)
        names = [stands_for(sense, inventory[word]) for sense in senses]
        found += len(set(names) - {None})
        stored += len(names)
        first += names[:1] == list(inventory[word])[:1]
    if not stored:
        raise InputError(f"{db.path} has none of the inventory's words")
    gold = sum(len(inventory[word]) for word in inventory)
    return InventoryScore(found / gold, found / stored, first / len(inventory), len(inventory))
