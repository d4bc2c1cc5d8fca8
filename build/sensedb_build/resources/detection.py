"""Refuses words that are clearly not English, before English morphology can garble them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager

import numpy as np
from numpy.typing import NDArray

from sensedb.errors import InputError
from sensedb.metadata import ENGLISH
from sensedb_build.resources.background import load_background
from sensedb_build.resources.frequencies import listed_zipf
from sensedb_build.resources.language import english_only, in_language, parse_language
from sensedb_build.resources.lexicon import load_lexicon

_SAMPLE = 2000  # terms
# Nothing more is asked if the lexicon has the first share of the words, or with the background,
# which holds some foreign words too, the second.
_LEXICON_SHARE, _KNOWN_SHARE = 0.6, 0.95
_OTHER_SCRIPT_SHARE = 0.6  # of the words; with more in another script, they are not English
_LEAD = 1.0  # on the Zipf scale: a word speaks for a language in which it is ten times as common
# Words that no list has, such as jargon and product names, speak for nothing. Another language
# needs more than this many words for each that speaks for English, and more than this share of all,
# kept within these bounds.
_LEAST_ODDS, _LEAST_SHARE, _LEAST_WORDS, _ENOUGH_WORDS = 4, 0.35, 2, 50
_LATIN = re.compile("[a-zß-ɏ]")


def in_given_language(code: str | None, texts: Iterable[str]) -> AbstractContextManager[None]:
    """`in_language` for the value of `--language`. Without one, the texts must pass for English."""
    if code is None:
        check_english(sorted(set(texts)))
    return in_language(ENGLISH if code is None else parse_language(code))


@english_only(lambda _: None)
def check_english(terms: Sequence[str]) -> None:
    """Raise an error that suggests `--language`, unless the sorted terms may be English."""
    sample = terms[:: len(terms) // _SAMPLE + 1]
    words = sorted({word for term in sample for word in term.lower().split() if _is_word(word)})
    unknown = [word for word in words if not load_lexicon().lemmas(word)]
    if len(unknown) <= max(_LEAST_WORDS, (1 - _LEXICON_SHARE) * len(words)):
        return
    if sum(word not in load_background() for word in unknown) <= (1 - _KNOWN_SHARE) * len(words):
        return
    code, foreign = _likeliest_language(words)
    other_script = [word for word in words if not _LATIN.search(word)]
    if not foreign and len(other_script) > _OTHER_SCRIPT_SHARE * len(words):
        code, foreign = "CODE", other_script
    if foreign:
        raise InputError(
            f"the input is not English (it has {', '.join(foreign[:3])}): give its language with "
            f"--language {code}, or --language {ENGLISH} to treat it as English all the same"
        )


def _is_word(text: str) -> bool:
    """Codes and one or two Latin letters are found in any language."""
    has_letters = any(map(str.isalpha, text)) and not any(map(str.isdigit, text))
    return has_letters and (len(text) > 2 or not text.isascii())


def _likeliest_language(words: list[str]) -> tuple[str, list[str]]:
    """The language that most words speak for, and those words if they are enough, surest first."""
    from wordfreq import available_languages

    english = np.array(list(map(listed_zipf(ENGLISH), words)))

    def leads(code: str, size: str) -> NDArray[np.float64]:
        return np.asarray(np.array(list(map(listed_zipf(code, size), words))) - english)

    # The small lists load quickly, and a large one knows a dictionary's rare words too.
    codes = sorted(available_languages("small"))
    code = max(codes, key=lambda code: leads(code, "small").clip(0).sum())
    lead = leads(code, "best")
    count, against = np.sum(lead >= _LEAD), np.sum(lead <= -_LEAD)
    needed = np.clip(_LEAST_SHARE * len(words), _LEAST_WORDS, _ENOUGH_WORDS)
    if count <= max(needed, _LEAST_ODDS * against):
        return code, []
    return code, [words[place] for place in np.argsort(-lead, kind="stable")[:count]]
