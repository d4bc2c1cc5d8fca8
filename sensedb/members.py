"""How a sense orders its members and picks its label. The builder follows the same rules."""

from __future__ import annotations

from sensedb.packing import SHARE_UNITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

LABEL_SIZE = 3
_SHORT_LABEL = 40  # A third member is added only within this many letters.
_STEM = 5  # Members that begin with this many of the same letters say the same thing.


def strength(share: Any, score: Any) -> Any:
    """What members are sorted by, highest first and then by rank. Takes numbers or arrays."""
    return share * score


def label_places(word: str, texts: Sequence[str], shares: Sequence[int]) -> list[int]:
    """The places of the best two or three members that tell a sense of `word` from its others.

    A member tells little if it belongs as much elsewhere, or echoes the word or the label so far.
    """
    if len(texts) == 1:
        return [0]
    own = [place for place, share in enumerate(shares) if share > SHARE_UNITS / 2]
    chosen: list[int] = []
    stems = {word[:_STEM]}
    letters = 0
    for place in own:
        text = texts[place]
        if text[:_STEM] in stems or (" " in text and word in text.split()):
            continue
        letters += len(text)
        if len(chosen) < 2 or letters <= _SHORT_LABEL:
            stems.add(text[:_STEM])
            chosen.append(place)
        if len(chosen) == LABEL_SIZE:
            break
    return chosen if len(chosen) > 1 else list(dict.fromkeys([*chosen, *own[:2], 0, 1]))[:2]
