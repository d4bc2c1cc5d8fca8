"""How much each clustered paraphrase counts for its sense. Arrays are (sets, n)."""

import numpy as np

from sensedb_build.tables import Floats

SCORE_STEP = 0.5  # a paraphrase that scores this much higher counts e times as much
LEAST_LOG_SHARE = -2.5  # so that the many weak paraphrases of a rare sense still add up
SUPPORT = 12.0
# Fitted to how often people propose each sense's words as substitutes.
SCORE_WEIGHT, ZIPF_WEIGHT, COSINE_WEIGHT, HIGHEST_ZIPF = 1.2, 0.45, 2.4, 5.0


def support(scores: Floats) -> Floats:
    """What a word lends its sense against `absorb_weak`. A long list asks more of a sense."""
    # Relative to the entry's best, since tables differ in how they score.
    behind = (scores - scores.max(axis=1, keepdims=True)) / SCORE_STEP
    shares = np.exp(np.maximum(behind, LEAST_LOG_SHARE))
    values: Floats = shares / shares.sum(axis=1, keepdims=True) * (SUPPORT * scores.shape[1] ** 0.5)
    return values


def importance(scores: Floats, zipf: Floats, vectors: Floats) -> Floats:
    """A sense's weight is its share of this. `vectors` are the target's, then its paraphrases'.

    A word's own vector leans to its commonest sense, which also has good and common paraphrases.
    """
    logs = (
        SCORE_WEIGHT * scores
        + ZIPF_WEIGHT * np.minimum(zipf, HIGHEST_ZIPF)
        + COSINE_WEIGHT * np.vecdot(vectors[:, 1:], vectors[:, :1])
    )
    values: Floats = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -20))
    return values
