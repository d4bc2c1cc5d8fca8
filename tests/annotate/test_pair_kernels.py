import numpy as np
import pytest
from scipy.sparse import random_array

from sensedb_build.annotate.overlaps import Overlaps, View
from sensedb_build.annotate.spelling import compare_spellings
from sensedb_build.tables import UNKNOWN


def test_overlaps_are_dot_products_within_a_part_of_speech():
    chance = np.random.default_rng(0)
    a, b = (random_array((30, 40), density=0.2, format="csr", dtype="f4", rng=n) for n in (1, 2))
    tags = chance.integers(UNKNOWN, 2, 40)
    left, right = chance.integers(UNKNOWN, 30, (2, 500), dtype=np.int32)
    pos = chance.integers(UNKNOWN, 2, 500, dtype=np.int8)
    found = Overlaps({"ab": View(a, b, tags, directed=True), "aa": View(a, a)})(
        np.stack([left, right]), pos
    )

    known = ((left != UNKNOWN) & (right != UNKNOWN))[:, None]
    heard = (tags == pos[:, None]) | (tags == UNKNOWN) | (pos[:, None] == UNKNOWN)
    cells = [(a[left] * b[right]) * heard, (a[right] * b[left]) * heard, a[left] * a[right]]
    for products, each in zip([*found["ab"], found["aa"]], cells, strict=True):
        np.testing.assert_allclose(products, (each * known).sum(axis=1), rtol=1e-5)


def test_spelling_finds_the_longest_common_subsequence():
    found = compare_spellings(np.array([["colour", "naïve"], ["color", "x" * 100]], object))
    assert found["shared start"].tolist() == [4, 0]
    assert found["own letters in common"][:, 0].tolist() == pytest.approx([5 / 6, 1])
    assert found["within the other"].tolist() == [[False, False], [True, False]]
