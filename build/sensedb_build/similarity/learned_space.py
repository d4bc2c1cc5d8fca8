"""Vectors for what a paraphrase means in the presence of its target.

A word's own vector blends all its senses: `tap` is half plumbing even when it paraphrases `bug`.
So a word is read through its neighbours instead, the words that share a translation or a PPDB
pair with it. Those that are also near the target, or near the rest of the set, count for most.
"""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from sensedb.vectors import unit
from sensedb_build.resources.background import Background, load_background
from sensedb_build.run.jit import jit
from sensedb_build.similarity.stack import Stack
from sensedb_build.tables import UNKNOWN, Evidence, Floats, Ints

SPACE_FILE = Path(__file__).parents[1] / "data" / "sense_space.npz"

LINK_POWER = 0.6  # many shared translations count for less than their number
HUB_POWER = 0.3  # a neighbour of everything says little
LEAST_WEIGHT = 0.03
BASE_RELEVANCE = 0.02  # of a neighbour that nothing else in the set has
OWN_SHARE = 0.35  # of the encoder's vector for the word itself, which phrases rely on


@dataclass(frozen=True)
class Space:
    """The background's well-connected words. `train.senses_space` makes their vectors."""

    neighbours: csr_array  # (background terms, words), rows of about unit length
    word_of: Ints  # (background terms,) the term's own column, or UNKNOWN
    vectors: Ints  # (words, d) int8, all about equally long
    projection: Floats  # (encoder's d + 1, d), from the default encoder's space; the last row adds


class SetVectors(NamedTuple):
    """Unit or zero vectors for each of a stack's `words`."""

    plain: Floats  # (sets, 1 + n, embeddings' d)
    in_context: Floats  # (sets, 1 + n, space's d)
    is_known: Floats  # (sets, 1 + n) 1 where the word has neighbours


@cache
def load_space() -> Space:
    background = load_background()
    with np.load(SPACE_FILE) as file:
        words = file["words"].tobytes().decode().split("\n")
        vectors, projection = file["vectors"], file["projection"].astype(np.float32)
    row_of = {word: row for row, word in enumerate(words)}
    word_of = np.array([row_of.get(term, UNKNOWN) for term in background.terms], np.int32)
    return Space(weigh_neighbours(background, word_of, len(words)), word_of, vectors, projection)


def weigh_neighbours(background: Background, word_of: Ints, words: int) -> csr_array:
    """(terms, words): how strongly translations and PPDB tie a term to each word, and itself."""
    terms = np.flatnonzero(word_of != UNKNOWN).astype(np.int32)
    ones = np.ones(len(terms), np.float32)
    select = csr_array((ones, (terms, word_of[terms])), shape=(len(word_of), words))
    translations = background.translations.forward.sign()
    foreign = diags_array(1 / translations.sum(axis=0)) @ (translations.T.tocsr() @ select)
    ties = translations @ foreign.tocsr() + background.links @ select
    ties = ties - ties.multiply(select)

    hubs = (1 + ties.sum(axis=0)) ** -HUB_POWER
    ties.data = ties.data**LINK_POWER * hubs[ties.indices]
    ties = ties + diags_array(ties.max(axis=1).toarray()) @ select
    lengths = np.sqrt(ties.power(2).sum(axis=1))
    ties.data /= np.repeat(lengths, np.diff(ties.indptr))
    ties.data[ties.data < LEAST_WEIGHT] = 0
    ties.eliminate_zeros()
    return ties.astype(np.float32)


def set_vectors(evidence: Evidence, stack: Stack) -> SetVectors:
    words = stack.words
    plain = evidence.vectors[words]
    bounds = np.arange(0, words.size + 1, words.shape[1])
    read = _read(evidence, stack, bounds, words.ravel(), are_members=True)
    in_context = read.reshape(*words.shape, -1)
    is_known = np.asarray(in_context.any(axis=2), np.float32)
    return SetVectors(plain, unit(in_context), is_known)


def outsider_vectors(evidence: Evidence, stack: Stack, bounds: Ints, words: Ints) -> Floats:
    """(words, d): set `s` is the context of `words[bounds[s]:bounds[s + 1]]`, not among it."""
    return _read(evidence, stack, bounds, words, are_members=False)


def _read(
    evidence: Evidence, stack: Stack, bounds: Ints, words: Ints, *, are_members: bool
) -> Floats:
    space, ids = load_space(), evidence.background_id
    graph = space.neighbours.indptr, space.neighbours.indices, space.neighbours.data
    sets = ids[stack.words]
    own_columns = np.where(sets[:, 0] == UNKNOWN, UNKNOWN, space.word_of[sets[:, 0]])
    sums = np.zeros((len(words), space.vectors.shape[1]), np.float32)
    _add_neighbours(graph, space.vectors, sets, own_columns, bounds, ids[words], are_members, sums)
    return unit(sums)


@jit
def _add_neighbours(
    graph: tuple[Any, Any, Any],
    vectors: Ints,
    sets: Ints,
    own_columns: Ints,
    bounds: Ints,
    words: Ints,
    are_members: bool,
    sums: Floats,
) -> None:
    starts, columns, weights = graph
    from_target = np.zeros(len(vectors), np.float32)
    from_members = np.zeros(len(vectors), np.float32)
    share = np.float32(1 / sets.shape[1])
    for s in range(len(sets)):
        for place, term in enumerate(sets[s]):
            for at in range(starts[term], starts[term + 1] if term >= 0 else 0):
                if place == 0:
                    from_target[columns[at]] = math.sqrt(weights[at])
                else:
                    from_members[columns[at]] += weights[at]

        for row in range(bounds[s], bounds[s + 1]):
            term, total = words[row], sums[row]
            own = np.float32(are_members and row > bounds[s])
            for at in range(starts[term], starts[term + 1] if term >= 0 else 0):
                column = columns[at]
                if column != own_columns[s]:
                    others = max(from_members[column] - own * weights[at], np.float32(0))
                    relevance = from_target[column] + math.sqrt(others * share)
                    weight = weights[at] * (relevance + np.float32(BASE_RELEVANCE))
                    vector = vectors[column]
                    for axis in range(len(total)):
                        total[axis] += weight * np.float32(vector[axis])

        for term in sets[s]:
            for at in range(starts[term], starts[term + 1] if term >= 0 else 0):
                from_target[columns[at]] = from_members[columns[at]] = 0
