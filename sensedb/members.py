"""How a sense orders its members and picks its label. The builder follows the same rules."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_LABEL_SIZE = 3
_SHORT_LABEL = 40  # A third member is added only within this many letters.
_STEM = 5  # Members that begin with this many of the same letters say the same thing.


def strength(membership_units: Any, score: Any) -> Any:
    """What members are sorted by, highest first and then by rank. Takes numbers or arrays."""
    return membership_units * score


def label_of(word: str, texts: Sequence[str], memberships: Sequence[float]) -> str:
    """The best two or three members that tell a sense of `word` from its others.

    A member tells little if it belongs as much elsewhere, or echoes the word or the label so far.
    """
    if len(texts) == 1:
        return texts[0]
    own = [text for text, membership in zip(texts, memberships, strict=True) if membership > 0.5]
    chosen: list[str] = []
    stems = {word[:_STEM]}
    letters = 0
    for text in own:
        if text[:_STEM] in stems or (" " in text and word in text.split()):
            continue
        letters += len(text)
        if len(chosen) < 2 or letters <= _SHORT_LABEL:
            stems.add(text[:_STEM])
            chosen.append(text)
        if len(chosen) == _LABEL_SIZE:
            break
    if len(chosen) < 2:
        chosen = list(dict.fromkeys([*chosen, *own[:2], *texts[:2]]))[:2]
    return ", ".join(chosen)
