"""How much each clustered paraphrase counts for its sense. Arrays are (sets, n)."""

import numpy as np

from sensedb_build.tables import Floats

SCORE_STEP = 0.5  # a paraphrase that scores this much higher counts e times as much
LEAST_LOG_SHARE = -2.5  # so that the many weak paraphrases of a rare sense still add up
SUPPORT = 12.0
FREQUENCY_WEIGHT, HIGHEST_ZIPF = 0.3, 5.0


def support(scores: Floats) -> Floats:
    """What a word lends its sense against `absorb_weak`. A long list asks more of a sense."""
    shares = _merit(scores)
    values: Floats = shares / shares.sum(axis=1, keepdims=True) * (SUPPORT * scores.shape[1] ** 0.5)
    return values


def importance(scores: Floats, zipf: Floats) -> Floats:
    """A sense's weight is its share of this: a common sense has good and common paraphrases."""
    values: Floats = _merit(scores) * np.exp(FREQUENCY_WEIGHT * np.minimum(zipf, HIGHEST_ZIPF))
    return values


def _merit(scores: Floats) -> Floats:
    """Relative to the entry's best, since tables differ in how they score."""
    behind = (scores - scores.max(axis=1, keepdims=True)) / SCORE_STEP
    merit: Floats = np.exp(np.maximum(behind, LEAST_LOG_SHARE))
    return merit
