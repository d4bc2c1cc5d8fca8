"""English's regular inflections, forwards and backwards."""

from collections.abc import Iterator

_SIBILANTS = ("s", "x", "z", "ch", "sh")
# Each regular ending, and what it may have replaced.
_ENDINGS = (
    ("s", ""), ("es", ""), ("ies", "y"),
    ("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e"), ("ying", "ie"),
)  # fmt: skip
INFLECTED_ENDINGS = tuple({ending for ending, _ in _ENDINGS})


def _ends_in_consonant_y(word: str) -> bool:
    return word[-1:] == "y" and word[-2:-1] not in "aeiou"


def _with_s(word: str) -> str:
    if _ends_in_consonant_y(word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(_SIBILANTS) else "s")


def _with_ed(word: str) -> str:
    return word[:-1] + "ied" if _ends_in_consonant_y(word) else word.removesuffix("e") + "ed"


def _with_ing(word: str) -> str:
    if word.endswith("ie"):
        return word[:-2] + "ying"
    has_silent_e = word[-1:] == "e" and word[-2:-1] not in "eoy"
    return (word[:-1] if has_silent_e else word) + "ing"


def regular_inflections(word: str, pos: str) -> list[tuple[str, str]]:
    """The (Penn tag, form) pairs of a regular noun or verb.

    Comparatives are left to the lexicon: by rule, `number` would inflect `numb`.
    """
    if pos == "n":
        return [("NNS", _with_s(word))]
    if pos == "v":
        past = _with_ed(word)
        return [("VBD", past), ("VBN", past), ("VBG", _with_ing(word)), ("VBZ", _with_s(word))]
    return []


def possible_stems(form: str) -> Iterator[str]:
    """Every word that might give `form` by a regular ending. Most are not words."""
    for ending, replacement in _ENDINGS:
        if form.endswith(ending) and len(stem := form.removesuffix(ending) + replacement) > 1:
            yield stem
