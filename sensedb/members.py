"""How a sense orders its members and picks its label. The builder follows the same rules."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

LONGEST_LABEL = 120
_SHORT_LABEL = 44  # A third member is added only within this length.
_STEM = 5  # Members that begin with this many of the same letters say the same thing.


def strength(share: Any, score: Any) -> Any:
    """What members are sorted by, highest first and then by rank. Takes numbers or arrays."""
    return share * score


def label(word: str, texts: Sequence[str], shares: Sequence[int]) -> str:
    """The best two or three members that tell a sense of `word` from its other senses.

    A member tells little if it belongs as much elsewhere, or echoes the word or the label so far.
    """
    if len(texts) == 1:
        return texts[0][:LONGEST_LABEL]
    own = [text for text, share in zip(texts, shares, strict=True) if share > 50] or texts
    chosen: list[str] = []
    stems = {word[:_STEM]}
    for text in own:
        if text[:_STEM] not in stems and not (" " in text and word in text.split()):
            stems.add(text[:_STEM])
            chosen.append(text)
            if len(chosen) == 3:
                break
    if len(chosen) < 2:
        chosen = list(dict.fromkeys([*chosen, *own[:2], *texts[:2]]))[:2]
    joined = ", ".join(chosen)
    return joined if len(joined) <= _SHORT_LABEL else ", ".join(chosen[:2])[:LONGEST_LABEL]
