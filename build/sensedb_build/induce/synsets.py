"""Links an entry's senses to the WordNet 3.0 synsets that they match.

A sense and a synset match by the words that they share and, where the sense has a definition, by
the cosine of the two descriptions.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from sensedb.vectors import load_vectors, unit
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.tables import Floats, GivenSense

# Each synset's offset, and a few content words of its gloss. `make_lexicon.py` writes it.
SYNSETS_FILE = Path(__file__).parents[1] / "data" / "synsets.npz"

# What a shared word counts, by its distance from the synset: in it, then one and two steps up.
_STEP_WEIGHTS = (1.0, 0.5, 0.25)
_COSINE_WEIGHT, _USUAL_COSINE = 3.0, 0.25  # Unrelated senses of one word lie about this close.
_RANK_WEIGHT = 0.6  # for the two first senses, and less for each later one
_HALF_WEIGHT_RANK = 500  # A word this far down the frequency list counts half in a description.
_LEAST_MATCH, _LEAST_FURTHER_MATCH = 0.4, 1.6  # for a sense's best synset, and for its others
_MOST_LINKS = 3


@cache
def _synset_data() -> tuple[list[int], list[str]]:
    with np.load(SYNSETS_FILE) as file:
        return np.cumsum(file["offset_steps"]).tolist(), file["keywords"].tobytes().decode().split(
            "\n"
        )


def link_synsets(
    word: str, pos: str, members: Sequence[Sequence[str]], rows: Sequence[GivenSense]
) -> list[tuple[str, ...]]:
    """For each sense, given its members and its row of a sheet, ids such as `08420278-n`."""
    synsets = load_lexicon().synsets(word, pos)
    if not synsets:
        return [()] * len(members)
    matches = _matches(word, synsets, members, rows)
    ranked = (-matches).argsort(axis=1, kind="stable").tolist()
    # Each sense first takes a synset of its own, and the synsets left go where they fit best.
    first = dict(zip(*linear_sum_assignment(matches.clip(0), maximize=True), strict=True))
    is_spare = (matches >= _LEAST_FURTHER_MATCH) & (matches == matches.max(axis=0))
    is_spare[:, list(first.values())] = False
    offsets = _synset_data()[0]
    links = []
    for sense, places in enumerate(ranked):
        own = first.get(sense, places[0])
        chosen = [own] if matches[sense, own] >= _LEAST_MATCH else []
        chosen += [place for place in places if place != own and is_spare[sense, place]]
        links.append(tuple(f"{offsets[synsets[place]]:08}-{pos}" for place in chosen[:_MOST_LINKS]))
    return links


def _matches(
    word: str, synsets: list[int], members: Sequence[Sequence[str]], rows: Sequence[GivenSense]
) -> Floats:
    """(senses, synsets): the root of the shared words' weight, the cosine, and a prior."""
    related = [_related_words(synset) for synset in synsets]
    shared = [[sum(words.get(text, 0) for text in texts) for words in related] for texts in members]
    matches: Floats = np.sqrt(np.array(shared, np.float32))
    # The commonest sense is likely WordNet's first, whatever the two list.
    matches += _RANK_WEIGHT / np.outer(np.arange(len(members)) + 1, np.arange(len(synsets)) + 1)
    if defined := [sense for sense, row in enumerate(rows) if row.definition]:
        keywords = _synset_data()[1]
        glosses = [
            [*words, *keywords[s].split() * 2] for s, words in zip(synsets, related, strict=True)
        ]
        meanings = [
            [
                *members[sense],
                *rows[sense].topics,
                *re.findall(r"\w+", str(rows[sense].definition)) * 2,
            ]
            for sense in defined
        ]
        cosines = _vectors(word, meanings) @ _vectors(word, glosses).T
        matches[defined] += _COSINE_WEIGHT * (cosines - _USUAL_COSINE)
    return matches


@lru_cache(maxsize=1 << 14)
def _related_words(synset: int) -> dict[str, float]:
    """The words of a synset and of those above or like it, each with its weight."""
    lexicon, words, reached = load_lexicon(), dict[str, float](), [synset]
    for step, weight in enumerate(_STEP_WEIGHTS):
        words = {text: weight for s in reached for text in lexicon.members[s]} | words
        sideways = [] if step else lexicon.similar[synset]
        reached = [above for s in reached for above in lexicon.hypernyms[s]] + sideways
    return words


def _vectors(word: str, bags: Sequence[Sequence[str]]) -> Floats:
    """For each bag, the direction of its words' sum. The commonest words count least."""
    table = load_vectors()
    rows = (table.rows(text for text in texts if text != word) for texts in bags)
    return unit(np.array([r / (r + _HALF_WEIGHT_RANK) @ table.steps[r] for r in rows], np.float32))
