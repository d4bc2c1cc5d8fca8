import numpy as np
import pytest

from sensedb.errors import InputError
from sensedb_build.sources.encoder import Encoder

TEXTS = ["wombat", "charabanc", "put up with", "x", "antidisestablishmentarianism"]


def test_integers_keep_the_vectors_and_their_independence_of_the_batch():
    try:
        exact, rounded = Encoder(), Encoder(in_integers=True)
    except InputError as error:
        pytest.skip(str(error))
    vectors = rounded.encode(TEXTS)
    assert np.vecdot(vectors, exact.encode(TEXTS)).min() > 0.97
    assert np.array_equal(vectors, [rounded.encode([text])[0] for text in TEXTS])
    assert rounded.checksum != exact.checksum
