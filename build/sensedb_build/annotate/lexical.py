"""What the lexicon says of two texts: shared and neighbouring synsets, antonyms, derivations."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from sensedb_build.annotate.overlaps import Features, View, unit_rows, without_faint
from sensedb_build.annotate.vocabulary import Vocabulary, few_rows
from sensedb_build.resources.grammar import GRAMMAR
from sensedb_build.resources.lexicon import OPEN_CLASSES, load_lexicon
from sensedb_build.tables import Floats, Ints

_ANCESTOR_DEPTH = 5
_ANCESTOR_DECAY = 0.7  # An ancestor weighs this much of the one below it.
_FAINT = 0.07  # Distant ancestors of minor senses are many, slow, and say little.
_NEGATING, _DOUBTFUL = GRAMMAR["negating_prefixes"], GRAMMAR["doubtful_prefixes"]
_USES_POWER = 0.2  # A word's part of speech weighs this power of its uses.
_LACKING = re.compile(r"(.{3,}?)(?:less|-free)(ly|ness)?")


class Synsets(NamedTuple):
    """Relations between synsets, as (synsets, synsets) matrices."""

    pos: Ints
    parents: csr_array
    ancestors: csr_array  # the synset too, and weaker with each step up
    similar: csr_array
    opposites: csr_array
    rarity: Floats  # of an ancestor: 1 for a leaf, less the more descendants it has


def lexical_views(vocabulary: Vocabulary) -> tuple[dict[str, View], Features]:
    """What to compare of two texts, and the (texts,) features of each alone."""
    synsets = _synsets()
    senses = _senses(vocabulary, synsets.pos)
    parents, similar = senses @ synsets.parents, senses @ synsets.similar
    ancestors = senses @ synsets.ancestors
    near, broad = senses + similar, senses + parents
    siblings = parents @ diags_array(synsets.rarity)
    lineage = without_faint(unit_rows(ancestors @ diags_array(synsets.rarity**2)), _FAINT)
    opposite = senses @ synsets.opposites
    itself = eye_array(len(vocabulary.texts), dtype=np.float32, format="csr")
    lemmas = vocabulary.lemmas
    family, relatives, opposed_relatives = _derivations(vocabulary)
    views = {
        "antonyms": View(vocabulary.antonyms, lemmas),
        "synonyms": View(senses, senses, synsets.pos),
        "similar": View(similar, senses, synsets.pos),
        "siblings": View(siblings, siblings, synsets.pos),
        "lineage": View(lineage, lineage, synsets.pos),
        "opposite synsets": View(opposite, senses),
        "indirect antonyms": View(near @ synsets.opposites, near),
        "kinds of antonyms": View(broad @ synsets.opposites, broad),
        "negating affix": View(_affixed(vocabulary, _NEGATING, lacking=True), itself),
        "doubtful affix": View(_affixed(vocabulary, _DOUBTFUL, lacking=False), itself),
        "derived from antonyms": View(opposed_relatives, relatives),
        "same lemma": View(lemmas, lemmas),
        "same family": View(family, family),
        "hypernym": View(parents, senses, synsets.pos, directed=True),
        "ancestor": View(
            without_faint(ancestors - senses, _FAINT / 2), senses, synsets.pos, directed=True
        ),
        "near an antonym": View(opposite, similar, directed=True),
    }
    by_pos = senses @ np.eye(len(OPEN_CLASSES), dtype=np.float32)[synsets.pos]
    total = by_pos.sum(axis=1) + 1e-6
    names = load_lexicon().names
    return views, {
        **{f"share as {pos}": by_pos[:, n] / total for n, pos in enumerate(OPEN_CLASSES)},
        "log synsets": np.log1p(np.diff(senses.indptr)),
        "specificity": senses @ synsets.rarity / total,
        "has an antonym": np.diff(vocabulary.antonyms.indptr) > 0,
        "is inflected": vocabulary.root != np.arange(len(total)),
        "is a name": np.array([text in names for text in vocabulary.texts]),
    }


@cache
def _synsets() -> Synsets:
    lexicon = load_lexicon()
    size = len(lexicon.synset_pos)
    parents, similar, opposites = (
        links.matrix(size) for links in (lexicon.hypernyms, lexicon.similar, lexicon.opposites)
    )
    ancestors = step = eye_array(size, dtype=np.float32, format="csr")
    for _ in range(_ANCESTOR_DEPTH):
        step = step @ parents * _ANCESTOR_DECAY
        ancestors = ancestors + step
    descendants = np.bincount(ancestors.indices, minlength=size)
    return Synsets(
        lexicon.synset_pos,
        parents,
        ancestors,
        (similar + similar.T).sign(),
        (opposites + opposites.T).sign(),
        (1 - np.log(descendants) / np.log(size)).astype(np.float32),
    )


def _senses(vocabulary: Vocabulary, synset_pos: Ints) -> csr_array:
    """Each text's synsets and its lemmas', at unit length, the commoner senses weighing more."""
    lexicon, texts = load_lexicon(), vocabulary.texts
    listed = list(map(lexicon.synsets, texts))
    synset = np.fromiter(chain.from_iterable(listed), np.int32)
    text = np.repeat(np.arange(len(texts), dtype=np.int32), list(map(len, listed)))
    # A *reading* is a text in one part of speech. Its synsets are together, in order.
    reading = text * len(OPEN_CLASSES) + synset_pos[synset]
    first = np.flatnonzero(np.diff(reading, prepend=-1))
    counts = np.diff(first, append=len(reading))
    rank = np.arange(len(reading)) - np.repeat(first, counts)
    uses = [
        lexicon.uses(texts[number], OPEN_CLASSES[pos])
        for number, pos in zip(
            text[first].tolist(), synset_pos[synset[first]].tolist(), strict=True
        )
    ]
    weights = (np.repeat(np.add(uses, 1) ** _USES_POWER, counts) / np.sqrt(rank + 1)).astype(
        np.float32
    )

    readings = len(texts) * len(OPEN_CLASSES)
    inflects = {
        number: [
            vocabulary.index[base] * len(OPEN_CLASSES) + OPEN_CLASSES.index(pos)
            for base, pos in bases
        ]
        for number, bases in vocabulary.readings.items()
    }
    own = csr_array((weights, (text, synset)), (len(texts), len(synset_pos)))
    by_reading = csr_array((weights, (reading, synset)), (readings, len(synset_pos)))
    return unit_rows(own + few_rows(inflects, (len(texts), readings)) @ by_reading)


def _derivations(vocabulary: Vocabulary) -> tuple[csr_array, csr_array, csr_array]:
    """A text's lemmas with their relatives; the relatives alone; and those relatives' antonyms."""
    lexicon, index = load_lexicon(), dict(vocabulary.index)
    rows, columns = [], []
    for row, text in enumerate(vocabulary.texts):
        for word in lexicon.derivations(text):
            rows.append(row)
            columns.append(index.setdefault(word, len(index)))
    antonyms = _antonym_matrix(index)
    shape = len(vocabulary.texts), len(index)
    cells = np.array([rows, columns], np.int32)
    relatives = csr_array((np.ones(len(rows), np.float32), tuple(cells)), shape)
    family = relatives + diags_array(relatives.sum(axis=1).clip(0, 1), shape=shape)
    family, relatives = (vocabulary.lemmas @ matrix for matrix in (family, relatives))
    return family.sign(), relatives.sign(), (relatives @ antonyms).sign()


def _antonym_matrix(index: Mapping[str, int]) -> csr_array:
    """1 between any two of the numbered texts that the lexicon lists as antonyms."""
    antonyms = load_lexicon().antonyms
    rows = {
        number: [index[other] for other in found if other in index]
        for text, number in index.items()
        if (found := antonyms(text))
    }
    return few_rows(rows, (len(index), len(index)))


def _affixed(vocabulary: Vocabulary, prefixes: dict[str, str], *, lacking: bool) -> csr_array:
    """1 between two texts that differ only by an affix that may reverse the meaning."""

    def opposites(text: str) -> Iterator[str]:
        for prefix, other in prefixes.items():
            if text.startswith(prefix) and len(text) > len(prefix) + 2:
                yield other + text.removeprefix(prefix)
        if lacking and (match := _LACKING.fullmatch(text)):
            yield from (match[1] + (match[2] or ""), match[1] + "ful" + (match[2] or ""))

    index, starts = vocabulary.index, tuple(prefixes)
    rows = {
        number: [index[other] for other in opposites(text) if other in index]
        for text, number in index.items()
        if text.startswith(starts) or "less" in text or "-free" in text
    }
    pairs = few_rows(rows, (len(index), len(index)))
    return (vocabulary.lemmas @ (pairs + pairs.T) @ vocabulary.lemmas.T).sign().tocsr()
