"""Invented words with planted senses, and annotated graphs over them."""

import zlib

import numpy as np

from sensedb.labels import EQUIVALENCE, EXCLUSION
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.tables import Graph

# The background knows none of these, so only the vectors tell them apart.
TOPICS = [[f"{a}q{b}x" for b in "abcdefghijkl"] for a in "zvwjk"]


def topic_vector(word):
    vector = np.random.default_rng(zlib.crc32(word.encode())).normal(0, 0.08, 32)
    vector[: len(TOPICS)] += [word in topic for topic in TOPICS]
    return (vector / np.linalg.norm(vector)).astype(np.float32)


def annotated(entries):
    """(graph, evidence) from {word: {paraphrase: score}}. A score of None is an exclusion."""
    terms = sorted({*entries, *(word for scores in entries.values() for word in scores)})
    ranked = [
        sorted(entries[word].items(), key=lambda row: (-(row[1] or 0), row[0]))
        for word in sorted(entries)
    ]
    rows = [row for entry in ranked for row in entry]
    nothing = np.zeros(len(rows), np.float32)
    graph = Graph(
        terms=terms,
        entry_term=np.array([terms.index(word) for word in sorted(entries)], np.int32),
        entry_pos=np.zeros(len(entries), np.int8),
        starts=np.cumsum([0, *map(len, ranked)]),
        term=np.array([terms.index(word) for word, _ in rows], np.int32),
        score=np.array([score or 1 for _, score in rows], np.float32),
        relation=np.array([EQUIVALENCE if score else EXCLUSION for _, score in rows], np.int8),
        independent=nothing,
        probability=nothing,
        cost=nothing,
        predicted_score=nothing > 0,
        predicted_relation=nothing > 0,
        source=nothing.astype(np.int16),
        source_names=["test"],
    )
    return graph, gather_evidence(terms, np.array([topic_vector(t) for t in terms]), False)
