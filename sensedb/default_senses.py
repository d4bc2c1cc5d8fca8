"""The fast path: an entry's default senses, from two runs of rows."""

from __future__ import annotations

from sensedb import queries
from sensedb.values import Member, Sense

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from sensedb.connection import Connection

_new = tuple.__new__  # Skips a named tuple's own constructor, which is Python and twice as slow.


def make_members(connection: Connection, rows: list[Any]) -> list[Member]:
    """A member for each row of text, membership, score and kind."""
    kinds = queries.kinds_of(connection)
    return [
        _new(Member, (text, share, score, relation, usage))
        for text, share, score, kind in rows
        for relation, usage, _, _ in (kinds[kind],)
    ]


def default_senses(
    connection: Connection, word: str, pos: str | None, exact: bool
) -> tuple[Sense, ...]:
    """The default senses of each entry that `word` stands for."""
    sense_rows, member_rows = queries.default_rows(connection, word, pos, exact)
    members = tuple(make_members(connection, member_rows))
    senses = []
    end = 0
    for (
        id, word, pos, label, weight, level, k, parent, size, definition, example, usage, origin,
        synsets,
    ) in sense_rows:  # fmt: skip
        start, end = end, end + size
        fields = (
            id, word, pos, label, weight, "spectral" if level is None else "hgfc", level, k, parent,
            members[start:end], definition, example, tuple(usage.split()) if usage else (), origin,
            tuple(synsets.split()) if synsets else (),
        )  # fmt: skip
        senses.append(_new(Sense, fields))
    return tuple(senses)
