"""Where two phrases differ: the tokens that they do not share, and the two that matter most.

`the top of` and `the bottom of` come down to `top` and `bottom`, their *focus*, of which the
lexicon and the dictionaries know more than of the phrases.
"""

import numpy as np

from sensedb_build.annotate.overlaps import Features
from sensedb_build.annotate.tokens import KINDS, NEGATION, NUMBER, Importance
from sensedb_build.annotate.vocabulary import Vocabulary
from sensedb_build.run.jit import jit
from sensedb_build.tables import UNKNOWN, Floats, Ints

_MAX_TOKENS = 24  # The rest of a longer phrase is left to its vector and its spelling.
_SHARED = 2.0  # above any cosine
_BASE_INTEREST = 0.5  # Two weighty words can be the focus even if they are not alike.
# The rows of the kernel's two results. Those of a side start with its unshared tokens of each kind.
_SHARED_WEIGHT, _SHARED_COUNT, _INFLECTED, _SAME_FIRST, _SAME_LAST = range(5)
_COUNT, _WEIGHT, _UNSHARED, _LOST, _MOST_LOST = range(len(KINDS), len(KINDS) + 5)


def align(
    vocabulary: Vocabulary, words: Importance, rows: Ints, vectors: Floats, terms: Ints
) -> tuple[Ints, Features]:
    """The focus of the (2, pairs) `terms`, which is UNKNOWN where either has no token of its own.

    Text `i` has the word vector `vectors[rows[i]]`. The meaning that an unshared token loses is
    its weight × (1 − its best cosine with an unshared token of the other side).
    """
    pairs = terms.shape[1]
    focus = np.full((2, pairs), UNKNOWN, np.int32)
    mutual = np.zeros((_SAME_LAST + 1, pairs), np.float32)
    sides = np.zeros((_MOST_LOST + 1, 2, pairs), np.float32)
    tokens, match = vocabulary.tokens, np.empty((2, _MAX_TOKENS), np.float32)
    about_words = (vocabulary.root, words.kind, words.weight, rows, vectors)
    _align(tokens.starts, tokens.ids, *about_words, terms, match, focus, mutual, sides)
    return focus, {
        "shared weight": mutual[_SHARED_WEIGHT],
        "shared tokens": mutual[_SHARED_COUNT],
        "shared tokens, inflected otherwise": mutual[_INFLECTED],
        "same first token": mutual[_SAME_FIRST],
        "same last token": mutual[_SAME_LAST],
        "has a focus": focus[0] != UNKNOWN,
        "odd number of negations": sides[NEGATION].sum(axis=0) % 2,
        "numbers differ": sides[NUMBER].min(axis=0) > 0,
        **{f"unshared {kind}s": sides[row] for row, kind in enumerate(KINDS)},
        "1 / tokens": 1 / sides[_COUNT],
        "weight": sides[_WEIGHT],
        "unshared weight": sides[_UNSHARED],
        "unshared share": sides[_UNSHARED] / sides[_WEIGHT],
        "meaning lost": sides[_LOST],
        "share of meaning lost": sides[_LOST] / sides[_WEIGHT],
        "most lost by one token": sides[_MOST_LOST],
    }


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
                    mutual[_SHARED_WEIGHT, pair] += weight[x]
                    mutual[_SHARED_COUNT, pair] += 1
                    mutual[_INFLECTED, pair] += x != y
                    mutual[_SAME_FIRST, pair] += i == 0 and j == 0
                    mutual[_SAME_LAST, pair] += i == count_a - 1 and j == count_b - 1

        best = 0.0
        for i in range(count_a):
            for j in range(count_b):
                if match[0, i] != _SHARED and match[1, j] != _SHARED:
                    x, y = tokens[a + i], tokens[b + j]
                    cosine = np.float32(0)
                    for axis in range(vectors.shape[1]):
                        cosine += vectors[row[x], axis] * vectors[row[y], axis]
                    cosine = max(cosine, np.float32(0))
                    match[0, i], match[1, j] = max(match[0, i], cosine), max(match[1, j], cosine)
                    interest = weight[x] * weight[y] * (_BASE_INTEREST + cosine)
                    if interest > best:
                        focus[0, pair], focus[1, pair] = x, y
                        best = interest

        for side in range(2):
            first, count = (b, count_b) if side else (a, count_a)
            sides[_COUNT, side, pair] = count
            for i in range(count):
                x = tokens[first + i]
                sides[_WEIGHT, side, pair] += weight[x]
                if match[side, i] != _SHARED:
                    lost = weight[x] * (1 - match[side, i])
                    sides[kind[x], side, pair] += 1
                    sides[_UNSHARED, side, pair] += weight[x]
                    sides[_LOST, side, pair] += lost
                    sides[_MOST_LOST, side, pair] = max(sides[_MOST_LOST, side, pair], lost)
