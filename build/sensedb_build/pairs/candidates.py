"""Collects a build's candidates from its pair lists, its alignments and the lexicon."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np

from sensedb.errors import UsageError
from sensedb.labels import EXCLUSION, PARTS_OF_SPEECH
from sensedb_build.pairs.clean import clean
from sensedb_build.pairs.fold import fold
from sensedb_build.pairs.pivot import pivot
from sensedb_build.pairs.rows import join, unscored_pairs
from sensedb_build.pairs.settings import CandidateSettings
from sensedb_build.pairs.trust import given_sources, with_sources_first, with_trust
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.tables import Graph, Pairs, Tally, Translations


def _wordnet_pairs() -> Pairs:
    lexicon = load_lexicon()
    terms = sorted(lexicon.all_lemmas())
    id_of = {text: index for index, text in enumerate(terms)}
    rows = [
        (id_of[first], id_of[second], PARTS_OF_SPEECH.index(pos))
        for members, pos in zip(lexicon.members, lexicon.synset_pos, strict=True)
        for first, second in combinations(members, 2)
    ]
    synonym_count = len(rows)
    rows += [
        (id_of[first], id_of[second], PARTS_OF_SPEECH.index(pos))
        for members, pos, opposites in zip(
            lexicon.members, lexicon.synset_pos, lexicon.opposites, strict=True
        )
        for opposite in opposites
        for first, second in product(members, lexicon.members[opposite])
        if second in lexicon.antonyms(first)
    ]
    left, right, pos = np.array(rows).T
    pairs = unscored_pairs(terms, left, right, pos, "wordnet")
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
