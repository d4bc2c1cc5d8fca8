"""Pairs that the English sheet labels, to go with those that people did. They are model-labelled.

People labelled phrases from news and captions, with few plain synonyms, antonyms or siblings among
them, and rated `coaching` nearly as well as `trainer` for `coach`, which suits no thesaurus.
"""

import random
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensedb.labels import EQUIVALENCE, FORWARD, RELATED
from sensedb.vectors import load_vectors
from sensedb_build.resources.background import load_background
from sensedb_build.resources.lexicon import OPEN_CLASSES, load_lexicon
from sensedb_build.tables import EntryKey, Sheet
from training.senses_data import is_reserved

FRAMES_FILE = Path(__file__).with_name("frames.toml")

_LISTS = {EQUIVALENCE: "synonym", RELATED: "near", FORWARD: "broader"}
_NEIGHBOURS = 12  # of each entry, among the word vectors


class Labelled(NamedTuple):
    word: str
    pos: str
    other: str
    kind: str  # a key of `training.ratings.KINDS`
    share: float = 1.0  # of the sense that lists `other`, against that of the word's commonest


def sheet_pairs(sheet: Sheet, *, reserved: bool) -> Iterator[Labelled]:
    """The pairs of the reserved entries, or of the others."""
    for pos in OPEN_CLASSES:
        words = [word for word, tag in sheet.senses if tag == pos and is_reserved(word) == reserved]
        for word, neighbours in zip(words, _neighbours(words, pos), strict=True):
            yield from _entry_pairs(sheet, (word, pos), _listed_by_sources(word, pos) | neighbours)


def framed_pairs(pairs: Iterable[Labelled]) -> Iterator[Labelled]:
    """Synonyms and opposites inside phrases, and words beside their own negations."""
    frames, chance = tomllib.loads(FRAMES_FILE.read_text("utf-8")), random.Random(0)
    for word, pos, other, kind, _ in pairs:
        if kind in ("synonym", "opposite"):
            frame = chance.choice(frames["plain"][pos])
            yield Labelled(frame.format(word), pos, frame.format(other), f"framed {kind}")
        if kind == "opposite":
            negated, plain = (frame.format(word) for frame in chance.choice(frames["negated"][pos]))
            if negated not in load_lexicon():  # `uneasy` does not negate `easy`
                yield Labelled(negated, pos, plain, "negation")
            if pos == "a":
                yield Labelled(f"not {word}", pos, other, "double negation")


def _entry_pairs(sheet: Sheet, key: EntryKey, candidates: set[str]) -> Iterator[Labelled]:
    """Each word in the first list that has it. The sheet *passed over* the other `candidates`.

    A near word counts only if it is a candidate. Otherwise a lack of evidence would seem a merit.
    """
    senses = sheet.senses[key]
    found = [
        *(
            Labelled(*key, member.text, _LISTS[member.relation], sense.share / senses[0].share)
            for sense in senses
            for member in sense.members
            if member.relation != RELATED or member.text in candidates
        ),
        *(Labelled(*key, text, "opposite") for text in sheet.opposites.get(key, ())),
        *(Labelled(*key, text, "removed") for text in sorted(sheet.removed.get(key, ()))),
        *(Labelled(*key, text, "passed over") for text in sorted(candidates)),
    ]
    seen = {key[0], "*"}
    for pair in found:
        if pair.other not in seen:
            seen.add(pair.other)
            yield pair


def _listed_by_sources(word: str, pos: str) -> set[str]:
    """WordNet's synonyms, and PPDB's paraphrases that can have this part of speech."""
    lexicon, background = load_lexicon(), load_background()
    [row] = background.ids([word])
    links = background.links
    linked = links.indices[links.indptr[row] : links.indptr[row + 1]] if word in background else []
    texts = (background.terms[term] for term in linked)
    return lexicon.synonyms(word, pos) | {text for text in texts if lexicon.synsets(text, pos)}


def _neighbours(words: list[str], pos: str) -> Iterator[set[str]]:
    """For each word, the lemmas of this part of speech whose vectors lie nearest to its own."""
    table, lexicon = load_vectors(), load_lexicon()
    lemmas = [text for text in table.words if lexicon.synsets(text, pos)]
    for cosines in table[table.rows(words)] @ table[table.rows(lemmas)].T:
        nearest = np.argpartition(-cosines, _NEIGHBOURS)[:_NEIGHBOURS]
        yield {lemmas[place] for place in nearest if cosines[place] > 0}
