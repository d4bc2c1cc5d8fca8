"""Running text as the tokens that context vectors are kept for."""

import re

_TOKEN = re.compile(r"n't\b|[^\W\d]+|'(?:s|re|ve|ll|d|m)\b|\d(?:[.,]?\d)*|[^\w\s]")


def tokenize(text: str) -> list[str]:
    """Lower-case words, clitics and punctuation marks. Every number becomes `0`."""
    tokens = _TOKEN.findall(text.lower().replace("’", "'").replace("n't", " n't"))
    return ["0" if token[0].isdigit() else token for token in tokens]
