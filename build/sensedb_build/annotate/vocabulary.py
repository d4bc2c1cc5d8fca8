"""The *texts* that the lexicon is asked about: tokens, set phrases, their lemmas and antonyms."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress, repeat

import numpy as np
from scipy.sparse import csr_array, eye_array

from sensedb_build.annotate.tokens import Tokens, tokenize
from sensedb_build.resources.background import load_background
from sensedb_build.resources.grammar import GRAMMAR
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.tables import UNKNOWN, Evidence, Ints

_OPPOSITES: dict[str, list[str]] = defaultdict(list)
for _a, _b in (pair.split("/") for pair in GRAMMAR["closed_class_antonyms"]):
    _OPPOSITES[_a].append(_b)
    _OPPOSITES[_b].append(_a)


@dataclass(frozen=True)
class Vocabulary:
    texts: list[str]  # The tokens' words come first, under their own ids.
    index: dict[str, int]
    tokens: Tokens
    whole: Ints  # the text that stands for each term; "" for a phrase that nothing lists
    term: Ints  # the term that each text is, or UNKNOWN
    readings: Mapping[int, Sequence[tuple[str, str]]]  # each inflected text's (lemma, pos)
    lemmas: csr_array  # (texts, texts), 1 for a text itself and for each lemma that it inflects
    root: Ints  # the commonest of those
    antonyms: csr_array  # (texts, texts), 1 for each antonym of those


def gather_vocabulary(evidence: Evidence) -> Vocabulary:
    lexicon = load_lexicon()
    tokens = tokenize(evidence.terms)
    index = {word: number for number, word in enumerate(tokens.words)}

    def ids(texts: Iterable[str]) -> list[int]:
        return [index.setdefault(text, len(index)) for text in texts]

    # A phrase that the lexicon lacks is read as the background reads it: `took off` as `take off`.
    background = load_background().terms
    numbers, core = np.unique(evidence.background_id, return_inverse=True)
    cores = [background[number] if number != UNKNOWN else "" for number in numbers.tolist()]
    whole = np.array(ids(cores), np.int32)[core]
    is_own = [" " not in text or text in lexicon for text in evidence.terms]
    whole[is_own] = ids(compress(evidence.terms, is_own))

    asked = list(index)
    readings = {
        number: bases
        for number, text in enumerate(asked)
        if " " not in text and (bases := lexicon.inflected(text))
    }
    lemmas = {number: ids(base for base, _ in bases) for number, bases in readings.items()}
    antonyms = {
        number: ids(found)
        for number, text in enumerate(list(index))
        if (found := lexicon.antonyms(text) + _OPPOSITES.get(text, []))
    }
    root = np.arange(len(index), dtype=np.int32)
    for number, bases in readings.items():
        itself = [(asked[number], pos) for pos in lexicon.parts_of_speech(asked[number])]
        root[number] = index[max([*bases, *itself], key=lambda found: lexicon.uses(*found))[0]]

    texts, size = list(index), len(index)
    term = np.full(size, UNKNOWN, np.int32)
    text_of_term = np.fromiter(map(index.get, evidence.terms, repeat(UNKNOWN)), np.int32)
    term[text_of_term[text_of_term != UNKNOWN]] = np.flatnonzero(text_of_term != UNKNOWN)
    inflects = (few_rows(lemmas, (size, size)) + eye_array(size, dtype=np.float32)).tocsr()
    return Vocabulary(
        texts=texts,
        index=index,
        tokens=tokens,
        whole=whole,
        term=term,
        readings=readings,
        lemmas=inflects,
        root=root,
        antonyms=(inflects @ few_rows(antonyms, (size, size))).sign(),
    )


def incidence(rows: Sequence[Sequence[int]], shape: tuple[int, int]) -> csr_array:
    """A matrix with a 1 in each listed column of each row. Rows past the list are empty."""
    lengths = np.zeros(shape[0] + 1, np.int32)
    lengths[1 : len(rows) + 1] = np.fromiter(map(len, rows), np.int32, len(rows))
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    ones = np.ones(len(columns), np.float32)
    return csr_array((ones, columns, lengths.cumsum(dtype=np.int32)), shape=shape).sign()


def few_rows(rows: Mapping[int, Sequence[int]], shape: tuple[int, int]) -> csr_array:
    """The same, for a matrix of which few rows have anything."""
    row = np.repeat(np.fromiter(rows, np.int32), np.fromiter(map(len, rows.values()), np.int32))
    column = np.fromiter(chain.from_iterable(rows.values()), np.int32)
    return csr_array((np.ones(len(row), np.float32), (row, column)), shape).sign()
