"""How common words are, by wordfreq's list for the current language."""

from collections.abc import Callable
from functools import partial
from math import log10

from langcodes import Language
from wordfreq import available_languages, get_frequency_dict, zipf_frequency
from wordfreq.preprocess import preprocess_text

from sensedb.metadata import ENGLISH
from sensedb_build.resources.language import current_language, english_only

# wordfreq files these languages under other codes.
_LIST_OF = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh"}


def english_frequencies() -> dict[str, float]:
    """Each listed word's share of English text."""
    # wordfreq keeps a copy for each way of calling it. This is the way that it uses itself.
    frequencies: dict[str, float] = get_frequency_dict(ENGLISH, "best")
    return frequencies


def listed_zipf(language: str, size: str = "best") -> Callable[[str], float]:
    """Gives a word's Zipf frequency, or 0. It needs no tokeniser, as Chinese or Korean would."""
    code = str(Language.get(language).language)
    code = _LIST_OF.get(code, code)
    # wordfreq would take the nearest list that it has, which for Welsh or Irish is the English one.
    if code not in available_languages(size):
        return lambda _: 0
    frequencies = get_frequency_dict(code, size)
    return lambda word: log10(frequencies.get(preprocess_text(word, code), 1e-9)) + 9


@english_only(lambda: listed_zipf(current_language()))
def word_zipf() -> Callable[[str], float]:
    """Gives the Zipf frequency of a word of the current language."""
    return partial(zipf_frequency, lang=ENGLISH)
