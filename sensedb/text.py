"""The one spelling under which a word is stored and looked up."""

from unicodedata import normalize as _compose


def normalize(text: str) -> str:
    """Lower-case and compose `text`, with single spaces between its words."""
    return " ".join(_compose("NFC", text.lower()).replace("_", " ").split())
