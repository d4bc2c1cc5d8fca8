"""Multiview LSA (Rastogi et al. 2015): one embedding from several views of the same terms."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from sensedb_build.run.workers import in_threads
from sensedb_build.tables import Floats, Graph, Ints, Translations

DIMENSIONS = 200
_VIEW_RANK = 200
_RIDGE = 1.0  # in units of a view's mean squared singular value
_BLOCK = 16_384


class Reduced(NamedTuple):
    """A view after its truncated SVD, over the terms that occur in it."""

    terms: Ints
    vectors: Floats


def embed_mvlsa(graph: Graph, translations: Translations | None = None) -> Floats:
    """Embed `graph.terms` from the paraphrase graph and from each language's translations."""
    views = [graph_view(graph.entry_term[graph.row_entry], graph.term, len(graph.terms))]
    if translations is not None:
        views += translation_views(graph.terms, translations)
    return mvlsa(list(in_threads(reduce_view, views)), len(graph.terms))


def graph_view(left: Ints, right: Ints, size: int) -> csr_array:
    """Describe each term by itself and its paraphrases."""
    edges = csr_array((np.ones(len(left), np.float32), (left, right)), shape=(size, size))
    edges = (edges + edges.T).sign()
    return csr_array(edges + diags_array(edges.sum(axis=1)).sign() @ eye_array(size, dtype="f4"))


def translation_views(terms: list[str], translations: Translations) -> Iterator[csr_array]:
    """Describe each of `terms` by its translations, a view for each language."""
    row_of = {term: row for row, term in enumerate(translations.terms)}
    known = [(index, row_of[term]) for index, term in enumerate(terms) if term in row_of]
    cells = np.array(known, np.int64).reshape(-1, 2).T
    shape = (len(terms), len(translations.terms))
    rows = csr_array((np.ones(len(known), np.float32), tuple(cells)), shape=shape)
    translated = rows @ translations.forward.sqrt()
    for language in np.unique(translations.language):
        yield translated[:, translations.language == language]


def reduce_view(view: csr_array | Floats, rank: int = _VIEW_RANK) -> Reduced:
    """Take a view's leading left singular vectors, damping the weak ones."""
    terms = np.flatnonzero(abs(view).sum(axis=1))
    if not len(terms):
        return Reduced(terms, np.zeros((0, 0), np.float32))
    present = view[terms].astype(np.float32)
    if isinstance(present, csr_array):
        present = present[:, np.flatnonzero(np.bincount(present.indices))]
    left, singular, _ = randomized_svd(
        normalize(present), min(rank, *present.shape), n_iter=2, random_state=0
    )
    power = singular**2
    return Reduced(terms, left * np.sqrt(power / (power + _RIDGE * power.mean())))


def mvlsa(views: Sequence[Reduced], size: int, dimensions: int = DIMENSIONS) -> Floats:
    """Find the directions that the views agree on: generalised CCA with missing rows.

    Returns (size, at most `dimensions`) unit rows, zero for a term that no view has.
    """
    counts = np.bincount(np.concatenate([view.terms for view in views]), minlength=size)
    ends = np.cumsum([0, *(view.vectors.shape[1] for view in views)])

    def side_by_side(start: int) -> Floats:
        block = np.zeros((min(_BLOCK, size - start), ends[-1]), np.float32)
        for view, columns in zip(views, pairwise(ends), strict=True):
            rows = slice(*np.searchsorted(view.terms, [start, start + _BLOCK]))
            block[view.terms[rows] - start, slice(*columns)] = view.vectors[rows]
        block /= np.sqrt(np.maximum(counts[start : start + _BLOCK, None], 1))
        return block

    # The left singular vectors, by way of the small Gram matrix: the tall one is never whole.
    starts = range(0, size, _BLOCK)
    gram = sum(block.T @ block for block in map(side_by_side, starts))
    power, right = np.linalg.eigh(gram)
    kept = np.flatnonzero(power > 1e-4 * power[-1])[::-1][:dimensions]
    projection = right[:, kept] / np.sqrt(power[kept])
    vectors = np.empty((size, len(kept)), np.float32)
    for start in starts:
        vectors[start : start + _BLOCK] = normalize(side_by_side(start) @ projection)
    return vectors
