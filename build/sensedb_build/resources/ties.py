"""A word's *ties*: the words that share a translation or a PPDB pair with it in the background."""

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from sensedb.vectors import MISSING, load_vectors
from sensedb_build.resources.background import load_background
from sensedb_build.run.workers import in_threads
from sensedb_build.tables import UNKNOWN, Ints, bounds_of

LINK_POWER = 0.6  # Many shared translations count for less than their number.
HUB_POWER = 0.3  # A neighbour of everything says little.
LEAST_WEIGHT = 0.03  # Weaker ties are dropped, for speed.
_BLOCK = 8192  # terms


def find_ties(ids: Ints) -> csr_array:
    """(background terms + 1, rows of the vector table): unit rows for `ids`, and empty others.

    The last row serves the id UNKNOWN. A term's tie to itself is as strong as its strongest.
    """
    background, table = load_background(), load_vectors()
    shape = len(background.terms) + 1, len(table.words)
    if not len(terms := np.setdiff1d(ids, [UNKNOWN])):
        return csr_array(shape, dtype=np.float32)
    translations, links = background.translations.forward.sign(), background.links
    shares = diags_array(1 / translations.sum(axis=0)) @ translations.T.tocsr()
    degrees = np.diff(translations.indptr) + np.diff(links.indptr)

    # Each term that some tie may reach has its row of the table, if any, as its column.
    wanted = np.bincount(terms, minlength=len(degrees)).astype(np.float32)
    reached = np.flatnonzero(wanted @ translations @ shares + wanted @ links + wanted)
    rows = table.rows(background.terms[term] for term in reached.tolist())
    reached, rows = reached[rows != MISSING].astype(np.int32), rows[rows != MISSING]
    select = csr_array((np.ones(len(rows), np.float32), (reached, rows)), (len(degrees), shape[1]))
    shares, hubs = shares @ select, ((1 + degrees @ select) ** -HUB_POWER).astype(np.float32)

    def ties_of(block: Ints) -> csr_array:
        own = select[block]
        ties = translations[block] @ shares + links[block] @ select
        ties = ties - ties.multiply(own)
        ties.data = ties.data**LINK_POWER * hubs[ties.indices]
        ties = ties + diags_array(ties.max(axis=1).toarray()) @ own
        ties.data /= np.repeat(np.sqrt(ties.power(2).sum(axis=1)), np.diff(ties.indptr))
        ties.data[ties.data < LEAST_WEIGHT] = 0
        ties.eliminate_zeros()
        return csr_array(ties.sorted_indices())

    blocks = np.split(terms, range(_BLOCK, len(terms), _BLOCK))
    found, sizes = vstack(list(in_threads(ties_of, blocks)), "csr"), np.zeros(shape[0], np.int32)
    sizes[terms] = np.diff(found.indptr)
    return csr_array((found.data, found.indices, bounds_of(sizes).astype(np.int32)), shape)
