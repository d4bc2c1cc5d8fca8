"""Training evidence for the network that serves embeddings other than the default encoder's."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from sensedb.vectors import unit
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.tables import UNKNOWN, Evidence
from training.senses_data import Example

# A width, how much all words have in common, how much noise each has, the share of words
# without a vector, and whether the background knows the language.
DISTORTIONS = (
    (300, 0.3, 0.6, 0.1, True),
    (50, 0.0, 0.0, 0.1, True),
    (100, 1.2, 0.3, 0.0, True),
    (300, 0.2, 1.0, 0.2, True),
    (300, 0.3, 0.8, 0.2, False),
    (200, 0.0, 0.4, 0.0, False),
    (100, 0.9, 0.3, 0.1, False),
)
PLANTED_SETS, PLANTED_WIDTH = 1000, 32


def distorted(evidence: Evidence) -> Iterator[Evidence]:
    """The same words, with vectors as other models might give them."""
    random = np.random.default_rng(0)
    centred = evidence.vectors[:]
    centred = unit(centred - centred.mean(axis=0))
    for width, common, noise, missing, is_english in DISTORTIONS:
        vectors = unit(centred @ random.standard_normal((centred.shape[1], width), np.float32))
        vectors = unit(vectors + noise * unit(random.standard_normal(vectors.shape, np.float32)))
        vectors[:, 0] = common
        vectors[random.random(len(vectors)) < missing] = 0
        other = replace(evidence, vectors=unit(vectors), default_encoder=False)
        yield other if is_english else without_background(other)
        if not is_english:  # Another language may have frequencies and alignments of its own.
            yield replace(other, background_id=np.full_like(other.background_id, UNKNOWN))


def without_background(evidence: Evidence) -> Evidence:
    nothing = csr_array((len(evidence.terms), 1), dtype=np.float32)
    unknown = np.full_like(evidence.background_id, UNKNOWN)
    return replace(evidence, background_id=unknown, forward=nothing, zipf=0 * evidence.zipf)


def planted() -> tuple[list[Example], Evidence]:
    """Invented words whose vectors show their senses plainly, as a specialised model's may.

    Without them, the network never learns to trust vectors more than the default encoder's.
    """
    random = np.random.default_rng(0)
    examples, blocks = [], []
    terms: list[str] = []
    for _ in range(PLANTED_SETS):
        n, k = int(np.exp(random.uniform(0.7, 3.5))), int(random.integers(1, 6))
        senses = np.eye(k, dtype=np.bool_)[random.choice(k, n, p=random.dirichlet([2] * k))]
        centres = unit(random.standard_normal((k, PLANTED_WIDTH), np.float32))
        target = centres[: random.integers(k + 1)].sum(axis=0)
        noise = unit(random.standard_normal((n + 1, PLANTED_WIDTH), np.float32))
        blocks.append(np.vstack([target, senses @ centres]) + random.uniform(0.05, 0.7) * noise)
        words = [f"{len(terms) + index:06}" for index in range(n + 1)]
        terms += words
        target_pos = words[0], "nvar"[random.integers(4)]
        examples.append(Example("planted", target_pos, words[1:], senses[:, senses.any(axis=0)]))
    vectors = unit(np.vstack(blocks).astype(np.float32))
    return examples, without_background(gather_evidence(terms, vectors, default_encoder=False))
