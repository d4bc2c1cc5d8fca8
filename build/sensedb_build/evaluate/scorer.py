"""Paired F, V-measure and adjusted Rand index, as Cocos and Callison-Burch (2016) score them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensedb.labels import parse_pos
from sensedb.text import normalize
from sensedb_build.tables import Bools, Ints, WordList

Target = tuple[str, str]  # a word and its part of speech
Clustering = Sequence[Collection[str]]


class Score(NamedTuple):
    """One target's clusters against its gold, or the weighted mean of many such."""

    f: float
    precision: float
    recall: float
    v: float
    homogeneity: float
    completeness: float
    ari: float
    clusters: float
    gold_clusters: float


def by_target(lines: Iterable[WordList]) -> dict[Target, list[list[str]]]:
    """Group clusters or candidate sets by their target, in file order, with text normalised."""
    grouped: dict[Target, list[list[str]]] = {}
    for word, pos, words in lines:
        distinct = list(dict.fromkeys(map(normalize, words)))
        grouped.setdefault((normalize(word), parse_pos(pos)), []).append(distinct)
    return grouped


def score_targets(
    gold: Mapping[Target, Clustering], predicted: Mapping[Target, Clustering]
) -> dict[Target, Score]:
    """Score each target whose clusters share a word with its gold."""
    scores = {target: score(gold[target], predicted.get(target, ())) for target in gold}
    return {target: value for target, value in scores.items() if value is not None}


def score(gold: Clustering, predicted: Clustering) -> Score | None:
    """Score the words that both sides have; None if there is none. Clusters may overlap."""
    words = sorted(set().union(*gold) & set().union(*predicted))
    if not words:
        return None
    return score_members(membership_matrix(words, gold), membership_matrix(words, predicted))


def membership_matrix(words: Sequence[str], clustering: Clustering) -> Bools:
    """(words, clusters): whether the word is in the cluster."""
    row_of = {word: row for row, word in enumerate(words)}
    members = np.zeros((len(words), len(clustering)), dtype=np.bool_)
    for column, cluster in enumerate(clustering):
        members[[row_of[word] for word in cluster if word in row_of], column] = True
    return members


def score_members(gold: Bools, predicted: Bools) -> Score:
    """Score two (words, clusters) matrices, in each of which every word has a cluster."""
    gold, predicted = gold[:, gold.any(axis=0)], predicted[:, predicted.any(axis=0)]
    gold_pairs, predicted_pairs = _pairs(gold), _pairs(predicted)
    shared = _count_pairs(gold_pairs & predicted_pairs)
    precision = shared / _count_pairs(predicted_pairs)
    recall = shared / _count_pairs(gold_pairs)

    table = _contingency(gold, predicted)
    gold_entropy, predicted_entropy = _entropy(table.sum(axis=1)), _entropy(table.sum(axis=0))
    information = max(gold_entropy + predicted_entropy - _entropy(table), 0.0)
    homogeneity = information / gold_entropy if gold_entropy else 1.0
    completeness = information / predicted_entropy if predicted_entropy else 1.0
    return Score(
        f=_harmonic_mean(precision, recall),
        precision=precision,
        recall=recall,
        v=_harmonic_mean(homogeneity, completeness),
        homogeneity=homogeneity,
        completeness=completeness,
        ari=_adjusted_rand_index(gold_pairs, predicted_pairs),
        clusters=predicted.shape[1],
        gold_clusters=gold.shape[1],
    )


def average(scores: Iterable[Score]) -> Score:
    """The mean over targets, with each metric weighted by the number of gold clusters."""
    table = np.array(list(scores), dtype=np.float64)
    return Score(*_weighted_means(table, np.ones((1, len(table))))[0].tolist())


def bootstrap(scores: Iterable[Score], seed: int = 0, draws: int = 2000) -> tuple[Score, Score]:
    """The ends of the 95% interval of `average`, from resampling the targets."""
    table = np.array(list(scores), dtype=np.float64)
    uniform = np.full(len(table), 1 / len(table))
    counts = np.random.default_rng(seed).multinomial(len(table), uniform, size=draws)
    low, high = np.quantile(_weighted_means(table, counts.astype(float)), [0.025, 0.975], axis=0)
    return Score(*low.tolist()), Score(*high.tolist())


def _weighted_means(table: NDArray[np.float64], counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """(samples, fields): the mean `Score` of each sample of the targets.

    `table` is (targets, fields), and `counts` (samples, targets) is how often each was drawn.
    Metrics are weighted by the number of gold clusters; the numbers of clusters are not.
    """
    sizes = Score._fields.index("clusters")
    weights = counts * table[:, Score._fields.index("gold_clusters")]
    metrics = weights @ table[:, :sizes] / weights.sum(axis=1, keepdims=True)
    return np.hstack([metrics, counts @ table[:, sizes:] / counts.sum(axis=1, keepdims=True)])


def _pairs(members: Bools) -> Bools:
    """Which words share a cluster. As in SemEval-2010, a cluster of one pairs with itself."""
    counts = members.astype(np.float32)
    pairs: Bools = counts @ counts.T > 0
    np.fill_diagonal(pairs, members[:, counts.sum(axis=0) == 1].any(axis=1))
    return pairs


def _count_pairs(pairs: Bools) -> int:
    return int(np.count_nonzero(pairs) + np.count_nonzero(pairs.diagonal())) // 2


def _contingency(gold: Bools, predicted: Bools) -> Ints:
    """(gold clusters, predicted clusters): the counts of words from which V is computed.

    A word in several clusters counts several times: its nth gold cluster goes with its nth
    predicted one, and the shorter list repeats its last. So V depends on the clusters' order.
    """
    lengths = np.maximum(gold.sum(axis=1), predicted.sum(axis=1))
    word, turn = np.nonzero(np.arange(lengths.max()) < lengths[:, None])

    def labels(members: Bools) -> Ints:
        counts = members.sum(axis=1)
        firsts = counts.cumsum() - counts
        chosen: Ints = members.nonzero()[1][firsts[word] + np.minimum(turn, counts[word] - 1)]
        return chosen

    rows, columns = gold.shape[1], predicted.shape[1]
    cells = labels(gold) * columns + labels(predicted)
    return np.bincount(cells, minlength=rows * columns).reshape(rows, columns)


def _entropy(counts: Ints) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-shares @ np.log(shares))


def _adjusted_rand_index(gold: Bools, predicted: Bools) -> float:
    """(both - e) / ((a + b) / 2 - e), where e = ab / N, or 1 if the divisor is 0.

    Of the N pairs of distinct words, a share a gold cluster, b a predicted one, and `both` do both.
    Counting pairs makes it independent of the order of overlapping clusters.
    """
    distinct = np.triu_indices(len(gold), 1)
    a, b, both = (int(pairs[distinct].sum()) for pairs in (gold, predicted, gold & predicted))
    expected = a * b / max(len(distinct[0]), 1)
    most = (a + b) / 2
    return (both - expected) / (most - expected) if most != expected else 1.0


def _harmonic_mean(a: float, b: float) -> float:
    return 2 * a * b / (a + b) if a + b else 0.0
