"""The compact lexicon made from WordNet: lemmas, inflections and lexical relations.

`build/recipes/make_lexicon.py` writes its file. Parts of speech are letters here.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedb_build.resources.language import english_only
from sensedb_build.resources.morphology import (
    INFLECTED_ENDINGS,
    possible_stems,
    regular_inflections,
)
from sensedb_build.resources.packing import Lists, unpack_lines
from sensedb_build.tables import UNKNOWN, Ints

LEXICON_FILE = Path(__file__).parents[1] / "data" / "lexicon.npz"
OPEN_CLASSES = "nvar"
# Each lemma has a *slot* for each of these, in turn, with its synsets and its uses.
SLOTS = "anrv"
_CACHED_FORMS = 1 << 18
_SLOT_OF = {pos: slot for slot, pos in enumerate(SLOTS)}
_PARTS_OF_BITS = [
    tuple(p for p, slot in _SLOT_OF.items() if bits >> slot & 1) for bits in range(16)
]

FUNCTION_WORDS = frozenset(LEXICON_FILE.with_name("function_words.txt").read_text("utf-8").split())


@english_only(frozenset[str])
def function_words() -> frozenset[str]:
    return FUNCTION_WORDS


class Lexicon:
    """Lemmas are numbered as in `words`. Synsets are numbers too, and index the lists of links."""

    def __init__(self, arrays: dict[str, NDArray[Any]]) -> None:
        self._arrays, self._function_words = arrays, function_words()
        self.words = unpack_lines(arrays["words"])
        self._ids = dict(zip(self.words, range(len(self.words)), strict=True))
        self.names = frozenset(compress(self.words, arrays["is name"].tolist()))  # capitalised
        self.offensive = frozenset(arrays["offensive"].tolist())  # synsets of slurs and obscenities
        self.synset_pos: Ints = arrays["pos"]  # places in OPEN_CLASSES
        self.offsets: Ints = np.cumsum(arrays["offset steps"])  # in WordNet 3.0's files
        self.senses = Lists.unpack("senses", arrays)  # by slot, the commonest first
        self._uses: Ints = arrays["uses"]
        self.hypernyms = Lists.unpack("hypernyms", arrays)
        self.similar = Lists.unpack("similar", arrays)  # heads, satellites, "see also", verb groups
        self.opposites = Lists.unpack("opposites", arrays)
        self._antonyms = Lists.unpack("antonyms", arrays)
        self._derivations = Lists.unpack("derivations", arrays)
        is_filled = arrays["senses sizes"].reshape(-1, len(SLOTS)) > 0
        self._parts = np.packbits(is_filled, axis=1, bitorder="little").tobytes()

        self._irregular: dict[tuple[str, str], list[str]] = {}  # tags and forms, in turn
        self._irregular_lemmas: dict[str, list[str]] = defaultdict(list)
        for pos, lemma, *tagged in map(str.split, unpack_lines(arrays["irregular"])):
            self._irregular[lemma, pos] = tagged
            for form in tagged[1::2]:
                self._irregular_lemmas[form].append(lemma)
        self._inflected = lru_cache(_CACHED_FORMS)(self._find_inflected)  # Every stage asks.

    def __contains__(self, text: str) -> bool:
        return text in self._ids

    def ids(self, texts: Iterable[str]) -> Ints:
        """Each text's place in `words`, or UNKNOWN."""
        id_of = self._ids.get
        return np.array([id_of(text, UNKNOWN) for text in texts], np.int32)

    def counts(self, texts: Iterable[str]) -> tuple[Ints, Ints]:
        """(texts, OPEN_CLASSES): the `uses` of each as a lemma, and its number of synsets."""
        ids, order = self.ids(texts), [_SLOT_OF[pos] for pos in OPEN_CLASSES]
        slots = ids[ids != UNKNOWN, None] * len(SLOTS) + order
        uses, sizes = np.zeros((2, len(ids), len(SLOTS)), np.int32)
        uses[ids != UNKNOWN] = self._uses[slots]
        sizes[ids != UNKNOWN] = self._arrays["senses sizes"][slots]
        return uses, sizes

    @cached_property
    def membership(self) -> csr_array:
        """(synsets, words), with a 1 for each word of each synset."""
        by_word = Lists(self.senses.starts[:: len(SLOTS)], self.senses.values)
        return by_word.matrix(len(self.synset_pos)).T.tocsr()

    @cached_property
    def keywords(self) -> list[str]:
        """A few content words of each synset's gloss, if it has a common word."""
        return unpack_lines(self._arrays["keywords"])

    def members(self, synset: int) -> list[str]:
        start, end = self.membership.indptr[synset : synset + 2]
        return [self.words[word] for word in self.membership.indices[start:end].tolist()]

    def synsets(self, lemma: str, pos: str | None = None) -> list[int]:
        """A lemma's synsets; within a part of speech, the commonest first."""
        if (word := self._ids.get(lemma)) is None:
            return []
        if pos is None:
            return self.senses.joined(word * len(SLOTS), (word + 1) * len(SLOTS))
        return self.senses[word * len(SLOTS) + _SLOT_OF[pos]] if pos in _SLOT_OF else []

    def parts_of_speech(self, text: str) -> tuple[str, ...]:
        """The parts of speech in which `text` is itself a lemma."""
        found = _PARTS_OF_BITS[self._parts[self._ids[text]]] if text in self._ids else ()
        if text in self._function_words:  # WordNet also has `it` and `who` as abbreviations
            return (*(pos for pos in found if self.uses(text, pos) > 1), "x")
        return found

    def uses(self, lemma: str, pos: str) -> int:
        """How often the lemma occurs in WordNet's sense-tagged corpus."""
        if lemma not in self._ids or pos not in _SLOT_OF:
            return 0
        return self._uses.item(self._ids[lemma] * len(SLOTS) + _SLOT_OF[pos])

    def synonyms(self, lemma: str, pos: str | None = None) -> set[str]:
        return {word for s in self.synsets(lemma, pos) for word in self.members(s)} - {lemma}

    def antonyms(self, lemma: str) -> list[str]:
        return self._linked_words(self._antonyms, lemma)

    def derivations(self, lemma: str) -> list[str]:
        """Words of the same root, mostly in another part of speech."""
        return self._linked_words(self._derivations, lemma)

    def _linked_words(self, links: Lists, lemma: str) -> list[str]:
        words = links[self._ids[lemma]] if lemma in self._ids else ()
        return [self.words[word] for word in words] if words else []

    def inflections(self, lemma: str, pos: str) -> list[tuple[str, str]]:
        """The (Penn tag, form) pairs of a single word, a tag's usual spelling first."""
        if tagged := self._irregular.get((lemma, pos)):
            return list(zip(tagged[::2], tagged[1::2], strict=True))
        return regular_inflections(lemma, pos)

    def inflected(self, form: str) -> tuple[tuple[str, str], ...]:
        """Each other (lemma, pos) that `form` inflects. Within a pos, the commonest is first."""
        may_inflect = form.endswith(INFLECTED_ENDINGS) or form in self._irregular_lemmas
        return self._inflected(form) if may_inflect else ()

    def _find_inflected(self, form: str) -> tuple[tuple[str, str], ...]:
        stems = {*self._irregular_lemmas.get(form, ()), *possible_stems(form)} & self._ids.keys()
        if not stems or form in FUNCTION_WORDS:
            return ()
        found = [
            (OPEN_CLASSES.index(pos), -self.uses(stem, pos), stem, pos)
            for stem in stems - {form}
            for pos in self.parts_of_speech(stem)
            if self._inflects(form, stem, pos)
        ]
        return tuple([(stem, pos) for _, _, stem, pos in sorted(found)])

    def _inflects(self, form: str, stem: str, pos: str) -> bool:
        if len(stem) <= 3 and stem in self.names:  # `was` is no plural of `WA`
            return False
        # `number` is not more numb.
        if pos in "ar" and self.uses(form, "n") + self.uses(form, "v") > self.uses(stem, pos):
            return False
        return form in [inflected for _, inflected in self.inflections(stem, pos)]

    def bases(self, form: str, pos: str) -> list[str]:
        """The other lemmas that `form` inflects, the commonest first."""
        found = self.inflected(form)
        return [base for base, its_pos in found if its_pos == pos] if found else []

    def lemma(self, text: str, pos: str) -> str:
        """`text` if it is a lemma of `pos` or unknown; else the lemma that it inflects."""
        return text if self.synsets(text, pos) else next(iter(self.bases(text, pos)), text)

    def lemmas(self, text: str) -> list[tuple[str, str]]:
        """Every (lemma, part of speech) that `text` can be read as, itself first."""
        return [*[(text, pos) for pos in self.parts_of_speech(text)], *self.inflected(text)]


@cache
def _empty_lexicon() -> Lexicon:
    return Lexicon(defaultdict(lambda: np.empty(0, np.int32)))


@english_only(_empty_lexicon)
@cache
def load_lexicon() -> Lexicon:
    with np.load(LEXICON_FILE) as file:
        return Lexicon(dict(file))
