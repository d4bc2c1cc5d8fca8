"""Running text as the tokens that context vectors are kept for."""

import re

_TOKEN = re.compile(r"[^\W\d]+?(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b|[^\W\d]+|\d|[^\w\s]")
_NUMBER = re.compile(r"\d(?:[.,]?\d)*")


def tokenize(text: str) -> list[str]:
    """Lower-case words, clitics and punctuation marks. Every number becomes `0`."""
    return _TOKEN.findall(_NUMBER.sub("0", text.lower().replace("’", "'")))
