"""Gives untagged pairs their parts of speech."""

import numpy as np
from scipy.sparse import csr_array

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.pairs.readings import Readings
from sensedb_build.resources.lexicon import Lexicon
from sensedb_build.tables import UNKNOWN, Bools, Floats, Ints, Pairs

# A second part of speech stands if it is this likely, relative to the first.
_RUNNER_UP_SHARE = 0.3
_GUESSING_ROUNDS = 2


def _with_guesses(likelihood: Floats, pairs: Pairs) -> Floats:
    """A word that the lexicon lacks takes the part of speech of its paraphrases."""
    likelihood = likelihood.copy()
    is_unknown = likelihood.sum(axis=1) == 0
    is_tagged = pairs.pos != UNKNOWN
    for side in (pairs.left, pairs.right):
        told = is_tagged & is_unknown[side]
        likelihood[side[told], pairs.pos[told]] = 1
    ones = np.ones(len(pairs.left), np.float32)
    links = csr_array((ones, (pairs.left, pairs.right)), (len(likelihood),) * 2)
    for _ in range(_GUESSING_ROUNDS):
        is_unknown = ~likelihood.any(axis=1)
        # Whole votes add up to the same total in any order.
        votes = np.round(likelihood * 16)
        votes = (links @ votes + links.T @ votes)[is_unknown]
        likelihood[is_unknown] = (votes == votes.max(axis=1, keepdims=True)) & (votes > 0)
    likelihood[~likelihood.any(axis=1), PARTS_OF_SPEECH.index("x")] = 1
    return likelihood


def are_related(lexicon: Lexicon, first: str, second: str, pos: str) -> bool:
    """Whether the lexicon has the two as synonyms, or one step apart."""
    ours, theirs = set(lexicon.synsets(first, pos)), set(lexicon.synsets(second, pos))
    return any(
        synset in others
        or not others.isdisjoint(lexicon.hypernyms[synset] + lexicon.similar[synset])
        for synsets, others in ((ours, theirs), (theirs, ours))
        for synset in synsets
    )


def _choose(
    left: Ints, right: Ints, likelihood: Floats, readings: Readings, lexicon: Lexicon
) -> Bools:
    joint = likelihood[left] * likelihood[right]
    is_ambiguous = np.count_nonzero(joint, axis=1) > 1
    is_related = np.zeros(joint.shape, bool)
    for row, pos in np.argwhere((joint > 0) & is_ambiguous[:, None]).tolist():
        first, second = (readings.terms[readings.entry[side[row], pos]] for side in (left, right))
        is_related[row, pos] = are_related(lexicon, first, second, PARTS_OF_SPEECH[pos])
    best = joint.max(axis=1, keepdims=True)
    # Once the lexicon explains a pair, another reading has to be the likeliest to stand too.
    share = np.where(is_related.any(axis=1, keepdims=True), 1, _RUNNER_UP_SHARE)
    chosen: Bools = is_related | ((joint >= share * best) & (best > 0))
    return chosen


def tag(pairs: Pairs, readings: Readings, lexicon: Lexicon) -> tuple[Ints, Ints, Ints]:
    """Each reading of each row: the row, and the parts of speech of its left and right sides.

    The two differ only where the words share none, as in `decide` and `decision`.
    """
    tagged = np.flatnonzero(pairs.pos != UNKNOWN)
    untagged = np.flatnonzero(pairs.pos == UNKNOWN)
    likelihood = _with_guesses(readings.likelihood, pairs)
    chosen = _choose(pairs.left[untagged], pairs.right[untagged], likelihood, readings, lexicon)
    shared, shared_pos = np.nonzero(chosen)
    mixed = untagged[~chosen.any(axis=1)]
    likeliest = likelihood.argmax(axis=1)
    left_pos, right_pos = (
        np.concatenate([pairs.pos[tagged], shared_pos, likeliest[side[mixed]]], dtype=np.int8)
        for side in (pairs.left, pairs.right)
    )
    return np.concatenate([tagged, untagged[shared], mixed], dtype=np.int32), left_pos, right_pos
