"""A vector for every term, from an encoder or from a file of word vectors."""

import re
from array import array
from collections.abc import Callable, Sequence
from itertools import repeat
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, diags_array

from sensedb.errors import InputError
from sensedb.vectors import MISSING, load_vectors, unit
from sensedb_build.resources.frequencies import listed_english_zipf
from sensedb_build.resources.language import in_english
from sensedb_build.run.fingerprint import MODELS, checksum
from sensedb_build.sources.encoder_files import (
    DEFAULT_CHECKSUM,
    DEFAULT_ENCODER,
    MULTILINGUAL_CHECKSUM,
    MULTILINGUAL_ENCODER,
    encoder_checksum,
    model_files,
)
from sensedb_build.sources.vector_files import read_vectors
from sensedb_build.sources.vocabulary import Numbering
from sensedb_build.tables import ComposedVectors, Floats, Vectors

# Past this many terms, an encoder sees single words only, and a phrase is the mean of its words.
ENCODER_BUDGET = 200_000
# For the multilingual encoder; the last row is added. `build/training/multilingual.py` fits it.
WHITENING_FILE = MODELS / "multilingual_whitening.npy"
_DIGIT = re.compile(r"\d")


def embed(
    terms: Sequence[str], embeddings: Path | None, *, encoder: str | None = None
) -> tuple[Floats, bool]:
    """`term_vectors` as a plain array."""
    vectors, is_default = term_vectors(terms, embeddings, encoder=encoder)
    return vectors[:], is_default


def term_vectors(
    terms: Sequence[str],
    embeddings: Path | None,
    *,
    encoder: str | None = None,
    most_encoded: int = ENCODER_BUDGET,
) -> tuple[Vectors, bool]:
    """Unit vectors (terms, d), and whether they are the default encoder's.

    `embeddings` is a vector file or an ONNX encoder's folder. Without it, `encoder` names a model
    to download. A term without a vector gets zeros. `most_encoded` limits the default encoder.
    """
    if embeddings is not None and not embeddings.is_dir():
        return _from_file(terms, embeddings), False
    source = embeddings or encoder or (DEFAULT_ENCODER if in_english() else MULTILINGUAL_ENCODER)
    identity = _identity(source)
    if in_english() and identity == DEFAULT_CHECKSUM:
        return _from_table(terms, source, most_encoded), True
    texts, parts = (terms, None) if len(terms) <= ENCODER_BUDGET else _words_of(terms)
    vectors = _encode(source, texts)
    if identity == MULTILINGUAL_CHECKSUM:
        whitening = np.load(WHITENING_FILE).astype(np.float32)
        vectors = unit(vectors @ whitening[:-1] + whitening[-1])
    return vectors if parts is None else ComposedVectors(vectors, parts), False


def _identity(source: str | Path) -> str:
    """The encoder's checksum, by which a copy in a folder is recognised too."""
    pinned = {DEFAULT_ENCODER: DEFAULT_CHECKSUM, MULTILINGUAL_ENCODER: MULTILINGUAL_CHECKSUM}
    return pinned.get(str(source)) or encoder_checksum(list(map(checksum, model_files(source))))


def _encode(source: str | Path, texts: Sequence[str], *, in_integers: bool = False) -> Floats:
    # ONNX Runtime is slow to load, and neither common words nor a vector file need it.
    from sensedb_build.sources.encoder import Encoder
    from sensedb_build.sources.vector_cache import encode_cached

    return encode_cached(Encoder(source, threads=1, in_integers=in_integers), texts)


def _from_table(terms: Sequence[str], source: str | Path, most: int) -> Vectors:
    """The shipped table has the default encoder's vectors of common terms. Others are encoded.

    If there are more than `most` others, a phrase or a hyphenated word is the mean of its words,
    and of the words that are then unknown only the `most` commonest without a digit are encoded.
    """
    table = load_vectors()
    texts, parts = list(terms), None
    if np.count_nonzero(table.rows(terms) == MISSING) > most:
        known = table.row_of
        texts, parts = _words_of(
            terms, lambda t: (t,) if t in known else t.replace("-", " ").split()
        )
    rows = table.rows(texts)
    vectors, missing = table[rows], np.flatnonzero(rows == MISSING).tolist()
    if parts is not None:
        missing = [row for row in missing if not _DIGIT.search(texts[row])]
        missing = sorted(missing, key=lambda row: -listed_english_zipf(texts[row]))[:most]
    if missing:
        encoded = _encode(source, [texts[row] for row in missing], in_integers=True)
        vectors[missing] = table.project(encoded)
    return vectors if parts is None else ComposedVectors(vectors, parts)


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


def _words_of(
    terms: Sequence[str], split: Callable[[str], Sequence[str]] = str.split
) -> tuple[list[str], csr_array]:
    """The distinct words, and how often each term holds each."""
    words, ids, starts = Numbering(), array("i"), array("i", [0])
    for term in terms:
        ids.extend(map(words.__getitem__, split(term)))
        starts.append(len(ids))
    ones = np.ones(len(ids), dtype=np.float32)
    return list(words), csr_array((ones, ids, starts), shape=(len(terms), len(words)))


def _matches(texts: Sequence[str], keys: list[str]) -> csr_array:
    """(texts, keys), 1 where they are equal."""
    place_of = {key: place for place, key in enumerate(keys)}
    places = np.fromiter(map(place_of.get, texts, repeat(-1)), np.int32)
    rows = np.flatnonzero(places >= 0).astype(np.int32)
    ones = np.ones(len(rows), dtype=np.float32)
    return csr_array((ones, (rows, places[rows])), shape=(len(texts), len(keys)))
