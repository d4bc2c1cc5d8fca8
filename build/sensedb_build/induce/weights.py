"""How much each clustered paraphrase counts towards the weight of its sense."""

import numpy as np

from sensedb_build.induce.fitted import load_fitted
from sensedb_build.similarity.in_context import SetVectors
from sensedb_build.tables import Floats

_LEAST_LOG_SHARE = -20  # Keeps every word's share above zero.


def importance_features(scores: Floats, zipf: Floats, vectors: SetVectors) -> dict[str, Floats]:
    """(sets, n) arrays. A word's own vectors lean to its commonest sense."""
    return {
        "score": scores,
        "frequency": zipf,
        "frequency squared": zipf**2,
        **{
            f"cosine with target, {name}": np.vecdot(reading[:, 1:], reading[:, :1])
            for name, reading in vectors._asdict().items()
        },
    }


def importance(scores: Floats, zipf: Floats, vectors: SetVectors) -> Floats:
    """(sets, n): a log-linear model. A sense's weight is its members' share of these values."""
    features, weights = importance_features(scores, zipf, vectors), load_fitted().importance
    logs = np.sum([weight * features[name] for name, weight in weights.items()], axis=0)
    logs = np.maximum(logs - logs.max(axis=1, keepdims=True), _LEAST_LOG_SHARE)
    return np.asarray(np.exp(logs), np.float32)
