"""Keeps obscene and demeaning pairs out of a build, by the lists in `data/guard`."""

import fnmatch
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from sensedb.labels import EXCLUSION, PARTS_OF_SPEECH
from sensedb_build.resources.language import cache_by_language, english_only
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.resources.morphology import regular_inflections
from sensedb_build.tables import Bools, EntryKey, Graph

LISTS = Path(__file__).parents[1] / "data" / "guard"

_ARTICLES = ("a ", "an ", "the ")
_TAGGED = re.compile(rf"(.+)\.([{''.join(PARTS_OF_SPEECH)}]+)")

Partners = dict[EntryKey, set[str]]


def _plain(text: str) -> str:
    text = text.replace("-", " ")
    return text.partition(" ")[2] if text.startswith(_ARTICLES) else text


def _entries(items: str) -> set[EntryKey]:
    """`black.na, gay` as (word, part of speech) pairs. An untagged word has every part."""
    found = set()
    for item in filter(None, map(str.strip, items.split(","))):
        word, tags = match.groups() if (match := _TAGGED.fullmatch(item)) else (item, None)
        found |= {(_plain(word), pos) for pos in tags or PARTS_OF_SPEECH}
    return found


@english_only(lambda _: iter(list[tuple[set[EntryKey], set[EntryKey]]]()))
def read_list(name: str) -> Iterator[tuple[set[EntryKey], set[EntryKey]]]:
    """The entries before and after the colon of each line. An indented line continues the last."""
    text = re.sub(r"(?m)^#.*", "", (LISTS / f"{name}.txt").read_text("utf-8"))
    for line in re.split(r"\n(?=\S)", text):
        before, _, after = line.partition(":")
        yield _entries(before), _entries(after)


def _partners(*names: str) -> Partners:
    """For each entry before a colon, the words of its lines."""
    partners: Partners = defaultdict(set)
    for name in names:
        for before, after in read_list(name):
            words = {pos: {w for w, p in before | after if p == pos} for pos in PARTS_OF_SPEECH}
            for word, pos in before:
                partners[word, pos] |= words[pos]
    return dict(partners)


class Guard:
    """The lists. They match a word in the plural too, after an article, and however hyphenated."""

    def __init__(self) -> None:
        self._slurs = set(_partners("slurs"))
        self._groups = set(_partners("groups"))
        self._never = self._slurs.union(_partners("never"))
        self._closed = _partners("slurs", "groups", "sexual")
        self._doubtful = _partners("doubtful")
        self._apart: Partners = defaultdict(set)
        for before, after in read_list("apart"):
            for ones, others in ((before, after), (after, before)):
                for word, pos in ones:
                    self._apart[word, pos] |= {other for other, tag in others if tag == pos}

        ruled = (*self._never, *self._closed, *self._doubtful, *self._apart)
        self._ruled = {word for word, _ in ruled}
        words = self._ruled.union(*self._closed.values(), *self._doubtful.values())
        plurals = {form: word for word in words for _, form in regular_inflections(word, "n")}
        self._singular = {form: word for form, word in plurals.items() if form not in words}
        # `retard.n` says nothing of a phrase, in which the word may be a verb.
        untagged = {word for word, pos in self._never if pos == "x"}
        stems = [fnmatch.translate(word) for word in untagged if "*" in word]
        self._stems = re.compile("|".join(stems) or "$")
        self._taints = cache(
            lambda word: self._singular.get(word, word) in untagged or bool(self._stems.match(word))
        )

    def _as_listed(self, text: str) -> str:
        plain = _plain(text)
        return self._singular.get(plain, plain)

    def _is_tainted(self, text: str) -> bool:
        return any(map(self._taints, text.split()))

    def has_rule_for(self, text: str) -> bool:
        listed = self._as_listed(text)
        return listed in self._ruled or self._is_tainted(listed)

    def never_offers(self, text: str, pos: str) -> bool:
        listed = self._as_listed(text)
        return (listed, pos) in self._never or self._is_tainted(listed)

    def usage(self, word: str, pos: str, members: Sequence[str] = ()) -> tuple[str, ...]:
        """The usage of a sense of a slur or an obscenity: not of `gypsy moth`.

        A doubtful word is a slur in the sense whose best member is a group of people.
        """
        listed = self._as_listed(word)
        names_group = bool(members) and (self._as_listed(members[0]), pos) in self._groups
        if (listed, pos) in self._slurs or (names_group and (listed, pos) in self._doubtful):
            return ("offensive",)
        is_obscene = (listed, pos) in self._never or any(map(self._stems.match, listed.split()))
        return ("vulgar",) if is_obscene else ()

    def allows(self, word: str, pos: str, text: str, relation: int) -> bool:
        """Whether the entry `word` may list `text`."""
        if self.never_offers(text, pos):
            return False
        if relation == EXCLUSION and text in load_lexicon().antonyms(word):
            return True
        word, text = self._as_listed(word), self._as_listed(text)
        of_word, of_text = self._closed.get((word, pos)), self._closed.get((text, pos))
        if (of_word or of_text) and text not in (of_word or ()) and word not in (of_text or ()):
            return False
        if word not in self._doubtful.get((text, pos), (word,)):
            return False
        return text not in self._apart.get((word, pos), ())


@cache_by_language(1)
def load_guard() -> Guard:
    return Guard()


def is_offensive(graph: Graph) -> Bools:
    """The rows that the guard refuses. Those of a person's own pair list all pass."""
    is_given = np.isin(graph.source_names, graph.given_sources)
    refused: Bools = ~is_given[graph.source]
    if not refused.any():
        return refused
    guard, terms, entries = load_guard(), graph.terms, graph.row_entry
    has_rule = np.fromiter(map(guard.has_rule_for, terms), bool, len(terms))
    refused &= has_rule[graph.term] | has_rule[graph.entry_term][entries]
    rows = np.flatnonzero(refused)
    columns = graph.entry_term[entries[rows]], graph.entry_pos[entries[rows]], graph.term[rows]
    refused[rows] = [
        not guard.allows(terms[word], PARTS_OF_SPEECH[pos], terms[text], relation)
        for word, pos, text, relation in np.column_stack([*columns, graph.relation[rows]]).tolist()
    ]
    return refused
