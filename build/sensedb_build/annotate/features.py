"""Everything that the rating model knows of a pair of terms, as named features."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedb.vectors import MISSING, load_vectors, unit
from sensedb_build.annotate.alignment import align
from sensedb_build.annotate.embedded import Embedded
from sensedb_build.annotate.known import known_views
from sensedb_build.annotate.lexical import lexical_views
from sensedb_build.annotate.overlaps import Features, Overlaps, compressed
from sensedb_build.annotate.pivots import Pivots
from sensedb_build.annotate.spelling import compare_spellings
from sensedb_build.annotate.tokens import FUNCTION, WORD, importance
from sensedb_build.annotate.vocabulary import gather_vocabulary
from sensedb_build.resources.background import load_background
from sensedb_build.resources.known_senses import KnownSenses, load_known_senses
from sensedb_build.tables import UNKNOWN, Bools, Evidence, Floats, Ints

FOCUS = "focus: "  # starts the name of a feature of the two words in which the terms differ most


class Description(NamedTuple):
    features: Features
    vectors: Floats  # smoothed word vectors
    words: Ints  # (2, pairs) the focus, as rows of `vectors`
    antonymous: Bools  # whether the lexicon lists the two terms themselves as antonyms


class Describer:
    """Does the work for each term once, and then describes any pairs.

    `senses` stand in for the shipped ones, in training and in tests.
    """

    def __init__(self, evidence: Evidence, senses: KnownSenses | None = None) -> None:
        self._vocabulary = vocabulary = gather_vocabulary(evidence)
        self.embedded = Embedded(evidence.vectors, evidence.default_encoder)
        self._terms, self._texts = (np.array(t, object) for t in (evidence.terms, vocabulary.texts))
        # The texts after these are lemmas and antonyms, which are never compared themselves.
        compared = max(len(vocabulary.tokens.words), vocabulary.whole.max(initial=0) + 1)
        self._words = words = importance(vocabulary.texts[:compared])
        rows = load_vectors().rows(vocabulary.texts)
        rows = np.where(rows == MISSING, rows[vocabulary.root], rows)
        distinct, self._places = np.unique(rows, return_inverse=True)
        self._plain, self._smooth = load_vectors()[distinct], _smoothed(distinct)

        lexical, lexical_profile = lexical_views(vocabulary)
        known, known_profile = known_views(vocabulary, senses or load_known_senses())
        self._overlaps = Overlaps(lexical | known)
        self._pivots = Pivots(vocabulary, evidence)
        profile = {
            "zipf": words.zipf,
            "is a word": words.kind == WORD,
            "is a function word": words.kind == FUNCTION,
            "has a vector": rows != MISSING,
            **lexical_profile,
            **known_profile,
        }
        self._profile_names = list(profile)
        self._profile = np.stack([v[:compared] for v in profile.values()], 1, dtype=np.float32)

    def __call__(self, terms: Ints, pos: Ints) -> Description:
        """Describe the (2, pairs) `terms`: their alignment, the two whole, and their focus."""
        focus, aligned = align(self._vocabulary, self._words, self._places, self._smooth, terms)
        texts = self._vocabulary.whole[terms]
        whole = self._compare(texts, terms, self._terms[terms], pos)
        listed = (self._vocabulary.term[texts] == terms).all(axis=0) & (terms[0] != terms[1])
        differs = np.flatnonzero((focus[0] != UNKNOWN) & (focus != texts).any(axis=0))
        texts[:, differs] = words = np.ascontiguousarray(focus[:, differs])
        sources = words + self._pivots.words_start
        features = self.embedded(terms) | aligned | whole
        # Each pair's place among the whole terms and then the differing focuses.
        places = np.arange(len(pos))
        places[differs] = len(pos) + np.arange(len(differs))
        for name, values in self._compare(words, sources, self._texts[words], pos[differs]).items():
            features[FOCUS + name] = np.concatenate([whole[name], values], -1).take(places, -1)
        antonymous = listed & (whole["antonyms"] > 0)
        return Description(features, self._smooth, self._places[texts], antonymous)

    def _compare(
        self, texts: Ints, sources: Ints, spellings: NDArray[np.object_], pos: Ints
    ) -> Features:
        places = self._places[texts]
        plain, smooth = self._plain.take(places, axis=0), self._smooth.take(places, axis=0)
        profiles = self._profile.take(texts, axis=0).transpose(2, 0, 1).copy()
        return {
            "cosine": np.vecdot(*plain),
            "smoothed cosine": np.vecdot(*smooth),
            "cosine with the other, smoothed": np.vecdot(plain, smooth[::-1]),
            **compressed(self._overlaps(texts, pos)),
            **self._pivots(sources, pos),
            **compare_spellings(spellings),
            **dict(zip(self._profile_names, profiles, strict=True)),
        }


def _smoothed(rows: Ints) -> Floats:
    """Rows of the word vectors, each plus those of the word's paraphrases in the background.

    A link between words with m and n links weighs 1 / sqrt((m + 1) (n + 1)). This is one round of
    retrofitting (Faruqui et al. 2015): it brings synonyms closer than words of one topic.
    """
    table, background = load_vectors(), load_background()
    ids = background.ids([table.words[row] for row in rows.tolist()], by_content=False)
    links = background.links[ids]
    linked, columns = np.unique(links.indices, return_inverse=True)
    scale = (np.diff(background.links.indptr) + 1).astype(np.float32) ** -0.5
    weights = csr_array((scale[links.indices], columns, links.indptr), (len(ids), len(linked)))
    pull = weights @ table[table.rows(background.terms[term] for term in linked.tolist())]
    return unit(table[rows] + (scale[ids] * (ids != UNKNOWN))[:, None] * pull)
