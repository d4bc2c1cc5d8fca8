"""Measures of a ranking, of predicted relations and of their calibration."""

import zlib
from collections.abc import Sequence

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import f1_score

from sensedb.labels import RELATIONS
from sensedb_build.tables import Bools, Floats, Ints

Measures = dict[str, float]
Table = dict[str, Measures]  # by method

GOOD_RATINGS = (3, 4, 4.5)
DEPTHS = (1, 5, 10)
_CONFIDENCE_BINS = 10


def fold_of(texts: Sequence[str], folds: int) -> Ints:
    return np.array([zlib.crc32(text.encode()) % folds for text in texts])


def spearman(predicted: Floats, rated: Floats) -> float:
    """Spearman's ρ; 0 where one side is constant."""
    return float(spearmanr(predicted, rated)[0]) if np.ptp(predicted) and np.ptp(rated) else 0.0


def ranking_measures(phrases: Sequence[str], predicted: Floats, rated: Floats) -> Measures:
    """MRR and AP, averaged over the phrases that have a good paraphrase; P@k at the first rating.

    Tied predictions are put in a random order, so that the file's order counts for nothing.
    """
    phrase = np.unique(phrases, return_inverse=True)[1]
    order = np.lexsort((np.random.default_rng(0).random(len(rated)), -predicted, phrase))
    lists = np.split(rated[order], np.flatnonzero(np.diff(phrase[order])) + 1)
    measures = {}
    for least in GOOD_RATINGS:
        good = [ratings >= least for ratings in lists if ratings.max() >= least]
        measures[f"mrr@{least}"] = _mean([1 / (hits.argmax() + 1) for hits in good])
        measures[f"ap@{least}"] = _mean([_average_precision(hits) for hits in good])
    good = [ratings >= GOOD_RATINGS[0] for ratings in lists if ratings.max() >= GOOD_RATINGS[0]]
    return measures | {f"p@{k}": _mean([hits[:k].mean() for hits in good]) for k in DEPTHS}


def relation_measures(predicted: Ints, labelled: Ints) -> Measures:
    each = f1_score(
        labelled, predicted, labels=range(len(RELATIONS)), average=None, zero_division=0
    )
    return {
        "accuracy": float(np.mean(predicted == labelled)),
        "macro_f1": float(each.mean()),
        **dict(zip(RELATIONS, each.tolist(), strict=True)),
    }


def calibration_error(probability: Floats, happened: Bools) -> float:
    """The mean gap between a probability and how often it came true, over ten bins."""
    bins = np.minimum(probability * _CONFIDENCE_BINS, _CONFIDENCE_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, probability - happened)).sum() / len(bins))


def pairwise_accuracy(lower: Floats, higher: Floats) -> float:
    """The share of pairs in the right order, a tie counting as half."""
    return float(np.mean((1 + np.sign(higher - lower)) / 2))


def _average_precision(hits: Bools) -> float:
    return float(np.mean(hits.cumsum()[hits] / (np.flatnonzero(hits) + 1)))


def _mean(values: Sequence[float]) -> float:
    return float(np.mean(values)) if values else 0.0
