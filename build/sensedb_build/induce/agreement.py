"""Correlation clustering: choosing senses when the similarity is a probability.

A pair's *gain* is its probability of sharing a sense, less a threshold. A clustering's *agreement*
is the sum of the gains of the pairs within its clusters. One sense is scored like any other number.
"""

import math

import numpy as np

from sensedb_build.cluster.memberships import (
    OWN_LEAD,
    count_labels,
    largest,
    normalize_rows,
    sum_rows,
)
from sensedb_build.run.jit import jit
from sensedb_build.tables import Floats, Ints

MAX_SWEEPS = 10
LEAST_IMPROVEMENT = 1e-4  # Smaller differences in agreement are rounding errors.


@jit
def agreement(gains: Floats, labels: Ints) -> float:
    total = 0.0
    for i in range(len(labels)):
        for j in range(i):
            total += gains[i, j] * (labels[i] == labels[j])
    return total


@jit
def refine(gains: Floats, labels: Ints) -> None:
    """Move each word, in place, to the sense where it gains most, which may be a new one."""
    n = len(labels)
    sums = sum_rows(gains, labels, n)
    for _ in range(MAX_SWEEPS):
        moves = 0
        for i in range(n):
            old = new = labels[i]
            for sense in range(n):
                if sums[sense, i] > sums[new, i] + LEAST_IMPROVEMENT:
                    new = sense
            if new != old:
                labels[i] = new
                moves += 1
                for j in range(n):
                    sums[old, j] -= gains[i, j]
                    sums[new, j] += gains[i, j]
        if moves == 0:
            break
    _close_gaps(labels)


@jit
def calibrated_memberships(gains: Floats, labels: Ints, sharpness: float) -> Floats:
    """(n, senses): p(sense | word), a softmax of the word's mean gain with each sense's others."""
    sizes = count_labels(labels)
    sums = sum_rows(gains, labels, len(sizes))
    memberships = np.empty((len(labels), len(sizes)), np.float32)
    for i in range(len(labels)):
        row = memberships[i]
        for sense in range(len(sizes)):
            others = max(sizes[sense] - (sense == labels[i]), 1.0)
            row[sense] = math.exp(sharpness * sums[sense, i] / others)
        # A word's own sense stays its likeliest.
        row[labels[i]] = max(row[labels[i]], row[largest(row)] * OWN_LEAD)
    normalize_rows(memberships)
    return memberships


@jit
def _close_gaps(labels: Ints) -> None:
    """Renumber the senses from 0, in order of appearance."""
    numbers = np.full(len(labels), -1, np.int32)
    used = 0
    for i in range(len(labels)):
        if numbers[labels[i]] < 0:
            numbers[labels[i]] = used
            used += 1
        labels[i] = numbers[labels[i]]
