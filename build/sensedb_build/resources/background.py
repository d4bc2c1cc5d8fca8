"""The English evidence that ships with the builder: PPDB's links and dictionaries' translations.

With it, the learned models have a graph and translations to draw on whatever the input is.
It holds nothing of WordNet's synsets. `build/recipes/make_background.py` writes its file.
"""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from sensedb_build.resources.grammar import GRAMMAR
from sensedb_build.resources.language import english_only
from sensedb_build.resources.lexicon import FUNCTION_WORDS, load_lexicon
from sensedb_build.resources.packing import pack_lines, unpack_lines
from sensedb_build.tables import UNKNOWN, Ints, Translations

BACKGROUND_FILE = Path(__file__).parents[1] / "data" / "background.npz"
# A form stands for its lemma when the lemma has this many times its translations.
_LEMMA_DOMINANCE = 8
_CACHED_WORDS = 1 << 17
_LIGHT_WORDS = frozenset(GRAMMAR["light_words"])


def language_fingerprints(translations: Translations) -> list[int]:
    """A checksum for each language, to recognise a dictionary that the background has."""
    words_per_column = np.bincount(translations.forward.indices, minlength=len(translations.pos))
    return [
        zlib.crc32(np.sort(words_per_column[translations.language == language]).tobytes())
        for language in range(translations.language.max() + 1)
    ]


@dataclass(frozen=True)
class Background:
    translations: Translations
    links: csr_array  # (terms, terms), symmetric, between lemmas
    fingerprints: list[int]  # of the dictionaries, before they were trimmed

    @property
    def terms(self) -> list[str]:
        return self.translations.terms

    @cached_property
    def id_of(self) -> dict[str, int]:
        return dict(zip(self.terms, range(len(self.terms)), strict=True))

    @cached_property
    def _lemma(self) -> Callable[[str], str]:
        return lru_cache(_CACHED_WORDS)(self._best_known_lemma)

    def __contains__(self, text: str) -> bool:
        return text in self.id_of

    @cached_property
    def is_content(self) -> Callable[[str], bool]:
        """Tells whether a word is neither a function word, a light word nor a mark."""
        return lru_cache(_CACHED_WORDS)(lambda word: bool(self.content_lemmas(word)))

    def content_lemmas(self, text: str) -> list[str]:
        return _content(map(self._lemma, text.split()))

    def ids(self, terms: list[str], *, by_content: bool = True) -> Ints:
        """Each term's id; failing that its lemma's, or that of a phrase's one content word."""
        lemma = self._lemma
        ids = np.empty(len(terms), np.int32)
        for index, text in enumerate(terms):
            if " " not in text:
                text = lemma(text)
            elif by_content and text not in self.id_of:
                text = self._core([lemma(word) for word in text.split()])
            ids[index] = self.id_of.get(text, UNKNOWN)
        return ids

    def _best_known_lemma(self, word: str) -> str:
        if not load_lexicon().inflected(word):
            return word
        starts = self.translations.forward.indptr

        def count(text: str) -> int:
            term = self.id_of.get(text)
            return 0 if term is None else starts.item(term + 1) - starts.item(term)

        best = max([lemma for lemma, _ in load_lexicon().lemmas(word)], key=count)
        return best if count(best) > _LEMMA_DOMINANCE * count(word) else word

    def _core(self, lemmas: list[str]) -> str:
        content = _content(lemmas)
        if (whole := " ".join(lemmas)) in self.id_of or not content:
            return whole
        if (trimmed := " ".join(lemmas[lemmas.index(content[0]) :])) in self.id_of:
            return trimmed
        return " ".join(content)

    def save(self, path: Path) -> None:
        forward, backward = self.translations.forward, self.translations.backward
        np.savez_compressed(
            path,
            terms=pack_lines(self.terms),
            starts=forward.indptr,
            # Sorted columns compress better as steps.
            column_steps=np.diff(forward.indices, prepend=0).astype(np.int32),
            forward=forward.data.astype(np.float16),
            backward=backward.data.astype(np.float16),
            language=self.translations.language,
            pos=self.translations.pos,
            link_starts=self.links.indptr,
            links=self.links.indices,
            fingerprints=self.fingerprints,
        )


@english_only(list[str])
def _content(lemmas: Iterable[str]) -> list[str]:
    words = (word for word in lemmas if word not in FUNCTION_WORDS and word[0].isalnum())
    return [word for word in words if word not in _LIGHT_WORDS]


@cache
def _empty_background() -> Background:
    nothing, no_columns = csr_array((0, 0), dtype=np.float32), np.empty(0, np.int8)
    return Background(Translations([], nothing, nothing, no_columns, no_columns), nothing, [])


@english_only(_empty_background)
@cache
def load_background() -> Background:
    with np.load(BACKGROUND_FILE) as file:
        terms = unpack_lines(file["terms"])
        cells = (np.cumsum(file["column_steps"], dtype=np.int32), file["starts"].astype(np.int32))
        forward, backward = (
            csr_array((file[name].astype(np.float32), *cells), (len(terms), len(file["pos"])))
            for name in ("forward", "backward")
        )
        link_cells = (file["links"].astype(np.int32), file["link_starts"].astype(np.int32))
        ones = np.ones(len(link_cells[0]), np.float32)
        return Background(
            Translations(terms, forward, backward, file["language"], file["pos"]),
            csr_array((ones, *link_cells), (len(terms), len(terms))),
            file["fingerprints"].tolist(),
        )
