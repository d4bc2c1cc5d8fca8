"""Makes the table of `sensedb.vectors`. No labels go into it."""

from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA
from wordfreq import top_n_list

from sensedb.metadata import ENGLISH
from sensedb.vectors import FOLDER, load_vectors, unit
from sensedb_build.resources.background import load_background
from sensedb_build.resources.frequencies import ZIPF_FILE, listed_zipf, zipf
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.sources.encoder import Encoder
from sensedb_build.sources.vector_cache import encode_cached

DIMENSIONS = 128
COMMONEST_WORDS = 60_000
LEAST_TIES = 4  # The translations and PPDB pairs that earn a rarer word or a phrase its place.
WHITENING = 0.25  # 0.5 would give every axis the same variance.
STEPS_PER_DEVIATION = 3  # Coarser steps would begin to show in the cosines.


def train(data: Path) -> None:
    """Needs nothing from `data`."""
    words = vocabulary()
    encoded = encode_cached(Encoder(threads=1), words)
    axes = PCA(DIMENSIONS, svd_solver="covariance_eigh").fit(encoded)
    scaled = axes.components_.T / axes.explained_variance_**WHITENING
    projection = np.vstack([scaled, -axes.mean_ @ scaled]).astype(np.float16)
    vectors = unit(encoded @ projection[:-1] + projection[-1])
    steps = np.rint(vectors * DIMENSIONS**0.5 * STEPS_PER_DEVIATION).astype(np.int8)
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "words.txt").write_text("\n".join(["", *words]), "utf-8")
    np.save(FOLDER / "steps.npy", np.pad(steps, ((1, 0), (0, 0))))
    np.save(FOLDER / "projection.npy", projection)
    frequencies = map(listed_zipf(ENGLISH), ["", *words])
    np.save(ZIPF_FILE, np.array([round(100 * value) for value in frequencies], np.int16))
    load_vectors.cache_clear()


def vocabulary() -> list[str]:
    """Single words by falling frequency, and then phrases."""
    background, lexicon = load_background(), load_lexicon()
    ties = np.diff(background.translations.forward.indptr) + np.diff(background.links.indptr)
    common = (word for word in top_n_list("en", COMMONEST_WORDS) if word.isascii())
    lemmas = (
        w
        for w in top_n_list("en", 3 * COMMONEST_WORDS)
        if lexicon.lemmas(w) and w not in lexicon.names
    )
    tied = (background.terms[term] for term in np.flatnonzero(ties >= LEAST_TIES))
    words = sorted({*common, *lemmas, *tied})
    order = np.lexsort((-zipf(words), np.array([not word.isalpha() for word in words])))
    return [words[index] for index in order]
