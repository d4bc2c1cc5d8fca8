"""Tidies a build's senses for reading: none that is slight, and none too like another."""

from typing import NamedTuple

import numpy as np

from sensedb_build.cluster.memberships import count_labels, largest, sum_rows
from sensedb_build.induce.agreement import calibrated_memberships, close_gaps
from sensedb_build.run.jit import jit
from sensedb_build.similarity.learned_space import SetVectors
from sensedb_build.tables import Floats, Ints

NEAR_PROBABILITY, PROBABILITY_WEIGHT = 0.37, 0.8  # senses this likely to be one read as one
# Cosines in context that mark unrelated words, and shades of one meaning.
UNRELATED_COSINE, UNRELATED_WEIGHT = 0.42, 1.5
SHADE_COSINE, SHADE_WEIGHT = 0.6, 3.0
FEW_SENSES = 5
FAR = 0.3
CLEAR_ODDS = 2.4  # of a word's own sense against its next; below them, both would be stored


class Tidying(NamedTuple):
    """What `absorb_weak` goes by, for a stack of sets."""

    distances: Floats  # (sets, n, n); negative for words that are closer than two senses can be
    support: Floats  # (sets, n)
    stray_distance: float  # a word of a dissolved sense that is this far from all others joins none

    @classmethod
    def none(cls, probabilities: Floats) -> "Tidying":
        """Every sense stands."""
        return cls(np.zeros_like(probabilities), np.full_like(probabilities[:, 0], np.inf), np.inf)


def pair_distances(probabilities: Floats, vectors: SetVectors) -> Floats:
    """The probability compares words within their set, so two outliers can seem to belong together.

    Their cosine tells those from near-synonyms.
    """
    words, is_known = vectors.in_context[:, 1:], vectors.is_known[:, 1:]
    cosines = words @ words.transpose(0, 2, 1)
    apart = UNRELATED_WEIGHT * np.maximum(UNRELATED_COSINE - cosines, 0)
    apart -= SHADE_WEIGHT * np.maximum(cosines - SHADE_COSINE, 0)
    apart *= is_known[:, :, None] * is_known[:, None, :]
    unlikely = np.log(NEAR_PROBABILITY / np.maximum(probabilities, 1e-4))
    return np.asarray(PROBABILITY_WEIGHT * unlikely + apart, np.float32)


@jit
def set_apart(distances: Floats, labels: Ints) -> None:
    """Give a sense of its own, in place, to each word that is far from the rest of its sense."""
    sizes = count_labels(labels)
    sums = sum_rows(distances, labels, len(sizes))
    used = len(sizes)
    for i in range(len(labels)):
        sense = labels[i]
        if sizes[sense] > 1 and sums[sense, i] - distances[i, i] > FAR * (sizes[sense] - 1):
            labels[i] = used
            used += 1
            sizes[sense] -= 1
            for j in range(len(labels)):
                sums[sense, j] -= distances[i, j]
    close_gaps(labels)


@jit
def absorb_weak(distances: Floats, support: Floats, labels: Ints) -> Floats:
    """Dissolve, in place and weakest first, the senses that are too slight to stand apart.

    A sense stands if its words' `support`, times its mean distance from the nearest sense,
    is at least 1, or more where senses are many. So one strong word far from the rest survives,
    and a near-duplicate does not.

    Returns each word's distance from the sense that it was last moved to, or 0.
    """
    n = len(labels)
    misfit = np.zeros(n, np.float32)
    for _ in range(n):
        sizes = count_labels(labels)
        k = len(sizes)
        sums = sum_rows(distances, labels, k)
        between, totals = np.zeros((k, k), np.float32), np.zeros(k, np.float32)
        for i in range(n):
            totals[labels[i]] += support[i]
            for other in range(k):
                between[labels[i], other] += sums[other, i] / (sizes[labels[i]] * sizes[other])
        weakest, least = -1, max(k / FEW_SENSES, 1.0) ** 2
        for sense in range(k):
            for other in range(k):
                strength = totals[sense] * max(between[sense, other], 1e-3)
                if other != sense and strength < least:
                    weakest, least = sense, strength
        if weakest < 0:
            break
        for i in range(n):
            if labels[i] == weakest:
                for sense in range(k):
                    totals[sense] = -np.inf if sense == weakest else -sums[sense, i] / sizes[sense]
                labels[i] = largest(totals)
                misfit[i] = -totals[labels[i]]
        close_gaps(labels)
    return misfit


@jit
def absorb_unclear(gains: Floats, labels: Ints) -> None:
    """Dissolve, in place, each sense that no word clearly belongs to: it only repeats others."""
    for _ in range(len(labels)):
        memberships = calibrated_memberships(gains, labels)
        rivals = np.empty_like(labels)
        best_odds = np.zeros(memberships.shape[1], np.float32)
        for i, sense in enumerate(labels):
            own, memberships[i, sense] = memberships[i, sense], 0
            rivals[i] = largest(memberships[i])
            best_odds[sense] = max(best_odds[sense], own / (memberships[i, rivals[i]] + 1e-6))
        unclear = largest(-best_odds)
        if best_odds[unclear] >= CLEAR_ODDS:
            break
        for i in range(len(labels)):
            if labels[i] == unclear:
                labels[i] = rivals[i]
        close_gaps(labels)
