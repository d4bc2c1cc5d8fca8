"""The five similarities of Cocos and Callison-Burch (2016), section 4, and section 6's weights."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from sensedb.errors import UsageError
from sensedb_build.resources.language import english_only
from sensedb_build.similarity.neighbours import Neighbours
from sensedb_build.similarity.sparse import jensen_shannon_similarity, sparse_cosine
from sensedb_build.tables import Evidence, Floats, Graph, Ints

SIMILARITIES = ("ppdb", "ppdb-cosine", "ppdb-js", "translations", "distributional")


def check_source(name: str, graph: Graph | None, evidence: Evidence) -> None:
    """Raise an error that names the source, if the similarity has nothing to work from.

    `graph` is None for bare candidate sets, whose pairs are rated as they are needed.
    """
    if name == "translations":
        has_source = evidence.translations is not None and evidence.translations.nnz > 0
        source = "word alignments that cover these words: give --alignments"
    elif name == "distributional":
        vectors = evidence.vectors
        has_source = any(vectors[at : at + 256].any() for at in range(0, len(vectors), 256))
        source = "word vectors that cover these words: give other --embeddings"
    else:
        has_source = graph is None or len(graph.term) > 0
        source = "paraphrase pairs of these words"
    if not has_source:
        raise UsageError(f"the similarity {name!r} needs {source}")


def similarity(name: str, graph: Graph, evidence: Evidence, members: Ints, pos: Ints) -> Floats:
    """(sets, n, n), symmetric and from 0 to 1, for `members`, (sets, n) term ids.

    `pos` has each set's part of speech. Call `check_source` once beforehand.
    """
    if name == "distributional":
        vectors = evidence.vectors[members]
        matrices = vectors @ vectors.transpose(0, 2, 1)
    elif name == "translations":
        matrices = sparse_cosine(evidence.translations, members)
    elif name == "ppdb":
        matrices = Neighbours(graph, members, pos).scores(_stem)
    else:
        neighbours = Neighbours(graph, members, pos)
        compare = sparse_cosine if name == "ppdb-cosine" else jensen_shannon_similarity
        matrices = compare(neighbours.distributions(_stem), neighbours.which)
    clipped: Floats = np.clip(matrices, 0, 1, order="C")
    return clipped


def entailment_weights(graph: Graph, members: Ints, pos: Ints) -> Floats:
    """(sets, n, n): 1 - p(independent) for a pair of the graph, 1 for a word itself, else 0."""
    weights: Floats = np.maximum(
        Neighbours(graph, members, pos).dependence(), np.eye(members.shape[1], dtype=np.float32)
    )
    return weights


def stem_ids(terms: Sequence[str], members: Ints) -> Ints:
    """Numbers shaped like `members`, equal where terms have the same Porter stems."""
    numbers: dict[str, int] = {}
    stems = (_stem(terms[term]) for term in members.ravel().tolist())
    ids = [numbers.setdefault(stem, len(numbers)) for stem in stems]
    return np.array(ids, dtype=np.int32).reshape(members.shape)


@english_only(str)
@lru_cache(maxsize=1 << 17)
def _stem(text: str) -> str:
    return " ".join(map(_stemmer().stem, text.split()))


@cache
def _stemmer() -> Any:
    from nltk.stem import PorterStemmer  # takes a second, and only the paper's methods need it

    return PorterStemmer()
