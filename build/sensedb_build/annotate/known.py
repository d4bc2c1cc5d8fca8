"""What the English sheet's senses, which ship with the builder, say of two texts."""

import numpy as np
from scipy.sparse import csr_array

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.annotate.overlaps import Features, View
from sensedb_build.annotate.vocabulary import Vocabulary
from sensedb_build.resources.known_senses import KnownSenses
from sensedb_build.tables import UNKNOWN, Bools, Ints

# The features that a side's own rows of the sheet give.
_OWN_ROWS = ("lists the other", "lists the other as a synonym", "has known senses")
_SYNONYM_FIT = 0.7  # Only synonyms fit their sense better than this.


def heads_and_members(known: KnownSenses, words: Ints) -> tuple[csr_array, csr_array]:
    """(words, senses): the share of each of a word's own senses, and its fit in others' senses."""
    tags = len(PARTS_OF_SPEECH)
    cells = known.fits.tocoo()
    is_head = cells.row == known.head[cells.col]
    # One more row, of zeros, is that of UNKNOWN.
    shape = len(known.words) + 1, len(known.head)
    heads, members = (
        csr_array((values[chosen], (cells.row[chosen] // tags, cells.col[chosen])), shape)[words]
        for values, chosen in ((known.share[cells.col], is_head), (cells.data, ~is_head))
    )
    return heads, members


def known_views(vocabulary: Vocabulary, known: KnownSenses) -> tuple[dict[str, View], Features]:
    """What to compare of two texts, and the (texts,) features of each alone."""
    words = known.word_ids(vocabulary.texts)
    words = np.where(words == UNKNOWN, words[vocabulary.root], words)
    heads, members = heads_and_members(known, words)
    synonyms = members * (members > _SYNONYM_FIT)
    pos = known.head % len(PARTS_OF_SPEECH)
    views = {
        "lists the other": View(heads, members, pos, directed=True),
        "lists the other as a synonym": View(heads, synonyms, pos, directed=True),
        "listed together": View(members, members, pos),
    }
    return views, {
        "has known senses": np.diff(heads.indptr) > 0,
        "log listings": np.log1p(np.diff(members.indptr)),
    }


def without_own_rows(features: Features, pairs: Bools) -> Features:
    """The features that the chosen pairs would have if the sheet lacked the first text."""
    is_kept = np.stack([~pairs, np.ones_like(pairs)])
    return {
        name: values * is_kept if name.endswith(_OWN_ROWS) else values
        for name, values in features.items()
    }
