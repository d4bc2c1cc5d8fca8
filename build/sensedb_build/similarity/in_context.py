"""Vectors for what a paraphrase means in the presence of its target.

A word's own vector blends all its senses: `tap` is half plumbing even when it paraphrases `bug`.
So a word is also read through what it is tied to: its neighbours (the words that share a
translation or a PPDB pair with it), and the known senses that list it. Ties that the target or the
rest of the set has too count for most.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sensedb.labels import PARTS_OF_SPEECH
from sensedb.vectors import load_vectors, unit
from sensedb_build.resources.background import load_background
from sensedb_build.resources.known_senses import load_known_senses
from sensedb_build.run.jit import jit
from sensedb_build.similarity.nearest_key import nearest_keys
from sensedb_build.similarity.stack import Stack
from sensedb_build.tables import UNKNOWN, Evidence, Floats, Ints

BASE_RELEVANCE = 0.02  # of a tie that nothing else in the set has


class SetVectors(NamedTuple):
    """Three (sets, 1 + n, d) readings of a stack's `words`: unit vectors, or zeros if unknown."""

    plain: Floats
    by_neighbours: Floats
    by_senses: Floats


class Context:
    """Reads words beside the targets and members of a stack.

    With `hide_target`, no known sense is taken to list the target, as is so for a rare word.
    """

    def __init__(self, evidence: Evidence, stack: Stack, *, hide_target: bool = False) -> None:
        self._evidence, self._stack = evidence, stack
        known = load_known_senses()
        heads = zip(stack.targets.tolist(), stack.pos.tolist(), strict=True)
        targets = [known.key_of[pos].get(evidence.terms[term], known.no_key) for term, pos in heads]
        self.keys = np.column_stack([targets, self._keys(stack.members, stack.pos[:, None])])
        # The target itself is everyone's neighbour, and tells nothing.
        names, ids = load_background().terms, evidence.background_id[stack.targets].tolist()
        rows = load_vectors().rows(names[each] if each != UNKNOWN else "" for each in ids)
        self._target = rows[:, None] + np.arange(2)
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
        shape = len(self._evidence.terms), len(PARTS_OF_SPEECH)
        distinct, places = np.unique(np.ravel_multi_index((terms, pos), shape), return_inverse=True)
        ids, tags = (column.tolist() for column in np.unravel_index(distinct, shape))
        keys = map(nearest_keys(), [self._evidence.terms[term] for term in ids], tags)
        return np.fromiter(keys, np.int64)[places]

    def _read(self, terms: Ints, keys: Ints, bounds: Ints, *, are_members: bool) -> SetVectors:
        evidence, known = self._evidence, load_known_senses()
        ids, sets = (
            evidence.background_id[each] % evidence.ties.shape[0]
            for each in (terms, self._stack.words)
        )

        def sums(ties: csr_array, vectors: Any, sets: Ints, skipped: Ints, words: Ints) -> Floats:
            found = np.zeros((len(words), vectors.shape[1]), np.float32)
            starts, columns = (np.asarray(each, np.int32) for each in (ties.indptr, ties.indices))
            sets, skipped, words = (np.asarray(each, np.int64) for each in (sets, skipped, words))
            graph = starts, columns, ties.data
            _add_ties(graph, vectors, sets, skipped, bounds, words, are_members, found)
            return unit(found)

        return SetVectors(
            evidence.vectors[terms],
            sums(evidence.ties, load_vectors().steps, sets, self._target, ids),
            sums(known.fits, known.vectors, self.keys, self.own, keys),
        )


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
