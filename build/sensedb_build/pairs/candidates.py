"""Collects a build's candidates from its pair lists, its alignments and the lexicon."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np

from sensedb.errors import UsageError
from sensedb.labels import EXCLUSION
from sensedb_build.pairs.clean import clean
from sensedb_build.pairs.fold import fold
from sensedb_build.pairs.pivot import pivot
from sensedb_build.pairs.rows import join, unscored_pairs
from sensedb_build.pairs.settings import CandidateSettings
from sensedb_build.pairs.trust import given_sources, with_sources_first, with_trust
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.resources.packing import Lists
from sensedb_build.tables import Graph, Pairs, Tally, Translations


def _wordnet_pairs() -> Pairs:
    lexicon = load_lexicon()
    members = Lists(lexicon.membership.indptr, lexicon.membership.indices)
    synsets = list(zip(members, lexicon.synset_pos.tolist(), lexicon.opposites, strict=True))
    rows = [(*pair, pos) for words, pos, _ in synsets for pair in combinations(words, 2)]
    synonym_count = len(rows)
    rows += [
        (first, second, pos)
        for words, pos, opposites in synsets
        for opposite in opposites
        for first, second in product(words, members[opposite])
        if lexicon.words[second] in lexicon.antonyms(lexicon.words[first])
    ]
    left, right, pos = np.array(rows).T
    pairs = unscored_pairs(lexicon.words, left, right, pos, "wordnet")
    pairs.relation[synonym_count:] = EXCLUSION
    return pairs


def collect(
    pairs: Pairs | None,
    translations: Translations | None,
    settings: CandidateSettings,
    tally: Tally,
) -> Graph:
    """The unannotated graph. With no pair list, the alignments are pivoted."""
    parts, given = [], []
    if pairs is not None:
        given = given_sources(pairs, settings.max_trusted_pairs)
        parts.append(with_sources_first(with_trust(pairs, settings.max_trusted_pairs), given))
    if settings.pivot or pairs is None:
        if translations is None:
            raise UsageError("pivoting needs alignments: give --alignments FILE")
        parts.append(pivot(translations))
    if settings.wordnet_synonyms:
        parts.append(_wordnet_pairs())
    graph = replace(fold(join(parts), tally), given_sources=given)
    return clean(graph, tally) if settings.clean else graph
