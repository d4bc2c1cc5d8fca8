"""Finds second spellings in an entry: `stage-coach` after `stagecoach`, `vigour` after `vigor`."""

import re

import numpy as np

from sensedb_build.lexicon import Lexicon, load_lexicon
from sensedb_build.tables import Bools, Graph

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


def is_respelling(graph: Graph) -> Bools:
    """Whether each row only respells a better one, or hyphenates its entry's word otherwise."""
    lexicon = load_lexicon()
    plain = np.unique([_plain_spelling(lexicon, t) for t in graph.terms], return_inverse=True)[1]
    letters = np.array([text.replace("-", "").replace(" ", "") for text in graph.terms])
    letters = np.unique(letters, return_inverse=True)[1]
    entries = graph.row_entry
    is_repeat = np.ones(len(entries), bool)
    keys = entries.astype(np.int64) * len(plain) + plain[graph.term]
    is_repeat[np.unique(keys, return_index=True)[1]] = False
    is_repeat |= letters[graph.term] == letters[graph.entry_term[entries]]
    return is_repeat
