import numpy as np
import pytest

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.annotate import Rater
from sensedb_build.annotate.rater import number_terms
from sensedb_build.resources.evidence import gather_evidence


@pytest.fixture(scope="session")
def rate():
    """Rates pairs of texts, by default with no embeddings."""

    def rate(pairs, *, pos=None, vectors=None, translations=None):
        terms, ids = number_terms(pairs)
        table = np.zeros((len(terms), 1), np.float32) if vectors is None else vectors(terms)
        tags = pos and np.array([PARTS_OF_SPEECH.index(tag) for tag in pos], np.int8)
        return Rater(gather_evidence(terms, table, False, translations)).rate(*ids, tags)

    return rate
