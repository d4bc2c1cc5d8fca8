"""Granularity for a similarity that is a probability: the clustering that agrees with it best.

Every two words in one sense gain their probability less a bar. One sense is scored like any
other number, so it needs no rule of its own.
"""

import math

import numpy as np

from sensedb_build.cluster.linkage import average_linkage, cut
from sensedb_build.cluster.memberships import count_labels, largest, normalize_rows, sum_rows
from sensedb_build.run.jit import jit
from sensedb_build.tables import Floats, Ints

# People draw finer lines among words that are all alike, but only so fine.
BASE_BAR, BAR_SLOPE, HIGHEST_BAR = 0.23, 0.48, 0.55
MAX_SWEEPS = 10
MEMBERSHIP_SLOPE = 11.0  # log odds for each unit of mean gain; fitted by maximum likelihood


def bars(probabilities: Floats) -> Floats:
    """(sets,): the probability above which two words are better together than apart."""
    n = probabilities.shape[1]
    means = (probabilities.sum(axis=2).sum(axis=1) - n) / max(n * (n - 1), 1)
    heights: Floats = np.minimum(BASE_BAR + BAR_SLOPE * means, HIGHEST_BAR)
    return heights


def pair_gains(probabilities: Floats) -> Floats:
    """(sets, n, n): what each pair gains by sharing a sense; a word gains nothing by itself."""
    others = 1 - np.eye(probabilities.shape[1], dtype=np.float32)
    gains: Floats = (probabilities - bars(probabilities)[:, None, None]) * others
    return gains


@jit
def agreement(gains: Floats, labels: Ints) -> float:
    total = 0.0
    for i in range(len(labels)):
        for j in range(i):
            total += gains[i, j] * (labels[i] == labels[j])
    return total


@jit
def linked(gains: Floats) -> Ints:
    """Labels from average linkage, which goes on as long as a merge gains."""
    merges, heights = average_linkage(gains)
    k = 1
    for height in heights:
        k += height < 0
    return cut(merges, k)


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
                if sums[sense, i] > sums[new, i] + 1e-5:
                    new = sense
            if new != old:
                labels[i] = new
                moves += 1
                for j in range(n):
                    sums[old, j] -= gains[i, j]
                    sums[new, j] += gains[i, j]
        if moves == 0:
            break
    close_gaps(labels)


@jit
def calibrated_memberships(gains: Floats, labels: Ints) -> Floats:
    """(n, senses): p(sense | word), from the word's mean gain with the sense's other words."""
    sizes = count_labels(labels)
    sums = sum_rows(gains, labels, len(sizes))
    memberships = np.empty((len(labels), len(sizes)), np.float32)
    for i in range(len(labels)):
        row = memberships[i]
        for sense in range(len(sizes)):
            others = max(sizes[sense] - (sense == labels[i]), 1.0)
            row[sense] = math.exp(MEMBERSHIP_SLOPE * sums[sense, i] / others)
        # A word's own sense stays its likeliest.
        row[labels[i]] = max(row[labels[i]], row[largest(row)] * 1.001)
    normalize_rows(memberships)
    return memberships


@jit
def close_gaps(labels: Ints) -> None:
    """Renumber the senses from 0, in order of appearance."""
    numbers = np.full(len(labels), -1, np.int32)
    used = 0
    for i in range(len(labels)):
        if numbers[labels[i]] < 0:
            numbers[labels[i]] = used
            used += 1
        labels[i] = numbers[labels[i]]
