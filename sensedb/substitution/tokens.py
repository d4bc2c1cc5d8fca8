"""Running text as tokens, and what a token's spelling shows."""

import re

# A contraction or a hyphenated compound is one token, so no word is found inside `won't`.
TOKEN = re.compile(r"\w+(?:['’-]\w+)*|[^\w\s]")
EDGE = ""  # The token beyond either end of a text.
CASES = ("lower", "title", "upper", "other")
ENDINGS = ("'s", "ss", "s", "ed", "ing", "ly", "er", "est", "")
SHAPES = len(CASES) * len(ENDINGS)

_SPLIT_OFF = re.compile(r" (?=[,.;:?!)]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=\() ")
_SAME_AS = {"an": "a", "“": '"', "”": '"', "`": "'", "‘": "'", "—": "-", "–": "-"}


def detokenize(text: str) -> str:
    """Join the clitics and punctuation that a corpus has split off: `do n't .` is `don't.`."""
    return _SPLIT_OFF.sub("", text)


def starts_sentence(previous: str) -> bool:
    """Whether the token after `previous` may be the first of a sentence."""
    return not previous[:1].isalnum() and previous not in (",", ";", "&", "-")


def key(token: str) -> str:
    """The spelling under which the models know a token. Every number is `0`.

    `an` is `a`, as the article follows a substitute and so must not choose one.
    """
    lower = token.lower().replace("’", "'")
    return "0" if lower[:1].isdigit() else _SAME_AS.get(lower, lower)


def shape(token: str) -> int:
    """A number below `SHAPES` for a token's capitals and its ending."""
    if token.islower():
        case = "lower"
    elif token.isupper() and len(token) > 1:
        case = "upper"
    else:
        case = "title" if token[:1].isupper() else "other"
    ending = list(map(key(token).endswith, ENDINGS)).index(True)
    return CASES.index(case) * len(ENDINGS) + ending
