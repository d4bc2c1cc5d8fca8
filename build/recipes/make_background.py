"""Write the builder's background from the sources that `gather.py` collected."""

from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from sensedb_build.pairs.fold import fold
from sensedb_build.resources.background import BACKGROUND_FILE, Background, language_fingerprints
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.sources import read_alignments, read_pairs
from sensedb_build.tables import Tally, Translations

SOURCES = Path(__file__).with_name("sources")


def make_background() -> Background:
    tally = Tally()
    graph = fold(read_pairs([SOURCES / "ppdb.tsv"], tally), tally)
    full = read_alignments([str(path) for path in sorted(SOURCES.glob("*dic*.tsv"))], tally)

    # A phrase that one dictionary uses once is a definition more often than an expression.
    lexicon = load_lexicon()
    is_attested = np.diff(full.forward.indptr) > 1
    kept = [i for i, text in enumerate(full.terms) if is_attested[i] or text in lexicon]
    terms = sorted({*graph.terms, *(full.terms[index] for index in kept)})
    ids = {text: index for index, text in enumerate(terms)}
    rows = [ids[full.terms[index]] for index in kept]
    select = csr_array(([1] * len(kept), (rows, kept)), (len(terms), len(full.terms)), np.float32)

    # A foreign word with one translation links nothing.
    linking = np.flatnonzero(np.bincount((select @ full.forward).indices) > 1)
    forward, backward = (
        (select @ m[:, linking]).sorted_indices() for m in (full.forward, full.backward)
    )
    translations = Translations(terms, forward, backward, full.language[linking], full.pos[linking])

    graph_ids = np.array([ids[text] for text in graph.terms], np.int32)
    cells = graph_ids[graph.entry_term[graph.row_entry]], graph_ids[graph.term]
    links = csr_array((np.ones(len(graph.term)), cells), (len(terms), len(terms)))
    return Background(translations, (links + links.T).sorted_indices(), language_fingerprints(full))


if __name__ == "__main__":
    make_background().save(BACKGROUND_FILE)
