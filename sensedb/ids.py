"""Sense ids: `bug.n.01` for a default sense, `bug.n.hgfc0.03` or `bug.n.spectral5.02` otherwise."""


def id_prefix(word: str, pos: str, clustering: str = "") -> str:
    """What the ids of a clustering's senses start with. The default clustering has no name."""
    stem = f"{word.replace(' ', '_')}.{pos}."
    return f"{stem}{clustering}." if clustering else stem


def sense_id(word: str, pos: str, number: int, clustering: str = "") -> str:
    """The id of a clustering's sense, whose `number` counts from 0."""
    return f"{id_prefix(word, pos, clustering)}{number + 1:02}"


def parse_id(text: str) -> tuple[str, str, int, str] | None:
    """The arguments of `sense_id` that give `text`, or None if it is not an id."""
    import re  # Slow to import, and a lookup by word does without it.

    pattern = r"(.+)\.([nvarx])\.(?:((?:hgfc|spectral)[0-9]+)\.)?([0-9]{1,9})"
    match = re.fullmatch(pattern, text.strip().lower())
    return match and (match[1], match[2], int(match[4]) - 1, match[3] or "")
