"""What the lexicon says of two texts: shared and neighbouring synsets, antonyms, derivations."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from sensedb_build.annotate.overlaps import View, unit_rows
from sensedb_build.annotate.vocabulary import Vocabulary, incidence
from sensedb_build.lexicon import OPEN_CLASSES, load_lexicon
from sensedb_build.tables import Floats, Ints

_ANCESTOR_DEPTH = 5
_ANCESTOR_DECAY = 0.7
# An affix, and what replaces it in the opposite word. The doubtful ones often negate nothing.
_NEGATING = {"un": "", "non": "", "non-": "", "anti": "", "anti-": "", "dis": "", "under": "over"}
_DOUBTFUL = dict.fromkeys(["in", "im", "il", "ir", "de", "a", "mis", "counter"], "") | {
    "down": "up", "out": "in", "ex": "in", "post": "pre", "post-": "pre-", "hypo": "hyper",
}  # fmt: skip
_LACKING = re.compile(r"(.{3,}?)(?:less|-free)(ly|ness)?")


class Synsets(NamedTuple):
    """Relations between synsets, as (synsets, synsets) matrices."""

    pos: Ints
    parents: csr_array
    ancestors: csr_array  # the synset too, and weaker with each step up
    similar: csr_array
    opposites: csr_array
    rarity: Floats  # of an ancestor: 1 for a leaf, less the more descendants it has


class Lexical(NamedTuple):
    mutual: dict[str, View]  # the same either way round
    directed: dict[str, View]
    profile: Floats  # (texts, features)


def lexical_views(vocabulary: Vocabulary) -> Lexical:
    synsets = _synsets()
    senses = _senses(vocabulary, len(synsets.pos))
    parents, similar = senses @ synsets.parents, senses @ synsets.similar
    ancestors = senses @ synsets.ancestors
    near, broad = senses + similar, senses + parents
    siblings = parents @ diags_array(synsets.rarity)
    lineage = unit_rows(ancestors @ diags_array(synsets.rarity**2))
    opposite = senses @ synsets.opposites
    itself = eye_array(len(vocabulary.texts), dtype=np.float32, format="csr")
    lemmas = vocabulary.lemmas
    family, relatives, opposed_relatives = _derivations(vocabulary)
    mutual = {
        "antonyms": View(vocabulary.antonyms, lemmas),
        "synonyms": View(senses, senses, synsets.pos),
        "similar": View(similar, senses, synsets.pos),
        "similar to the same": View(similar, similar, synsets.pos),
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
    }
    directed = {
        "hypernym": View(parents, senses, synsets.pos),
        "ancestor": View(ancestors - senses, senses, synsets.pos),
        "near an antonym": View(opposite, similar),
    }
    by_pos = senses @ np.eye(len(OPEN_CLASSES), dtype=np.float32)[synsets.pos]
    total = by_pos.sum(axis=1) + 1e-6
    names = load_lexicon().names
    profile = np.column_stack(
        [
            by_pos / total[:, None],
            np.log1p(np.diff(senses.indptr)) / 2,
            senses @ synsets.rarity / total,
            ancestors.sum(axis=1) / total / 3,
            np.diff(vocabulary.antonyms.indptr) > 0,
            vocabulary.root != np.arange(len(total)),
            [text in names for text in vocabulary.texts],
        ]
    )
    return Lexical(mutual, directed, profile.astype(np.float32))


@cache
def _synsets() -> Synsets:
    lexicon = load_lexicon()
    size = len(lexicon.synset_pos)
    parents, similar, opposites = (
        incidence(links, (size, size))
        for links in (lexicon.hypernyms, lexicon.similar, lexicon.opposites)
    )
    ancestors = step = eye_array(size, dtype=np.float32, format="csr")
    for _ in range(_ANCESTOR_DEPTH):
        step = step @ parents * _ANCESTOR_DECAY
        ancestors = ancestors + step
    descendants = np.bincount(ancestors.indices, minlength=size)
    return Synsets(
        np.array([OPEN_CLASSES.index(pos) for pos in lexicon.synset_pos], np.int8),
        parents,
        ancestors,
        (similar + similar.T).sign(),
        (opposites + opposites.T).sign(),
        (1 - np.log(descendants) / np.log(size)).astype(np.float32),
    )


def _senses(vocabulary: Vocabulary, synset_count: int) -> csr_array:
    """Each text's synsets and its lemmas', at unit length, the commoner senses weighing more."""
    lexicon = load_lexicon()
    rows: list[int] = []
    columns: list[int] = []
    uses: list[int] = []
    ranks: list[int] = []
    for row, (text, bases) in enumerate(zip(vocabulary.texts, vocabulary.readings, strict=False)):
        own = [(text, pos) for pos in OPEN_CLASSES] if text in lexicon else []
        for lemma, pos in own + bases:
            if synsets := lexicon.synsets(lemma, pos):
                columns += synsets
                rows += [row] * len(synsets)
                uses += [lexicon.uses(lemma, pos)] * len(synsets)
                ranks += range(len(synsets))
    weights = (np.array(uses) + 1) ** 0.2 / np.sqrt(np.array(ranks) + 1)
    cells = np.array(rows, np.int32), np.array(columns, np.int32)
    shape = len(vocabulary.texts), synset_count
    return unit_rows(csr_array((weights.astype(np.float32), cells), shape))


def _derivations(vocabulary: Vocabulary) -> tuple[csr_array, csr_array, csr_array]:
    """A text's root with its relatives; the relatives alone; and their antonyms."""
    lexicon = load_lexicon()
    column: dict[str, int] = {}

    def ids(texts: Iterable[str]) -> list[int]:
        return [column.setdefault(text, len(column)) for text in texts]

    roots, relatives, opposed = [], [], []
    for text in vocabulary.texts:
        derived = lexicon.derivations(text)
        roots.append(ids([text, *derived]) if derived else [])
        relatives.append(roots[-1][1:])
        opposed.append(ids(other for word in derived for other in lexicon.antonyms(word)))
    shape = len(vocabulary.texts), len(column)
    family, own, against = (
        (vocabulary.lemmas @ incidence(rows, shape)).sign() for rows in (roots, relatives, opposed)
    )
    return family, own, against


def _affixed(vocabulary: Vocabulary, prefixes: dict[str, str], *, lacking: bool) -> csr_array:
    """1 between two texts that differ only by an affix that may reverse the meaning."""
    starts = tuple(prefixes)

    def opposites(text: str) -> Iterator[str]:
        if text.startswith(starts):
            for prefix, other in prefixes.items():
                if text.startswith(prefix) and len(text) > len(prefix) + 2:
                    yield other + text.removeprefix(prefix)
        if lacking and (match := _LACKING.fullmatch(text)):
            yield from (match[1] + (match[2] or ""), match[1] + "ful" + (match[2] or ""))

    index, size = vocabulary.index, len(vocabulary.texts)
    rows = [[index[other] for other in opposites(text) if other in index] for text in index]
    pairs = incidence(rows, (size, size))
    return (vocabulary.lemmas @ (pairs + pairs.T) @ vocabulary.lemmas.T).sign().tocsr()
