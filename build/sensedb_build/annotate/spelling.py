"""How alike two texts are spelled."""

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq, Postfix, Prefix
from rapidfuzz.process import cpdist

from sensedb_build.annotate.overlaps import Features

_LONG_AFFIX = 8  # letters; a longer shared start or end says no more


def compare_spellings(texts: NDArray[np.object_]) -> Features:
    """Describe the (2, pairs) strings by their shared start, shared end and common subsequence."""
    left, right = texts.tolist()
    start, end, common = (
        cpdist(left, right, scorer=measure.similarity, dtype=np.float32)
        for measure in (Prefix, Postfix, LCSseq)
    )
    lengths = np.array([list(map(len, left)), list(map(len, right))], np.float32).clip(1)
    return {
        "shared start": start.clip(0, _LONG_AFFIX),
        "shared end": end.clip(0, _LONG_AFFIX),
        "1 / (1 + edits)": 1 / (1 + lengths.sum(axis=0) - 2 * common),
        "letters in common": 2 * common / lengths.sum(axis=0),
        "log letters": np.log(lengths),
        "own letters in common": common / lengths,
        "own letters in the shared start": start / lengths,
        "own letters in the shared end": end / lengths,
        "within the other": common == lengths,
    }
