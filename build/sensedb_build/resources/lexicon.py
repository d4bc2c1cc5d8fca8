"""The compact lexicon made from WordNet: lemmas, inflections and lexical relations.

`build/recipes/make_lexicon.py` writes its file. Parts of speech are letters here.
"""

import json
import lzma
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from sensedb_build.resources.frequencies import word_zipf
from sensedb_build.resources.language import english_only
from sensedb_build.resources.morphology import (
    INFLECTED_ENDINGS,
    possible_stems,
    regular_inflections,
)
from sensedb_build.tables import Floats

LEXICON_FILE = Path(__file__).parents[1] / "data" / "lexicon.json.xz"
OPEN_CLASSES = "nvar"
_CACHED_FORMS = 1 << 18

FUNCTION_WORDS = frozenset(LEXICON_FILE.with_name("function_words.txt").read_text("utf-8").split())


@english_only(frozenset[str])
def function_words() -> frozenset[str]:
    return FUNCTION_WORDS


class Lexicon:
    """Synsets are numbers, and index `members`, `synset_pos` and the lists of links."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._function_words = function_words()
        self.synset_pos: str = data["pos"]
        # Links are stored as distances, which compress far better than numbers.
        self._link_distances: dict[str, list[list[int]]] = data["links"]
        self._synsets: dict[str, list[int]] = dict(zip(data["lemmas"], data["senses"], strict=True))
        self._uses: dict[str, dict[str, int]] = data["uses"]
        self._antonyms: dict[str, list[str]] = data["antonyms"]
        self._derivations: dict[str, list[str]] = data["derivations"]
        self._irregular: dict[str, dict[str, list[list[str]]]] = data["irregular"]
        self.names = frozenset[str](data["names"])  # lemmas that are always capitalised
        self.offensive = frozenset[int](data["offensive"])  # synsets of slurs and obscenities
        self._irregular_lemmas: dict[tuple[str, str], list[str]] = defaultdict(list)
        for pos, table in self._irregular.items():
            for lemma, inflections in table.items():
                for form in {form for _, form in inflections}:
                    self._irregular_lemmas[form, pos].append(lemma)
        self._irregular_forms = {form for form, _ in self._irregular_lemmas}
        self._bases = lru_cache(_CACHED_FORMS)(self._find_bases)  # Every stage asks for them.

    def __contains__(self, text: str) -> bool:
        return text in self._synsets

    def _linked(self, kind: str) -> list[list[int]]:
        distances = enumerate(self._link_distances[kind])
        return [links and [synset + step for step in links] for synset, links in distances]

    @cached_property
    def hypernyms(self) -> list[list[int]]:
        return self._linked("hypernyms")

    @cached_property
    def similar(self) -> list[list[int]]:
        """An adjective's heads or satellites and its "see also"; a verb's group."""
        return self._linked("similar")

    @cached_property
    def opposites(self) -> list[list[int]]:
        return self._linked("opposites")

    @cached_property
    def members(self) -> list[list[str]]:
        members: list[list[str]] = [[] for _ in self.synset_pos]
        for lemma, synsets in self._synsets.items():
            for synset in synsets:
                members[synset].append(lemma)
        return members

    def all_lemmas(self) -> Iterable[str]:
        return self._synsets.keys()

    def synsets(self, lemma: str, pos: str | None = None) -> list[int]:
        """A lemma's synsets; within a part of speech, the commonest first."""
        synsets = self._synsets.get(lemma, [])
        return [s for s in synsets if self.synset_pos[s] == pos] if pos else synsets

    def parts_of_speech(self, text: str) -> list[str]:
        """The parts of speech in which `text` is itself a lemma."""
        found = list(dict.fromkeys(self.synset_pos[s] for s in self.synsets(text)))
        if text in self._function_words:  # WordNet also has `it` and `who` as abbreviations
            return [pos for pos in found if self.uses(text, pos) > 1] + ["x"]
        return found

    def uses(self, lemma: str, pos: str) -> int:
        """How often the lemma occurs in WordNet's sense-tagged corpus."""
        return self._uses.get(pos, {}).get(lemma, 0)

    def synonyms(self, lemma: str, pos: str | None = None) -> set[str]:
        return {word for s in self.synsets(lemma, pos) for word in self.members[s]} - {lemma}

    def antonyms(self, lemma: str) -> list[str]:
        return self._antonyms.get(lemma, [])

    def derivations(self, lemma: str) -> list[str]:
        """Words of the same root, mostly in another part of speech."""
        return self._derivations.get(lemma, [])

    def inflections(self, lemma: str, pos: str) -> list[tuple[str, str]]:
        """The (Penn tag, form) pairs of a single word, a tag's usual spelling first."""
        if irregular := self._irregular.get(pos, {}).get(lemma):
            return [(tag, form) for tag, form in irregular]
        return regular_inflections(lemma, pos)

    def bases(self, form: str, pos: str) -> list[str]:
        """The other lemmas that `form` inflects, the commonest first."""
        may_inflect = form.endswith(INFLECTED_ENDINGS) or form in self._irregular_forms
        return list(self._bases(form, pos)) if may_inflect else []

    def _find_bases(self, form: str, pos: str) -> tuple[str, ...]:
        stems = (*self._irregular_lemmas.get((form, pos), ()), *possible_stems(form, pos))
        bases = {
            stem for stem in stems if stem in self._synsets and self._inflects(form, stem, pos)
        }
        return tuple(sorted(bases, key=lambda base: (-self.uses(base, pos), base)))

    def _inflects(self, form: str, stem: str, pos: str) -> bool:
        if form == stem or form in FUNCTION_WORDS or pos not in self.parts_of_speech(stem):
            return False
        if len(stem) <= 3 and stem in self.names:  # `was` is no plural of `WA`
            return False
        as_other_words = self.uses(form, "n") + self.uses(form, "v")
        if pos in "ar" and as_other_words > self.uses(stem, pos):  # `number` is not more numb
            return False
        return any(form == inflected for _, inflected in self.inflections(stem, pos))

    def lemma(self, text: str, pos: str) -> str:
        """`text` if it is a lemma of `pos` or unknown; else the lemma that it inflects."""
        return text if self.synsets(text, pos) else next(iter(self.bases(text, pos)), text)

    def lemmas(self, text: str) -> list[tuple[str, str]]:
        """Every (lemma, part of speech) that `text` can be read as, itself first."""
        inflected = [(base, pos) for pos in OPEN_CLASSES for base in self.bases(text, pos)]
        return [(text, pos) for pos in self.parts_of_speech(text)] + inflected


@cache
def _empty_lexicon() -> Lexicon:
    links = {kind: list[int]() for kind in ("hypernyms", "similar", "opposites")}
    return Lexicon(defaultdict(dict, pos="", links=links))


@english_only(_empty_lexicon)
@cache
def load_lexicon() -> Lexicon:
    return Lexicon(json.loads(lzma.decompress(LEXICON_FILE.read_bytes())))


def zipf(terms: Iterable[str]) -> Floats:
    """Each term's frequency on the Zipf scale: 0 if unseen, 3 at one word in a million."""
    # wordfreq adds up the rarities of a phrase's words; doing so here asks for each word once.
    frequency = word_zipf()
    rarity = cache(lambda word: 10 ** -frequency(word))
    rarities = np.fromiter((sum(map(rarity, term.split())) for term in terms), np.float64)
    return np.asarray(-np.log10(rarities.clip(1e-9, 1)).round(2), np.float32)
