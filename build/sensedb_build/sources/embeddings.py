"""A vector for every term, from an encoder or from a file of word vectors."""

from collections.abc import Sequence
from itertools import accumulate, chain, repeat
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, diags_array

from sensedb.errors import InputError
from sensedb.vectors import MISSING, load_vectors
from sensedb_build.sources.vector_files import read_vectors
from sensedb_build.sources.vocabulary import Numbering
from sensedb_build.tables import ComposedVectors, Floats, Vectors

# Past this many terms, the encoder sees single words only, and a phrase is the mean of its words.
ENCODER_BUDGET = 200_000


def embed(
    terms: Sequence[str], embeddings: Path | None, *, encoder: str | None = None
) -> tuple[Floats, bool]:
    """`term_vectors` as a plain array."""
    vectors, is_default = term_vectors(terms, embeddings, encoder=encoder)
    return vectors[:], is_default


def term_vectors(
    terms: Sequence[str], embeddings: Path | None, *, encoder: str | None = None
) -> tuple[Vectors, bool]:
    """Unit vectors (terms, d), and whether they are the default encoder's.

    `embeddings` is a vector file or an ONNX encoder's folder. Without it, `encoder` names a model
    to download. A term without a vector gets zeros.
    """
    if embeddings is not None and not embeddings.is_dir():
        return _from_file(terms, embeddings), False

    if len(terms) <= ENCODER_BUDGET:
        return _encoded(terms, embeddings or encoder)
    words, parts = _words_of(terms)
    vectors, is_default = _encoded(words, embeddings or encoder)
    return ComposedVectors(vectors, parts), is_default


def _encoded(texts: Sequence[str], source: Path | str | None) -> tuple[Floats, bool]:
    """The default encoder's vectors lie in the space of the shipped table, which has most."""
    # onnxruntime is slow to load, and a vector file does not need it.
    from sensedb_build.sources.encoder import DEFAULT_DIGEST, DEFAULT_ENCODER, Encoder
    from sensedb_build.sources.vector_cache import encode_cached

    model = Encoder(source or DEFAULT_ENCODER, threads=1)
    if source not in (None, DEFAULT_ENCODER) and model.digest != DEFAULT_DIGEST:
        return encode_cached(model, texts), False
    table = load_vectors()
    rows = table.rows(texts)
    vectors = table[rows]
    if missing := np.flatnonzero(rows == MISSING).tolist():
        vectors[missing] = table.project(encode_cached(model, [texts[i] for i in missing]))
    return vectors, True


def _from_file(terms: Sequence[str], path: Path) -> ComposedVectors:
    """Each term's own vector, or else the mean of its words' vectors."""
    words, word_parts = _words_of(terms)
    found = read_vectors(path, {*words, *terms})
    if not found:
        raise InputError(
            f"{path}: has a vector for none of the input's words; is it for another language?"
        )
    keys = sorted(found)
    own = _matches(terms, keys)
    lacks_own = diags_array(1 - own.sum(axis=1))
    parts = (own + lacks_own @ word_parts @ _matches(words, keys)).sorted_indices()
    return ComposedVectors(np.stack([found[key] for key in keys]), parts)


def _words_of(terms: Sequence[str]) -> tuple[list[str], csr_array]:
    """The distinct words, and how often each term holds each."""
    words = Numbering()
    ids = np.fromiter(map(words.__getitem__, chain.from_iterable(map(str.split, terms))), np.int32)
    starts = np.fromiter(accumulate(map(len, map(str.split, terms)), initial=0), np.int32)
    ones = np.ones(len(ids), dtype=np.float32)
    return list(words), csr_array((ones, ids, starts), shape=(len(terms), len(words)))


def _matches(texts: Sequence[str], keys: list[str]) -> csr_array:
    """(texts, keys), 1 where they are equal."""
    place_of = {key: place for place, key in enumerate(keys)}
    places = np.fromiter(map(place_of.get, texts, repeat(-1)), np.int32)
    rows = np.flatnonzero(places >= 0).astype(np.int32)
    ones = np.ones(len(rows), dtype=np.float32)
    return csr_array((ones, (rows, places[rows])), shape=(len(texts), len(keys)))
