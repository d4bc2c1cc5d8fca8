"""From the spellings in input files to term ids, and to our parts of speech and relations."""

import re
from functools import lru_cache

import numpy as np

from sensedb.labels import PARTS_OF_SPEECH, POS_OF_TAG, RELATIONS
from sensedb.text import normalize
from sensedb_build.tables import Ints

MAX_TERM_LENGTH = 500

# What a spelling gets in place of an id.
GARBLED, EMPTY, TOO_LONG, NOT_UTF8 = -1, -2, -3, -4
SKIP_REASONS = {EMPTY: "empty side", GARBLED: "garbled text"}
PROBLEMS = {
    TOO_LONG: f"a phrase is longer than the limit of {MAX_TERM_LENGTH} characters",
    NOT_UTF8: "expected UTF-8 text; save the file as UTF-8",
}

# The escapes of the Penn Treebank's tokeniser and of Moses's.
_ESCAPES = {
    **{"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"},
    **{"\\/": "/", "\\*": "*", "&amp;": "&", "&apos;": "'", "&quot;": '"', "&lt;": "<"},
    **{"&gt;": ">", "&#91;": "[", "&#93;": "]", "&#124;": "|"},
}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
_GARBLED = re.compile(r"\\ ?x[0-9a-f]{2}|[\x00-\x1f\x7f-\x9f\ufffd]")
_UNDECODED = re.compile(r"[\udc80-\udcff]")
PLAIN = r"[a-z0-9',.]+(?:[ -][a-z0-9',.]+)*"  # a spelling that is its own term
_PLAIN = re.compile(PLAIN)

_POS_OF_TAG = POS_OF_TAG | {"np": "n", "nx": "n", "vp": "v", "adjp": "a", "advp": "r"}
_RELATION_LABELS = {
    "equivalence": "equivalent synonym synonyms synonymy",
    "forward": "forwardentailment entails hyponym",
    "reverse": "reverseentailment hypernym",
    "exclusion": "antonym antonyms antonymy opposite alternation",
    "related": "otherrelated",
    "independent": "unrelated",
}
_RELATION_OF_LABEL = {
    label: RELATIONS.index(name)
    for name, labels in _RELATION_LABELS.items()
    for label in [name, *labels.split()]
}


class Numbering(dict[str, int]):
    """Numbers strings as they come."""

    def __missing__(self, spelling: str) -> int:
        self[spelling] = len(self)
        return self[spelling]


class Vocabulary(dict[str, int]):
    """Gives a spelling the id of its term, numbering terms as they come.

    A spelling that can be no term gets one of the negative codes above.
    """

    def __init__(self) -> None:
        self.terms: list[str] = []

    def __missing__(self, spelling: str) -> int:
        if len(spelling) > MAX_TERM_LENGTH:
            return TOO_LONG
        if not _PLAIN.fullmatch(spelling):
            term = normalize(_ESCAPE.sub(lambda match: _ESCAPES[match[0]], spelling.lower()))
            if _UNDECODED.search(term):
                return NOT_UTF8
            if not term or _GARBLED.search(term):
                return GARBLED if term else EMPTY
            if term != spelling:
                self[spelling] = self[term]
                return self[spelling]
        self[spelling] = len(self.terms)
        self.terms.append(spelling)
        return self[spelling]

    def in_order(self, *used: Ints) -> tuple[list[str], Ints]:
        """The terms whose ids are in `used`, sorted, and each old id's place among them."""
        is_used = np.zeros(len(self.terms), dtype=np.bool_)
        for ids in used:
            is_used[ids] = True
        order = sorted(np.flatnonzero(is_used).tolist(), key=self.terms.__getitem__)
        places = np.full(len(self.terms), -1, dtype=np.int32)
        places[order] = np.arange(len(order))
        return [self.terms[old] for old in order], places


@lru_cache(maxsize=1024)
def pos_index(tag: str) -> int | None:
    """The part of speech for a tag, or None."""
    if tag.startswith("[") and tag.endswith("]"):
        return pos_of_ppdb_tag(tag)
    pos = _POS_OF_TAG.get(tag.lower().rstrip("."))
    return None if pos is None else PARTS_OF_SPEECH.index(pos)


def pos_of_ppdb_tag(tag: str) -> int:
    """The part of speech for a `[TAG]`; `x` for all the tags that name none."""
    return PARTS_OF_SPEECH.index(_POS_OF_TAG.get(tag[1:-1].strip().lower(), "x"))


@lru_cache(maxsize=1024)
def relation_index(label: str) -> int | None:
    """The relation for a label of ours, of PPDB's or of its training data's, or None."""
    return _RELATION_OF_LABEL.get(re.sub(r"[\s_.-]", "", label.lower()))
