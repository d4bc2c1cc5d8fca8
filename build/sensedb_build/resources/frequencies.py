"""How common words are, on the Zipf scale: 0 if unseen, 3 at one word in a million.

The figures are wordfreq's. It is slow to load, so those of the vector table's words are shipped.
"""

from collections.abc import Callable, Iterable
from functools import cache
from math import log10
from pathlib import Path

import numpy as np

from sensedb.metadata import ENGLISH
from sensedb.vectors import load_vectors
from sensedb_build.resources.language import current_language, english_only
from sensedb_build.tables import Floats

# In hundredths, by row of the vector table. `build/training/word_vectors.py` writes it.
ZIPF_FILE = Path(__file__).parents[1] / "data" / "common_zipf.npy"
_UNSEEN = 1e-9  # the share of a text that is 0 on the scale
# wordfreq files these languages under other codes.
_LIST_OF = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh"}


def listed_zipf(language: str, size: str = "best") -> Callable[[str], float]:
    """Gives a word's frequency in any language. It needs no tokeniser, as Chinese would."""
    from langcodes import Language
    from wordfreq import available_languages, get_frequency_dict
    from wordfreq.preprocess import preprocess_text

    code = str(Language.get(language).language)
    code = _LIST_OF.get(code, code)
    # wordfreq would take the nearest list that it has, which for Welsh or Irish is the English one.
    if code not in available_languages(size):
        return lambda _: 0
    shares = get_frequency_dict(code, size)
    return lambda word: log10(shares.get(preprocess_text(word, code), _UNSEEN) / _UNSEEN)


@cache
def _common_hundredths() -> list[int]:
    return list(np.load(ZIPF_FILE).tolist())


@cache
def _english_shares() -> dict[str, float]:
    from wordfreq import get_frequency_dict

    # wordfreq keeps a copy for each way of calling it. This is the way that it uses itself.
    shares: dict[str, float] = get_frequency_dict(ENGLISH, "best")
    return shares


def listed_english_zipf(text: str) -> float:
    """The frequency of a text that the English list has as it stands, or else 0."""
    if (row := load_vectors().row_of.get(text)) is not None:
        return _common_hundredths()[row] / 100
    return 0 if " " in text else round(log10(_english_shares().get(text, _UNSEEN) / _UNSEEN), 2)


def english_zipf(word: str) -> float:
    """The same, but a compound's or a number's frequency is estimated from its parts."""
    if word.isascii() and word.isalpha():
        return listed_english_zipf(word.lower())
    from wordfreq import zipf_frequency

    return float(zipf_frequency(word, ENGLISH))


@english_only(lambda: listed_zipf(current_language()))
def word_zipf() -> Callable[[str], float]:
    """Gives the frequency of a word of the current language."""
    return english_zipf


def zipf(terms: Iterable[str]) -> Floats:
    """The frequency of each word or phrase of the current language."""
    # wordfreq adds up the rarities of a phrase's words; doing so here asks for each word once.
    frequency = word_zipf()
    rarity = cache(lambda word: 10 ** -frequency(word))
    rarities = np.fromiter((sum(map(rarity, term.split())) for term in terms), np.float64)
    return np.asarray(-np.log10(rarities.clip(_UNSEEN, 1)).round(2), np.float32)
