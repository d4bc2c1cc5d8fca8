"""Finds second spellings in an entry: `stage-coach` after `stagecoach`, `vigour` after `vigor`."""

import re

import numpy as np

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.resources.lexicon import Lexicon, load_lexicon
from sensedb_build.tables import Bools, Graph, Ints

_AMERICAN = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=\w\w)our", "or"),
        (r"(?<=\w\w[iy])s(?=e|ing|ation)", "z"),
        (r"(?<=\w[bgt])re\b", "er"),
        (r"(?<=\w\w)ence\b", "ense"),
        (r"(?<=\w\we)ll(?=ed|ing|er|or|ous)", "l"),
        (r"(?<=\w)[ao]e(?=\w\w)", "e"),
        (r"(?<=dg)e(?=ment)", ""),
        (r"(?<=og)ue\b", ""),
        (r"(?<=gram)me\b", ""),
    )
]


def _plain_spelling(lexicon: Lexicon, text: str) -> str:
    for british, american in _AMERICAN:
        if (respelled := british.sub(american, text)) != text and respelled in lexicon.synonyms(
            text
        ):
            text = respelled
    return text.replace("-", "").replace(" ", "")


def _plain_noun(lexicon: Lexicon, text: str) -> str:
    """`businessmen` and `leaping` are lemmas, but add nothing beside `businessman` and `leap`."""
    pos = "v" if text.endswith("ing") else "n"
    return next(iter(lexicon.bases(text, pos)), text)


def _ids(texts: list[str]) -> Ints:
    return np.unique(texts, return_inverse=True)[1]


def is_respelling(graph: Graph) -> Bools:
    """Whether each row only respells or inflects a better one, or rehyphenates its entry's word."""
    lexicon = load_lexicon()
    nouns = [_plain_noun(lexicon, text) for text in graph.terms]
    plain = _ids([_plain_spelling(lexicon, text) for text in graph.terms + nouns]).reshape(2, -1)
    entries = graph.row_entry
    word = graph.entry_term[entries]
    is_noun = graph.entry_pos[entries] == PARTS_OF_SPEECH.index("n")
    spelled = plain[is_noun.astype(int), graph.term]
    is_repeat = np.ones(len(entries), bool)
    is_repeat[np.unique(entries.astype(np.int64) * plain.size + spelled, return_index=True)[1]] = (
        False
    )
    letters = _ids([text.replace("-", "").replace(" ", "") for text in graph.terms])
    inflects_word = (spelled == plain[0, word]) & (spelled != plain[0, graph.term])
    is_repeat |= inflects_word | (letters[graph.term] == letters[word])
    return is_repeat
