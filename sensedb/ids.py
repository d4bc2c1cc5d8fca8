"""Sense ids: `bug.n.01` for a default sense, `bug.n.hgfc0.03` or `bug.n.spectral5.02` otherwise."""


def id_prefix(word: str, pos: str) -> str:
    """What the ids of all an entry's senses start with."""
    return f"{word.replace(' ', '_')}.{pos}."


def clustering_name(level: int | None, k: int) -> str:
    """The name of a level of the HGFC tree, or without one, of the spectral clustering of `k`."""
    return f"spectral{k}" if level is None else f"hgfc{level}"


def id_suffix(level: int | None, k: int, number: int, *, is_default: bool) -> str:
    """The rest of the id of a clustering's sense, whose `number` counts from 0."""
    return f"{'' if is_default else clustering_name(level, k) + '.'}{number + 1:02}"


def sense_id(word: str, pos: str, number: int) -> str:
    """The id of a default sense."""
    return id_prefix(word, pos) + id_suffix(None, 0, number, is_default=True)


def parse_id(text: str) -> tuple[str, str, int, str] | None:
    """An id's word, part of speech, number and clustering's name, or None if it is not an id."""
    import re  # Slow to import, and a lookup by word does without it.

    pattern = r"(.+)\.([nvarx])\.(?:((?:hgfc|spectral)[0-9]+)\.)?([0-9]{1,9})"
    match = re.fullmatch(pattern, text.strip().lower())
    return match and (match[1], match[2], int(match[4]) - 1, match[3] or "")
