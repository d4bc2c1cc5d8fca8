"""Ties the paraphrases that were not clustered to their nearest senses."""

import numpy as np

from sensedb.vectors import unit
from sensedb_build.cluster.memberships import largest
from sensedb_build.run.jit import jit
from sensedb_build.similarity.learned_space import SetVectors, outsider_vectors
from sensedb_build.similarity.stack import MAX_WORDS, Stack
from sensedb_build.tables import Evidence, Floats, Ints

PLAIN_SHARE = 0.7  # of the embeddings' cosine, beside that of the vectors in context


def nearest_senses(
    evidence: Evidence,
    stack: Stack,
    vectors: SetVectors,
    memberships: Floats,
    owners: Ints,
    words: Ints,
) -> Ints:
    """For each of `words`, a column of `memberships`. `owners`, sorted, are the words' sets."""
    weights = memberships.transpose(0, 2, 1)
    plain = PLAIN_SHARE * unit(weights @ vectors.plain[:, 1:])
    in_context = unit(weights @ vectors.in_context[:, 1:])
    sizes = memberships.any(axis=1).sum(axis=1)
    nearest = np.empty(len(words), np.int32)
    for start in range(0, len(words), MAX_WORDS):
        block = slice(start, start + MAX_WORDS)
        bounds = owners[block].searchsorted(np.arange(len(memberships) + 1))
        read = outsider_vectors(evidence, stack, bounds, words[block])
        own = evidence.vectors[words[block]]
        _closest(own, read, plain, in_context, owners[block], sizes, nearest[block])
    return nearest


@jit
def _closest(
    own: Floats,
    read: Floats,
    plain: Floats,
    in_context: Floats,
    owners: Ints,
    sizes: Ints,
    nearest: Ints,
) -> None:
    closeness = np.empty(plain.shape[1], np.float32)
    for word, s in enumerate(owners):
        for sense in range(sizes[s]):
            total = np.float32(0)
            for axis in range(own.shape[1]):
                total += own[word, axis] * plain[s, sense, axis]
            for axis in range(read.shape[1]):
                total += read[word, axis] * in_context[s, sense, axis]
            closeness[sense] = total
        nearest[word] = largest(closeness[: sizes[s]])
