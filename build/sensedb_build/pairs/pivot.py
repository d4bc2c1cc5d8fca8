"""Bilingual pivoting (Bannard and Callison-Burch 2005): p(e2|e1) = sum_f p(e2|f) p(f|e1)."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from sensedb_build.pairs.rows import rank_in_group, unscored_pairs
from sensedb_build.resources.lexicon import function_words
from sensedb_build.tables import Floats, Ints, Pairs, Translations

# An alignment this unlikely, either way round, is noise, and would make the product dense.
MIN_ALIGNMENT = 0.005
# For the geometric mean of p(e2|e1) and p(e1|e2), each summed over the languages.
MIN_STRENGTH = 0.01
MAX_PIVOTS = 200
_BLOCK = 8192


def _likely_cells(translations: Translations) -> tuple[csr_array, csr_array]:
    forward = translations.forward.sorted_indices()
    backward = translations.backward.sorted_indices()
    is_noise = np.minimum(forward.data, backward.data) < MIN_ALIGNMENT
    for matrix in (forward, backward):
        matrix.data[is_noise] = 0
        matrix.eliminate_zeros()
    return forward, backward


def _kinds(terms: list[str]) -> Ints:
    """Aligners attach punctuation and function words to anything, so like pairs only with like."""
    has_word = [any(map(str.isalpha, text)) for text in terms]
    is_grammar = [function_words().issuperset(text.split()) for text in terms]
    return np.array(has_word, np.int8) * (1 + np.array(is_grammar, np.int8))


def _products(
    forward: csr_array, backward: csr_array, kinds: Ints
) -> Iterator[tuple[Ints, Ints, Floats]]:
    forward_t, backward_t = forward.T.tocsr(), backward.T.tocsr()
    for start in range(0, forward.shape[0], _BLOCK):
        block = slice(start, start + _BLOCK)
        there = (forward[block] @ backward_t).sorted_indices().tocoo()
        back = (backward[block] @ forward_t).sorted_indices()
        left, right = there.row + start, there.col
        strength = np.sqrt(there.data * back.data)
        is_pair = (left != right) & (kinds[left] == kinds[right]) & (kinds[left] > 0)
        keep = np.flatnonzero(is_pair & (strength >= MIN_STRENGTH))
        keep = keep[rank_in_group(left[keep], strength[keep]) < MAX_PIVOTS]
        yield left[keep], right[keep], there.data[keep]


def pivot(translations: Translations) -> Pairs:
    """Pairs that share a translation, with p(e2|e1) averaged over the languages that know e1.

    A pair takes the part of speech of the foreign words that link it, where they have one.
    """
    forward, backward = _likely_cells(translations)
    kinds = _kinds(translations.terms)
    parts = [
        (left, right, summed, np.full(len(left), pos))
        for pos in np.unique(translations.pos)
        for columns in [np.flatnonzero(translations.pos == pos)]
        for left, right, summed in _products(forward[:, columns], backward[:, columns], kinds)
    ]
    left, right, summed, pos = map(np.concatenate, zip(*parts, strict=True))
    languages = np.maximum(np.round(translations.forward.sum(axis=1)), 1)
    return unscored_pairs(translations.terms, left, right, pos, "pivot", summed / languages[left])
