"""Keeps well-attested English lemmas: no typos, fragments, foreign words or wrong tags."""

import re

import numpy as np
from scipy.sparse import csr_array

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.pairs.rows import keep_rows, without_unused_terms
from sensedb_build.resources.background import load_background
from sensedb_build.resources.frequencies import zipf
from sensedb_build.resources.lexicon import Lexicon, load_lexicon
from sensedb_build.tables import Bools, Graph, Ints, Tally

_SPELLING = re.compile(r"[a-zé]{2,}(?:[-' ][a-zé]+){0,4}|[a-z](?:[- ][a-z]+){1,3}")
_MIN_NAME_ZIPF = 3.5
# What the lexicon lacks needs this many dictionaries, which agree on its part of speech.
_MIN_DICTIONARIES = 2
_MIN_UNLISTED_ZIPF = 1.5
# A two-letter noun that the tagged corpus never uses is a symbol: `mg`, `rv`, `au`.
_SHORTEST_WORD = 3


def _dictionary_counts(terms: list[str]) -> Ints:
    """(terms, parts of speech): how many languages translate the term as that part of speech."""
    known = load_background().translations
    languages = int(known.language.max()) + 1
    tagged = np.flatnonzero(known.pos >= 0)
    cells = tagged, known.pos[tagged].astype(int) * languages + known.language[tagged]
    shape = len(known.pos), len(PARTS_OF_SPEECH) * languages
    present = (known.forward @ csr_array((np.ones(len(tagged)), cells), shape)).toarray() > 0
    counts = present.reshape(len(known.terms), -1, languages).sum(axis=2)
    id_of = {text: index for index, text in enumerate(known.terms)}
    ids = np.array([id_of.get(text, -1) for text in terms])
    return np.where(ids[:, None] >= 0, counts[ids], 0)


def _attested(terms: list[str], lexicon: Lexicon) -> Bools:
    """(terms, parts of speech): whether the term is a lemma worth listing."""
    counts, frequency = _dictionary_counts(terms), zipf(terms)
    # One stray tag among many is a slip of the dictionary, not a use of the word.
    is_translated = (counts >= _MIN_DICTIONARIES) & (3 * counts >= counts.max(axis=1)[:, None])
    attested: Bools = is_translated & (frequency >= _MIN_UNLISTED_ZIPF)[:, None]
    for index, text in enumerate(terms):
        if not _SPELLING.fullmatch(text):
            attested[index] = False
            continue
        if text in lexicon and text not in lexicon.names:
            attested[index] = False  # A tag that only dictionaries give it is mostly a slip.
        if text in lexicon.names and frequency[index] < _MIN_NAME_ZIPF:
            continue
        if " " in text and text not in load_background():  # A phrase that only WordNet knows.
            continue
        for pos in lexicon.parts_of_speech(text):
            is_symbol = pos == "n" and len(text) < _SHORTEST_WORD and not lexicon.uses(text, pos)
            if frequency[index] > 0 and not is_symbol:
                attested[index, PARTS_OF_SPEECH.index(pos)] = True
    return attested


def clean(graph: Graph, tally: Tally) -> Graph:
    lexicon = load_lexicon()
    attested = _attested(graph.terms, lexicon)
    entries = graph.row_entry
    word, pos = graph.entry_term[entries], graph.entry_pos[entries]
    keep = attested[word, pos] & attested[graph.term, pos]
    # A name has no senses, only other names; the rest is confusion with a common word.
    is_name = np.array([text in lexicon.names for text in graph.terms], bool)
    for row in np.flatnonzero(keep & (is_name[word] | is_name[graph.term])).tolist():
        first, second = graph.terms[word[row]], graph.terms[graph.term[row]]
        keep[row] = second in lexicon.synonyms(first) and is_name[word[row]]
    tally.skipped["not an attested lemma of that part of speech"] += int(np.sum(~keep))
    return without_unused_terms(keep_rows(graph, keep))
