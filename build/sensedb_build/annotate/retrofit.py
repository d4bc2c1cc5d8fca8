"""Draws each term's vector towards those of its paraphrases, where no English background can."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from sensedb.labels import EXCLUSION
from sensedb.vectors import unit
from sensedb_build.tables import MANY_TERMS, Graph, Vectors

_PULL = 2  # Chosen on the development words of `tests/benchmarks/german.py`; 4 does as well.


def retrofit(vectors: Vectors, graph: Graph) -> Vectors:
    """One round of retrofitting (Faruqui et al. 2015) on the build's own pairs.

    A pair of terms with m and n paraphrases weighs `_PULL` / sqrt((m + 1) (n + 1)). A term with
    only one takes no part: it would be drawn towards all the senses of that one alike.
    Very many terms stay as they are, since they have no room for a vector each.
    """
    if len(graph.terms) > MANY_TERMS:
        return vectors
    rows = graph.relation != EXCLUSION
    cells = graph.entry_term[graph.row_entry[rows]], graph.term[rows]
    links = csr_array((np.ones(len(cells[0]), np.float32), cells), (len(graph.terms),) * 2).sign()
    counts = links.sum(axis=1)
    scale = diags_array((counts > 1) / np.sqrt(counts + 1))
    own = vectors[:]
    return unit(np.asarray(own + _PULL * (scale @ links @ scale @ own), np.float32))
