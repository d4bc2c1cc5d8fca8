"""Tells a person's list of synonyms, which no model may overrule, from a machine's output."""

from dataclasses import replace

import numpy as np

from sensedb_build.tables import UNKNOWN, Pairs


def with_trust(pairs: Pairs, most: int) -> Pairs:
    """Set p(independent) to 0 for the unlabelled pairs of each source that has at most `most`.

    A pair with a PPDB cost or a probability is a machine's. So is one that the list itself doubts,
    by a score in the lower half of its source's range from 0 to the highest.
    """
    highest = np.full(len(pairs.source_names), -np.inf, np.float32)
    np.fmax.at(highest, pairs.source, pairs.score)
    is_trusted = (np.bincount(pairs.source) <= most)[pairs.source] & (pairs.relation == UNKNOWN)
    is_trusted &= np.isnan(pairs.cost) & np.isnan(pairs.probability) & np.isnan(pairs.independent)
    is_trusted &= ~(pairs.score < highest[pairs.source] / 2)
    return replace(pairs, independent=np.where(is_trusted, np.float32(0), pairs.independent))
