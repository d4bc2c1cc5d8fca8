"""The rating models' word vectors: the encoder's, drawn towards each word's paraphrases."""

from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, diags_array
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from wordfreq import get_frequency_dict

from sensedb_build.annotate.overlaps import unit_rows
from sensedb_build.annotate.vocabulary import incidence
from sensedb_build.resources.background import load_background
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.resources.word_vectors import save_word_vectors
from sensedb_build.sources import embed
from sensedb_build.tables import Floats

DIMENSIONS = 128
_ROUNDS, _PULL = 3, 0.5
_RAREST_LEMMA, _RAREST_OTHER = 1e-7, 2e-6  # shares of running text


def train(data: Path) -> None:
    """Needs nothing from `data`: the lexicon and the background are its sources."""
    words = common_words()
    save_word_vectors(words, retrofit(embed(words, None)[0], paraphrase_graph(words)))


def common_words() -> list[str]:
    """Lemmas, and the frequent words that neither are nor inflect one."""
    lexicon = load_lexicon()
    return sorted(
        word
        for word, share in get_frequency_dict("en").items()
        if (share >= _RAREST_LEMMA and word in lexicon)
        or (share >= _RAREST_OTHER and not {pos for _, pos in lexicon.lemmas(word)} - {"x"})
    )


def paraphrase_graph(words: list[str]) -> csr_array:
    """Weighted edges between words that share a link, translations or synsets."""
    lexicon, background = load_lexicon(), load_background()
    ids = background.ids(words)
    select = incidence([[i] if i >= 0 else [] for i in ids], (len(words), len(background.terms)))
    known = background.translations
    translations = unit_rows(select @ known.forward.multiply(known.backward).sqrt())
    size = len(lexicon.synset_pos)
    senses = unit_rows(incidence([lexicon.synsets(word) for word in words], (len(words), size)))
    nearby = incidence(lexicon.similar, (size, size)) + incidence(lexicon.hypernyms, (size, size))
    links = select @ background.links @ select.T
    scale = diags_array((1 + links.sum(axis=1)) ** -0.5)
    related = senses @ nearby @ senses.T
    edges = (
        1.5 * scale @ links @ scale
        + 2 * translations @ translations.T
        + senses @ senses.T
        + 0.3 * (related + related.T)
    )
    return csr_array(edges - diags_array(edges.diagonal()), dtype=np.float32)


def retrofit(encoded: Floats, graph: csr_array) -> Floats:
    """Average each vector with its neighbours' (Faruqui et al. 2015), and keep the main axes."""
    vectors = start = _principal_axes(encoded, 2 * DIMENSIONS, whitening=0.25)
    for _ in range(_ROUNDS):
        vectors = normalize(start + _PULL * (graph @ vectors))
        vectors = normalize(vectors - vectors.mean(axis=0))
    return _principal_axes(vectors, DIMENSIONS, whitening=0.4)


def _principal_axes(vectors: Floats, count: int, whitening: float) -> Floats:
    axes = PCA(count, svd_solver="covariance_eigh").fit(vectors)
    projected: Floats = normalize(axes.transform(vectors) / axes.explained_variance_**whitening)
    return projected
