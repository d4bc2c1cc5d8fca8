"""The word under which the known senses are asked about a paraphrase."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.resources.background import load_background
from sensedb_build.resources.known_senses import KnownSenses, load_known_senses
from sensedb_build.resources.lexicon import load_lexicon

_CACHED_WORDS = 1 << 17
_VERB = PARTS_OF_SPEECH.index("v")


def nearest_keys() -> Callable[[str, int], int]:
    """Gives the key of the first reading of a text that some known sense lists, or else `no_key`.

    It tries the text as it stands; then its lemma; then its main word in its own part of speech,
    which is a verb's first content word and otherwise the last; and then any word in any part.
    """
    return _nearest_keys(load_known_senses())


@lru_cache(2)
def _nearest_keys(known: KnownSenses) -> Callable[[str, int], int]:
    lexicon, is_content, key_of = load_lexicon(), load_background().is_content, known.key_of

    def first(readings: Iterable[tuple[str, int]]) -> int | None:
        return next((key_of[pos][text] for text, pos in readings if text in key_of[pos]), None)

    @lru_cache(_CACHED_WORDS)
    def about(word: str, pos: int) -> tuple[list[str], int | None, int | None]:
        """The lemmas that it inflects; and as a content word, its key in `pos` and in any part."""
        bases = lexicon.bases(word, PARTS_OF_SPEECH[pos])
        if not is_content(word):
            return bases, None, None
        if (own := first((lemma, pos) for lemma in (word, *bases))) is not None:
            return bases, own, own
        lemmas = sorted(lexicon.lemmas(word), key=lambda pair: -lexicon.uses(*pair))
        return bases, None, first((lemma, PARTS_OF_SPEECH.index(tag)) for lemma, tag in lemmas)

    def nearest_key(text: str, pos: int) -> int:
        keys = key_of[pos]
        if text in keys:
            return keys[text]
        head, space, rest = text.partition(" ")
        for base in about(head, pos)[0]:
            if (lemma := base + space + rest) in keys:
                return keys[lemma]
        words = [about(word, pos) for word in text.split()]
        for _, key, _ in words if pos == _VERB else reversed(words):
            if key is not None:
                return key
        return next((key for _, _, key in words if key is not None), known.no_key)

    return nearest_key
