"""A vector for every term, from an encoder or from a file of word vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from sensedb.errors import InputError
from sensedb_build.sources.vector_files import read_vectors
from sensedb_build.tables import Floats

# Past this many terms, the encoder sees single words only, and a phrase is the mean of its words.
ENCODER_BUDGET = 200_000


def embed(
    terms: Sequence[str], embeddings: Path | None, *, encoder: str | None = None
) -> tuple[Floats, bool]:
    """Unit vectors (terms, d), and whether they are the default encoder's.

    `embeddings` is a vector file or an ONNX encoder's folder. Without it, `encoder` names a model
    to download. A term without a vector gets zeros.
    """
    if embeddings is not None and not embeddings.is_dir():
        return _from_file(terms, embeddings), False

    # onnxruntime is slow to load, and a vector file does not need it.
    from sensedb.encoder import DEFAULT_ENCODER, Encoder
    from sensedb_build.sources.vector_cache import encode_cached

    source = embeddings or encoder or DEFAULT_ENCODER
    model = Encoder(source, threads=1)
    if len(terms) <= ENCODER_BUDGET:
        vectors = encode_cached(model, terms)
    else:
        words = sorted(_words_of(terms))
        vectors = _compose(terms, words, encode_cached(model, words))
    return vectors, source == DEFAULT_ENCODER


def _from_file(terms: Sequence[str], path: Path) -> Floats:
    found = read_vectors(path, _words_of(terms).union(terms))
    if not found:
        raise InputError(
            f"{path}: has a vector for none of the input's words; is it for another language?"
        )
    return _compose(terms, list(found), np.stack(list(found.values())))


def _words_of(terms: Sequence[str]) -> set[str]:
    return {word for term in terms for word in term.split()}


def _compose(terms: Sequence[str], keys: list[str], key_vectors: Floats) -> Floats:
    """Each term's own vector, or else the mean of its words' vectors, at unit length."""
    row_of = {key: row for row, key in enumerate(keys)}
    rows, starts = [], [0]
    for term in terms:
        parts = [term] if term in row_of else term.split()
        rows += [row_of[part] for part in parts if part in row_of]
        starts.append(len(rows))
    ones = np.ones(len(rows), dtype=np.float32)
    vectors: Floats = csr_array((ones, rows, starts), shape=(len(terms), len(keys))) @ key_vectors
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return np.divide(vectors, lengths, out=vectors, where=lengths > 0)
