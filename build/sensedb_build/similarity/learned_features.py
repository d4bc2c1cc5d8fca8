"""What the same-sense network sees of each pair of a target's paraphrases."""

from functools import lru_cache

import numpy as np

from sensedb.vectors import unit
from sensedb_build.similarity.in_context import Context
from sensedb_build.similarity.sheet_features import listing_features, own_sense_features
from sensedb_build.similarity.sparse import sparse_cosine
from sensedb_build.similarity.stack import Stack
from sensedb_build.tables import UNKNOWN, Evidence, Floats, Ints

WALK_SHARPNESS = 3.0  # A step is e times less likely for each third less of similarity.

# Named arrays: (sets, n, n) for a pair, (sets, n) for each of its words, (sets,) for the set.
Features = dict[str, Floats]


def describe(evidence: Evidence, stack: Stack, context: Context, *, own_senses: bool) -> Features:
    """The features of sets of two or more. A name starts with its kind of evidence."""
    words, n, vectors = stack.words, stack.members.shape[1], context.vectors
    ids = evidence.background_id[stack.members]
    is_same = (ids[:, :, None] == ids[:, None, :]) & (ids != UNKNOWN)[:, None, :]
    translations = np.sqrt(sparse_cosine(evidence.forward, words))
    polysemy = np.log1p(evidence.forward.indptr[words + 1] - evidence.forward.indptr[words])
    features = {
        **_geometry("embedding", vectors.plain),
        **_geometry("neighbours", vectors.by_neighbours),
        **_geometry("senses", vectors.by_senses),
        "neighbours known": vectors.by_neighbours[:, 1:].any(axis=2),
        "senses known": vectors.by_senses[:, 1:].any(axis=2),
        **listing_features(context),
        **own_sense_features(context, is_withheld=not own_senses),
        "translations shared": translations[:, 1:, 1:],
        "translations shared with target": translations[:, 0, 1:],
        "translations count": polysemy[:, 1:],
        "translations count of target": polysemy[:, 0],
        "word same lemma": is_same,
        "word frequency": evidence.zipf[stack.members],
        "word frequency of target": evidence.zipf[stack.targets],
        "set size": np.full(len(words), np.log(n)),
        **{f"set part of speech {pos}": stack.pos == pos for pos in range(3)},
    }
    features["walk"] = _walks(
        np.sum(
            [features[f"{name} cosine"] for name in ("embedding", "neighbours", "senses")], axis=0
        )
    )
    return features


def by_pair(features: Features) -> Floats:
    """(sets, pairs, columns), in the order of `pairs`. Two words' values give a sum and a gap."""
    sets, n = features["word frequency"].shape
    first, second = pairs(n)
    of_pairs, of_words, of_sets = (
        np.stack([v for v in features.values() if v.ndim == axes], axis=-1, dtype=np.float32)
        for axes in (3, 2, 1)
    )
    left, right = of_words.take(first, axis=1), of_words.take(second, axis=1)
    columns = [
        of_pairs.reshape(sets, n * n, -1).take(first * n + second, axis=1),
        left + right,
        np.abs(left - right),
        np.broadcast_to(of_sets[:, None], (sets, len(first), of_sets.shape[1])),
    ]
    return np.concatenate(columns, axis=2)


@lru_cache(maxsize=64)
def pairs(n: int) -> tuple[Ints, Ints]:
    first, second = np.triu_indices(n, 1)
    return first, second


def _geometry(name: str, vectors: Floats) -> Features:
    """Cosines as they are and from the set's centre, and how close words are in general."""
    gram = vectors @ vectors.transpose(0, 2, 1)
    cosines = gram[:, 1:, 1:].copy()
    n = cosines.shape[1]
    means = cosines.mean(axis=2)
    centred = cosines - means[:, :, None] - means[:, None, :] + means.mean(axis=1)[:, None, None]
    lengths = np.sqrt(np.maximum(centred.diagonal(axis1=1, axis2=2), 1e-4))
    others = cosines * (1 - np.eye(n, dtype=np.float32))
    typical = others.sum(axis=2) / (n - 1)
    mean = typical.mean(axis=1)
    mean_square = np.square(others).sum(axis=2).mean(axis=1) / (n - 1)
    return {
        f"{name} cosine": cosines,
        f"{name} centred": centred / (lengths[:, :, None] * lengths[:, None, :]),
        f"{name} with target": gram[:, 0, 1:],
        f"{name} with others": typical,
        f"{name} with nearest": others.max(axis=2),
        f"{name} mean": mean,
        f"{name} spread": np.sqrt(np.maximum(mean_square - mean**2, 1e-4)),
    }


def _walks(similarity: Floats) -> Floats:
    """How alike two words' destinations are after three random steps through the set."""
    is_self = np.eye(similarity.shape[1], dtype=np.bool_)
    nearest = np.where(is_self, -np.inf, similarity).max(axis=2, keepdims=True)
    steps = unit(np.exp(WALK_SHARPNESS * np.minimum(similarity - nearest, 0)))
    ends = unit(steps @ steps @ steps)
    return ends @ ends.transpose(0, 2, 1)
