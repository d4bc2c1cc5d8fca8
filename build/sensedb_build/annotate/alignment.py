"""Where two phrases differ: the tokens that they do not share, and the two that matter most.

`the top of` and `the bottom of` come down to `top` and `bottom`, their *focus*, of which the
lexicon and the dictionaries know more than of the phrases.
"""

from typing import NamedTuple

import numpy as np

from sensedb_build.annotate.tokens import KINDS, NEGATION, NUMBER, Importance
from sensedb_build.annotate.vocabulary import Vocabulary
from sensedb_build.resources.word_vectors import dot
from sensedb_build.run.jit import jit
from sensedb_build.tables import UNKNOWN, Floats, Ints

_MAX_TOKENS = 24  # The rest of a longer phrase is left to its vector and its spelling.
_SHARED = 2.0  # above any cosine


class Aligned(NamedTuple):
    focus: Ints  # (2, pairs) texts; UNKNOWN where either side has no token of its own
    mutual: Floats  # (pairs, features)
    sides: Floats  # (pairs, 2, features)


def align(
    vocabulary: Vocabulary, words: Importance, rows: Ints, vectors: Floats, terms: Ints
) -> Aligned:
    """Align the (2, pairs) `terms`. Text `i` has the word vector `vectors[rows[i]]`."""
    pairs = terms.shape[1]
    aligned = Aligned(
        np.full((2, pairs), UNKNOWN, np.int32),
        np.zeros((pairs, 8), np.float32),
        np.zeros((pairs, 2, KINDS + 7), np.float32),
    )
    tokens, match = vocabulary.tokens, np.empty((2, _MAX_TOKENS), np.float32)
    about_words = (vocabulary.root, words.kind, words.weight, rows, vectors)
    _align(tokens.starts, tokens.ids, *about_words, terms, match, *aligned)
    return aligned


@jit
def _align(
    starts: Ints,
    tokens: Ints,
    root: Ints,
    kind: Ints,
    weight: Floats,
    row: Ints,
    vectors: Floats,
    terms: Ints,
    match: Floats,
    focus: Ints,
    mutual: Floats,
    sides: Floats,
) -> None:
    """`match` is each token's best cosine with a token of the other side, or `_SHARED`."""
    for pair in range(terms.shape[1]):
        a, b = starts[terms[0, pair]], starts[terms[1, pair]]
        count_a = min(starts[terms[0, pair] + 1] - a, _MAX_TOKENS)
        count_b = min(starts[terms[1, pair] + 1] - b, _MAX_TOKENS)
        for i in range(max(count_a, count_b)):
            match[0, i] = match[1, i] = 0
        for i in range(count_a):
            for j in range(count_b):
                x, y = tokens[a + i], tokens[b + j]
                if root[x] == root[y] and match[0, i] != _SHARED and match[1, j] != _SHARED:
                    match[0, i] = match[1, j] = _SHARED
                    mutual[pair, 0] += weight[x]
                    mutual[pair, 1] += 0.5
                    mutual[pair, 2] += x != y
                    mutual[pair, 3] += i == 0 and j == 0
                    mutual[pair, 4] += i == count_a - 1 and j == count_b - 1

        best = 0.0
        for i in range(count_a):
            for j in range(count_b):
                if match[0, i] != _SHARED and match[1, j] != _SHARED:
                    x, y = tokens[a + i], tokens[b + j]
                    cosine = max(dot(vectors, row[x], row[y]), 0.0)
                    match[0, i], match[1, j] = max(match[0, i], cosine), max(match[1, j], cosine)
                    interest = weight[x] * weight[y] * (0.5 + cosine)
                    if interest > best:
                        focus[0, pair], focus[1, pair] = x, y
                        best = interest
        mutual[pair, 5] = best > 0

        for side in range(2):
            first, count = (b, count_b) if side else (a, count_a)
            total, own, lost, worst = 0.0, 0.0, 0.0, 0.0
            for i in range(count):
                x = tokens[first + i]
                total += weight[x]
                if match[side, i] != _SHARED:
                    sides[pair, side, kind[x]] += 1
                    own += weight[x]
                    lost += weight[x] * (1 - match[side, i])
                    worst = max(worst, weight[x] * (1 - match[side, i]))
            sides[pair, side, KINDS] = own
            sides[pair, side, KINDS + 1] = own / total
            sides[pair, side, KINDS + 2] = lost
            sides[pair, side, KINDS + 3] = lost / total
            sides[pair, side, KINDS + 4] = worst
            sides[pair, side, KINDS + 5] = total
            sides[pair, side, KINDS + 6] = 1 / count
        mutual[pair, 6] = int(sides[pair, 0, NEGATION] + sides[pair, 1, NEGATION]) & 1
        mutual[pair, 7] = min(sides[pair, 0, NUMBER], sides[pair, 1, NUMBER]) > 0
