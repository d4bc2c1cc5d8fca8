"""Tells a person's list of synonyms, which no model may overrule, from a machine's output."""

from dataclasses import replace
from itertools import compress

import numpy as np

from sensedb_build.tables import UNKNOWN, Pairs

_MACHINES = "ppdb", "pivot", "wordnet", "neighbour"  # the names of the sources that are no person's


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


def given_sources(pairs: Pairs, most: int) -> list[str]:
    """The lists that a person wrote: not PPDB, at most `most` pairs, no cost or probability."""
    is_given = np.bincount(pairs.source, minlength=len(pairs.source_names)) <= most
    is_given[pairs.source[~(np.isnan(pairs.cost) & np.isnan(pairs.probability))]] = False
    return [name for name in compress(pairs.source_names, is_given) if name not in _MACHINES]


def with_sources_first(pairs: Pairs, first: list[str]) -> Pairs:
    """Number these sources first, since a pair that several list takes the first one's name."""
    names = list(dict.fromkeys([*first, *pairs.source_names]))
    numbers = np.array([names.index(name) for name in pairs.source_names], np.int16)
    return replace(pairs, source=numbers[pairs.source], source_names=names)
