import random
from functools import cache

import numpy as np
import pytest
from scipy.sparse import random_array

from sensedb_build.annotate.overlaps import Overlaps, View
from sensedb_build.annotate.spelling import Spelling
from sensedb_build.tables import UNKNOWN


def test_overlaps_are_dot_products_within_a_part_of_speech():
    chance = np.random.default_rng(0)
    a, b = (random_array((30, 40), density=0.2, format="csr", dtype="f4", rng=n) for n in (1, 2))
    tags = chance.integers(UNKNOWN, 2, 40)
    left, right = chance.integers(UNKNOWN, 30, (2, 500), dtype=np.int32)
    pos = chance.integers(UNKNOWN, 2, 500, dtype=np.int8)
    found = Overlaps([View(a, b, tags), View(a, a)])(left, right, pos)

    known = ((left != UNKNOWN) & (right != UNKNOWN))[:, None]
    heard = (tags == pos[:, None]) | (tags == UNKNOWN) | (pos[:, None] == UNKNOWN)
    cells = [a[left].toarray() * b[right].toarray() * heard, (a[left] * a[right]).toarray()]
    for view, products in enumerate(cells):
        np.testing.assert_allclose(found[:, view, 0], (products * known).sum(axis=1), rtol=1e-5)
        assert np.array_equal(found[:, view, 1], np.count_nonzero(products * known, axis=1))


def test_spelling_finds_the_longest_common_subsequence():
    @cache
    def longest(a, b):
        if not (a and b):
            return 0
        return (
            1 + longest(a[1:], b[1:]) if a[0] == b[0] else max(longest(a[1:], b), longest(a, b[1:]))
        )

    chance = random.Random(0)
    texts = ["".join(chance.choices("abc", k=length)) for length in [*range(1, 20), 62, 63]]
    left, right = np.indices((len(texts), len(texts)), np.int32).reshape(2, -1)
    _, sides = Spelling(texts)(left, right)
    expected = [
        longest(texts[a], texts[b]) / (len(texts[a]) + 0.1)
        for a, b in zip(left, right, strict=True)
    ]
    assert sides[:, 0, 0].tolist() == pytest.approx(expected)
