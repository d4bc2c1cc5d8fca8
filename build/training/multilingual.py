"""Fits the projection that whitens the multilingual encoder's vectors. No labels go into it.

The encoder was trained on sentences, and puts all single words that it knows little of together.
"""

from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA
from wordfreq import available_languages, top_n_list

from sensedb_build.sources.embeddings import WHITENING_FILE
from sensedb_build.sources.encoder import Encoder
from sensedb_build.sources.encoder_files import MULTILINGUAL_ENCODER
from sensedb_build.sources.vector_cache import encode_cached

DIMENSIONS = 256
COMMONEST_WORDS, EVERY = 30_000, 100  # of each language


def train(data: Path) -> None:
    """Needs nothing from `data`."""
    lists = (top_n_list(code, COMMONEST_WORDS, "small") for code in available_languages("small"))
    words = sorted({word for words in lists for word in words[::EVERY]})
    encoded = encode_cached(Encoder(MULTILINGUAL_ENCODER, threads=1), words)
    axes = PCA(DIMENSIONS, svd_solver="covariance_eigh").fit(encoded)
    scaled = axes.components_.T / np.sqrt(axes.explained_variance_)
    np.save(WHITENING_FILE, np.vstack([scaled, -axes.mean_ @ scaled]).astype(np.float16))
