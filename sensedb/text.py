"""The one spelling under which a word is stored and looked up, and the others that are tried."""

from unicodedata import normalize as _compose

_APOSTROPHES, _DASHES = "’‘ʼ`´", "‐‑‒–—"
_PLAIN_MARKS = str.maketrans(_APOSTROPHES + _DASHES, "'" * len(_APOSTROPHES) + "-" * len(_DASHES))


def normalize(text: str) -> str:
    """Lower-case and compose `text`, with single spaces between its words."""
    return " ".join(_compose("NFC", text.lower()).replace("_", " ").split())


def unaccented(word: str) -> str:
    """A normalised word with plain apostrophes and hyphens, and no accents."""
    if word.isascii() and "`" not in word:
        return word
    # Only Latin letters lose their marks. In other scripts a mark makes another word.
    return "".join(c if c > "ɏ" else _compose("NFD", c)[0] for c in word.translate(_PLAIN_MARKS))


def respellings(word: str, bare: str) -> list[str]:
    """Other ways to write a normalised word, the nearest first.

    They have plain apostrophes and hyphens; then are `bare`; and the words are joined otherwise.
    """
    if word.isascii() and word.isalpha():
        return []
    spellings = [
        spelling
        for text in (word.translate(_PLAIN_MARKS), bare)
        for parts in [text.replace("-", " ").split()]
        for spelling in (text, "-".join(parts), " ".join(parts), "".join(parts))
    ]
    return [spelling for spelling in dict.fromkeys(spellings) if spelling != word]
