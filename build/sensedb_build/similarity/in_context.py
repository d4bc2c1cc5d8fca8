"""Vectors for what a paraphrase means in the presence of its target.

A word's own vector blends all its senses: `tap` is half plumbing even when it paraphrases `bug`.
So a word is also read through what it is tied to: its neighbours (the words that share a
translation or a PPDB pair with it), and the known senses that list it. Ties that the target or the
rest of the set has too count for most.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from sensedb.labels import PARTS_OF_SPEECH
from sensedb.vectors import MISSING, load_vectors, unit
from sensedb_build.resources.background import load_background
from sensedb_build.resources.known_senses import load_known_senses
from sensedb_build.resources.language import cache_by_language
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.run.jit import jit
from sensedb_build.similarity.stack import Stack
from sensedb_build.tables import UNKNOWN, Evidence, Floats, Ints

LINK_POWER = 0.6  # Many shared translations count for less than their number.
HUB_POWER = 0.3  # A neighbour of everything says little.
LEAST_WEIGHT = 0.03  # Weaker ties are dropped, for speed.
BASE_RELEVANCE = 0.02  # of a tie that nothing else in the set has


class SetVectors(NamedTuple):
    """Three (sets, 1 + n, d) readings of a stack's `words`: unit vectors, or zeros if unknown."""

    plain: Floats
    by_neighbours: Floats
    by_senses: Floats


class Ties(NamedTuple):
    """What words are tied to, with a vector for each such thing."""

    weights: csr_array  # (words, things); its last row is empty, and serves the index UNKNOWN
    vectors: Any  # (things, d)


class Neighbours:
    """The background's terms, tied to the words of the shared vector table."""

    def __init__(self) -> None:
        background, table = load_background(), load_vectors()
        self.own_column = np.append(table.rows(background.terms), MISSING)
        terms = np.flatnonzero(self.own_column != MISSING).astype(np.int32)
        cells = np.ones(len(terms), np.float32), (terms, self.own_column[terms])
        self._select = csr_array(cells, (len(background.terms), len(table.words)))
        self._translations = background.translations.forward.sign()
        words_per_translation = self._translations.sum(axis=0)
        self._foreign = csr_array(
            diags_array(1 / words_per_translation) @ (self._translations.T.tocsr() @ self._select)
        )
        self._links = background.links
        self._kept: dict[int, tuple[Floats, Ints]] = {}
        degrees = np.diff(self._translations.indptr) + np.diff(self._links.indptr)
        self._hubs = ((1 + degrees @ self._select) ** -HUB_POWER).astype(np.float32)

    def ties(self, terms: Ints) -> Ties:
        """The ties of these terms. A common term is in many sets, so each term's are kept."""
        if new := [term for term in terms.tolist() if term not in self._kept]:
            found = self._find_ties(np.array(new))
            for term, (start, end) in zip(new, pairwise(found.indptr.tolist()), strict=True):
                self._kept[term] = found.data[start:end], found.indices[start:end]
        nothing = np.empty(0, np.float32), np.empty(0, np.int32)
        data, columns = zip(*map(self._kept.__getitem__, terms.tolist()), nothing, strict=True)
        cells = np.concatenate(data), np.concatenate(columns), np.cumsum([0, *map(len, data)])
        return Ties(csr_array(cells, (len(data), self._select.shape[1])), load_vectors().steps)

    def _find_ties(self, terms: Ints) -> csr_array:
        """A term's tie to itself is as strong as its strongest."""
        own = self._select[terms]
        ties = self._translations[terms] @ self._foreign + self._links[terms] @ self._select
        ties = ties - ties.multiply(own)
        ties.data = ties.data**LINK_POWER * self._hubs[ties.indices]
        ties = ties + diags_array(ties.max(axis=1).toarray()) @ own
        ties.data /= np.repeat(np.sqrt(ties.power(2).sum(axis=1)), np.diff(ties.indptr))
        ties.data[ties.data < LEAST_WEIGHT] = 0
        ties.eliminate_zeros()
        return csr_array(ties.astype(np.float32).sorted_indices())


@cache_by_language(1)
def load_neighbours() -> Neighbours:
    return Neighbours()


class Context:
    """Reads words beside the targets and members of a stack.

    `others` are further terms that will be read. With `hide_target`, no known sense is taken to
    list the target, as is so for a rare word.
    """

    def __init__(self, evidence: Evidence, stack: Stack, *, hide_target: bool = False) -> None:
        self._evidence, self._stack = evidence, stack
        known = load_known_senses()
        self.keys = self._keys(stack.words, stack.pos[:, None])
        targets = [evidence.terms[term] for term in stack.targets.tolist()]
        self.keys[:, 0] = list(map(known.key, targets, stack.pos.tolist()))
        # The target's own senses are one run. They are evidence of another kind: see `own_senses`.
        self.own = np.searchsorted(known.head, self.keys[:, :1] + np.arange(2))
        if hide_target:
            self.keys[:, 0] = known.no_key
        sets, size = stack.words.shape
        bounds = np.arange(0, sets * size + 1, size)
        readings = self._read(stack.words.ravel(), self.keys.ravel(), bounds, are_members=True)
        self.vectors = SetVectors(*(reading.reshape(sets, size, -1) for reading in readings))

    def read(self, owners: Ints, terms: Ints) -> SetVectors:
        """(terms, d) readings of terms that are not members, each beside set `owners`, sorted."""
        bounds = owners.searchsorted(np.arange(len(self.keys) + 1))
        return self._read(
            terms, self._keys(terms, self._stack.pos[owners]), bounds, are_members=False
        )

    def _keys(self, terms: Ints, pos: Ints) -> Ints:
        texts, tags = self._evidence.terms, np.broadcast_to(pos, terms.shape).ravel().tolist()
        keys = map(_nearest_key, [texts[term] for term in terms.ravel().tolist()], tags)
        return np.fromiter(keys, np.int64).reshape(terms.shape)

    def _read(self, terms: Ints, keys: Ints, bounds: Ints, *, are_members: bool) -> SetVectors:
        neighbours, known = load_neighbours(), load_known_senses()
        ids, in_sets = (self._evidence.background_id[t] for t in (terms, self._stack.words))
        used = np.setdiff1d(np.append(ids, in_sets), [UNKNOWN])
        rows, set_rows = (
            np.where(each == UNKNOWN, len(used), used.searchsorted(each)) for each in (ids, in_sets)
        )
        # The target itself is everyone's neighbour, and tells nothing.
        target = neighbours.own_column[in_sets[:, :1]] + np.arange(2)
        return SetVectors(
            self._evidence.vectors[terms],
            _weighted_sums(neighbours.ties(used), set_rows, target, bounds, rows, are_members),
            _weighted_sums(
                Ties(known.fits, known.vectors), self.keys, self.own, bounds, keys, are_members
            ),
        )


@cache_by_language(1 << 17)
def _nearest_key(text: str, pos: int) -> int:
    """The key of the first of a word's readings that some known sense lists."""
    known = load_known_senses()
    keys = (known.key(*reading) for reading in _readings(text, pos))
    return next((key for key in keys if key != known.no_key), known.no_key)


def _readings(text: str, pos: int) -> Iterator[tuple[str, int]]:
    """A word or phrase as it stands, then its lemma, then its main word in any part of speech."""
    yield text, pos
    tag, lexicon = PARTS_OF_SPEECH[pos], load_lexicon()
    first, space, rest = text.partition(" ")
    yield from ((base + space + rest, pos) for base in lexicon.bases(first, tag))
    content = list(filter(load_background().is_content, text.split()))
    for word in content if tag == "v" else reversed(content):
        yield from ((lemma, pos) for lemma in (word, *lexicon.bases(word, tag)))
    for word in content:
        for lemma, other in sorted(lexicon.lemmas(word), key=lambda pair: -lexicon.uses(*pair)):
            yield lemma, PARTS_OF_SPEECH.index(other)


def _weighted_sums(
    ties: Ties, sets: Ints, skipped: Ints, bounds: Ints, words: Ints, are_members: bool
) -> Floats:
    sums = np.zeros((len(words), ties.vectors.shape[1]), np.float32)
    graph = (
        ties.weights.indptr.astype(np.int32, copy=False),
        ties.weights.indices.astype(np.int32, copy=False),
        ties.weights.data,
    )
    sets, skipped, bounds, words = (np.asarray(a, np.int64) for a in (sets, skipped, bounds, words))
    _add_ties(graph, ties.vectors, sets, skipped, bounds, words, are_members, sums)
    return unit(sums)


@jit
def _add_ties(
    graph: tuple[Any, Any, Any],
    vectors: Any,
    sets: Ints,
    skipped: Ints,
    bounds: Ints,
    words: Ints,
    are_members: bool,
    sums: Floats,
) -> None:
    """Add to each word's sum the vectors of its ties, but those in its set's `skipped` range.

    A tie's relevance is √(the target's weight) + √(the other members' mean weight) + a base.
    Set `s` is the context of `words[bounds[s]:bounds[s + 1]]`.
    """
    starts, columns, weights = graph
    from_target = np.zeros(len(vectors), np.float32)
    from_members = np.zeros(len(vectors), np.float32)
    share = np.float32(1 / sets.shape[1])
    for s in range(len(sets)):
        for place, term in enumerate(sets[s]):
            for at in range(starts[term], starts[term + 1]):
                if place == 0:
                    from_target[columns[at]] = math.sqrt(weights[at])
                else:
                    from_members[columns[at]] += weights[at]

        for row in range(bounds[s], bounds[s + 1]):
            term, total = words[row], sums[row]
            own = np.float32(are_members and row > bounds[s])
            for at in range(starts[term], starts[term + 1]):
                column = columns[at]
                if not skipped[s, 0] <= column < skipped[s, 1]:
                    others = max(from_members[column] - own * weights[at], np.float32(0))
                    relevance = from_target[column] + math.sqrt(others * share)
                    weight = weights[at] * (relevance + np.float32(BASE_RELEVANCE))
                    vector = vectors[column]
                    for axis in range(len(total)):
                        total[axis] += weight * np.float32(vector[axis])

        for term in sets[s]:
            for at in range(starts[term], starts[term + 1]):
                from_target[columns[at]] = from_members[columns[at]] = 0
