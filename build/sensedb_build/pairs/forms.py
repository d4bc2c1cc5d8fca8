"""What the file stores so that a lookup needs no lexicon: the inflections of its words."""

from collections.abc import Container, Iterator

import numpy as np

from sensedb.labels import PARTS_OF_SPEECH
from sensedb.vectors import load_vectors
from sensedb_build.resources.frequencies import english_zipf
from sensedb_build.resources.language import english_only
from sensedb_build.resources.lexicon import FUNCTION_WORDS, Lexicon, load_lexicon
from sensedb_build.resources.morphology import regular_inflections
from sensedb_build.tables import MANY_TERMS, EntryKey, Graph

# Longer phrases are clauses more often than expressions, and nobody looks up their plurals.
_MAX_INFLECTED_WORDS = 4


def _head(words: list[str], pos: str) -> int:
    """The word that inflects: `took off`, `heads of state`, `fire engines`."""
    if pos != "n":
        return 0
    return next(
        (i - 1 for i, word in enumerate(words) if i and word in FUNCTION_WORDS), len(words) - 1
    )


def _doubled(word: str, inflections: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The lexicon spells a recent verb by rule, but people write `blogging`."""
    doubled, common = word + word[-1], load_vectors().row_of
    if (
        ("VBG", f"{word}ing") in inflections
        and inflections == regular_inflections(word, "v")
        and (f"{doubled}ing" in common or f"{word}ing" not in common)
        and english_zipf(f"{doubled}ing") > english_zipf(f"{word}ing")
    ):
        return [*regular_inflections(doubled, "v")[:3], inflections[3]]
    return inflections


def _inflections(
    lexicon: Lexicon, text: str, pos: str, is_given: bool
) -> Iterator[tuple[str, str]]:
    words = text.split()
    if len(words) > (_MAX_INFLECTED_WORDS if pos in "nv" else 1):
        return
    head = _head(words, pos)
    word = words[head]
    if pos in lexicon.parts_of_speech(word):
        if pos == "n" and word.endswith("s") and lexicon.bases(word, pos):
            return  # `glasses` is a plural already
    elif not word[-1].isalpha() or (word.endswith("s") and not (is_given and pos == "v")):
        return
    elif not is_given and (len(words) > 1 or lexicon.lemmas(word)):
        return  # It may only be tagged wrongly.
    for tag, form in _doubled(word, lexicon.inflections(word, pos)):
        yield tag, " ".join([*words[:head], form, *words[head + 1 :]])


@english_only(lambda *_: iter(list[tuple[str, int, int, str]]()))
def inflected_forms(
    graph: Graph, given: Container[EntryKey] = ()
) -> Iterator[tuple[str, int, int, str]]:
    """(form, term, part of speech, tag) for every entry and paraphrase, usual spellings first."""
    lexicon = load_lexicon()
    is_used = np.zeros((len(graph.terms), len(PARTS_OF_SPEECH)), bool)
    is_used[graph.entry_term, graph.entry_pos] = True
    is_used[graph.term, np.repeat(graph.entry_pos, np.diff(graph.starts))] = True
    if len(graph.terms) > MANY_TERMS:
        is_used[[" " in text and text not in lexicon for text in graph.terms]] = False
    for term, pos in np.argwhere(is_used).tolist():
        key = graph.terms[term], PARTS_OF_SPEECH[pos]
        for tag, form in _inflections(lexicon, *key, key in given):
            if form not in FUNCTION_WORDS or key[1] != "n":  # `his` is no plural of `hi`
                yield form, term, pos, tag
