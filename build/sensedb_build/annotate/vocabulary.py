"""The *texts* that the lexicon is asked about: tokens, set phrases, their lemmas and antonyms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from sensedb_build.annotate.tokens import Tokens, tokenize
from sensedb_build.background import load_background
from sensedb_build.lexicon import OPEN_CLASSES, load_lexicon
from sensedb_build.tables import UNKNOWN, Evidence, Ints


@dataclass(frozen=True)
class Vocabulary:
    texts: list[str]  # The tokens' words come first, under their own ids.
    index: dict[str, int]
    tokens: Tokens
    whole: Ints  # the text that stands for each term; "" for a phrase that nothing lists
    term: Ints  # the term that each text is, or UNKNOWN
    readings: list[list[tuple[str, str]]]  # the (lemma, pos) that a token or a whole inflects
    lemmas: csr_array  # (texts, texts), 1 for a text itself and for each lemma that it inflects
    root: Ints  # the commonest of those
    antonyms: csr_array  # (texts, texts), 1 for each antonym of those


def gather_vocabulary(evidence: Evidence) -> Vocabulary:
    lexicon = load_lexicon()
    tokens = tokenize(evidence.terms)
    terms = pa.array(evidence.terms, pa.large_string())
    index = {word: number for number, word in enumerate(tokens.words)}

    def ids(texts: Iterable[str]) -> list[int]:
        return [index.setdefault(text, len(index)) for text in texts]

    # A phrase that the lexicon lacks is read as the background reads it: `took off` as `take off`.
    background = [*load_background().terms, ""]
    cores, core = np.unique(evidence.background_id, return_inverse=True)
    whole = np.array(ids(background[number] for number in cores.tolist()), np.int32)[core]
    listed = pc.is_in(terms, pa.array(list(lexicon.all_lemmas()), terms.type))
    own = pc.or_(listed, pc.invert(pc.match_substring(terms, " ")))
    whole[own.to_numpy(zero_copy_only=False)] = ids(terms.filter(own).to_pylist())

    asked = list(index)
    readings = [[] if " " in text else _readings(text) for text in asked]
    lemmas = [[number] for number in range(len(asked))]
    root = list(range(len(asked)))
    antonyms = [ids(lexicon.antonyms(text)) for text in asked]
    for number, (text, bases) in enumerate(zip(asked, readings, strict=True)):
        if bases:
            lemmas[number] += ids(base for base, _ in bases)
            antonyms[number] += ids(chain(*(lexicon.antonyms(base) for base, _ in bases)))
            itself = [(text, pos) for pos in lexicon.parts_of_speech(text)]
            root[number] = index[max(bases + itself, key=lambda found: lexicon.uses(*found))[0]]

    texts, size = list(index), len(index)
    term = np.full(size, UNKNOWN, np.int32)
    text_of_term = pc.index_in(terms, pa.array(texts, terms.type)).fill_null(UNKNOWN).to_numpy()
    term[text_of_term[text_of_term != UNKNOWN]] = np.flatnonzero(text_of_term != UNKNOWN)
    return Vocabulary(
        texts=texts,
        index=index,
        tokens=tokens,
        whole=whole,
        term=term,
        readings=readings,
        lemmas=incidence(lemmas, (size, size)),
        root=np.array(root + list(range(len(asked), size)), np.int32),
        antonyms=incidence(antonyms, (size, size)),
    )


def incidence(rows: Sequence[Sequence[int]], shape: tuple[int, int]) -> csr_array:
    """A matrix with a 1 in each listed column of each row. Rows past the list are empty."""
    lengths = np.zeros(shape[0] + 1, np.int32)
    lengths[1 : len(rows) + 1] = np.fromiter(map(len, rows), np.int32, len(rows))
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    ones = np.ones(len(columns), np.float32)
    return csr_array((ones, columns, lengths.cumsum(dtype=np.int32)), shape=shape).sign()


def _readings(word: str) -> list[tuple[str, str]]:
    lexicon = load_lexicon()
    return [(base, pos) for pos in OPEN_CLASSES for base in lexicon.bases(word, pos)]
