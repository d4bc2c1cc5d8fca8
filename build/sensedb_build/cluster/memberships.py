"""Between soft memberships, (words, clusters), and labels, (words,)."""

import numpy as np

from sensedb_build.run.jit import jit
from sensedb_build.tables import Bools, Floats, Ints

NEAR_BEST = 0.99  # the threshold in the code of the paper's authors
OWN_LEAD = 1.001  # By this factor a word's own cluster stays ahead of one that ties with it.


def near_best(memberships: Floats) -> Bools:
    """(words, clusters): whether a membership is at least `NEAR_BEST` times the word's highest."""
    chosen: Bools = memberships >= NEAR_BEST * memberships.max(axis=1, keepdims=True)
    return chosen


@jit
def largest(values: Floats) -> int:
    """The index of the first largest value."""
    best, top = 0, values[0]
    for i in range(len(values)):
        if values[i] > top:
            best, top = i, values[i]
    return best


@jit
def best_labels(memberships: Floats) -> Ints:
    """Each word's likeliest cluster."""
    labels = np.empty(len(memberships), np.int32)
    for i in range(len(labels)):
        labels[i] = largest(memberships[i])
    return labels


@jit
def count_labels(labels: Ints) -> Floats:
    """The size of each cluster, up to the last that has a word."""
    k = 0
    for label in labels:
        k = max(k, label + 1)
    sizes = np.zeros(k, np.float32)
    for label in labels:
        sizes[label] += 1
    return sizes


@jit
def sum_rows(matrix: Floats, labels: Ints, k: int) -> Floats:
    """(k, columns): the sum of the rows that carry each label. A negative label is left out."""
    sums = np.zeros((k, matrix.shape[1]), np.float32)
    for i in range(len(matrix)):
        if labels[i] >= 0:
            total, row = sums[labels[i]], matrix[i]
            for j in range(len(row)):
                total[j] += row[j]
    return sums


@jit
def normalize_rows(matrix: Floats) -> None:
    """Scale each row, in place, to sum to 1."""
    for i in range(len(matrix)):
        row = matrix[i]
        total = np.float32(0)
        for j in range(len(row)):
            total += row[j]
        for j in range(len(row)):
            row[j] /= total
