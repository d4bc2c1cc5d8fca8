"""English's regular inflections, forwards and backwards."""

import re
from collections.abc import Iterator

_SIBILANT = re.compile(r"(s|x|z|ch|sh)$")
_CONSONANT_Y = re.compile(r"[^aeiou]y$")
_SILENT_E = re.compile(r"[^eoy]e$")
_PLURAL_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"))
_ENDINGS = {
    "n": _PLURAL_ENDINGS,
    "v": (
        *_PLURAL_ENDINGS,
        ("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e"), ("ying", "ie"),
    ),
}  # fmt: skip
INFLECTED_ENDINGS = tuple({ending for endings in _ENDINGS.values() for ending, _ in endings})


def _with_s(word: str) -> str:
    if _CONSONANT_Y.search(word):
        return word[:-1] + "ies"
    return word + ("es" if _SIBILANT.search(word) else "s")


def _with_ed(word: str) -> str:
    if _CONSONANT_Y.search(word):
        return word[:-1] + "ied"
    return word.removesuffix("e") + "ed"


def _with_ing(word: str) -> str:
    if word.endswith("ie"):
        return word[:-2] + "ying"
    return (word[:-1] if _SILENT_E.search(word) else word) + "ing"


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


def possible_stems(form: str, pos: str) -> Iterator[str]:
    """Every word that might give `form` by a regular ending. Most are not words."""
    for ending, replacement in _ENDINGS.get(pos, ()):
        if form.endswith(ending) and len(stem := form.removesuffix(ending) + replacement) > 1:
            yield stem
