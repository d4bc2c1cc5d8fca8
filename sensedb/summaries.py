"""The fast path: default senses, straight from the summary in each entry's row."""

from __future__ import annotations

from itertools import repeat

from sensedb import queries
from sensedb.ids import id_prefix
from sensedb.labels import RELATIONS
from sensedb.packing import OFFSET, SHARE_UNITS, WEIGHT_UNITS
from sensedb.values import Member, Sense

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sensedb.connection import Connection

_membership = {chr(OFFSET + n): n / SHARE_UNITS for n in range(SHARE_UNITS + 1)}.__getitem__
_relation = {chr(OFFSET + n): name for n, name in enumerate((*RELATIONS, None))}.__getitem__
_new = tuple.__new__  # Skips the named tuple's own constructor, which is Python and twice as slow.


def default_senses(
    connection: Connection, word: str, pos: str | None, exact: bool
) -> tuple[Sense, ...]:
    """The default senses of each entry that `word` stands for."""
    senses = []
    for row in queries.summaries(connection, word, pos, exact):
        word, pos, method, level, labels, ends, weights, parents = row[:8]
        texts, scores, shares, relations = row[8:]
        if not ends:
            continue
        fields = zip(
            texts.split("\t"),
            map(_membership, shares),
            map(float, scores.split("\t")),
            map(_relation, relations),
            strict=False,
        )
        members = tuple(map(_new, repeat(Member), fields))
        prefix = id_prefix(word, pos)
        above = id_prefix(word, pos, f"hgfc{level + 1}") if parents else None
        k = len(ends)
        start = 0
        for number, label in enumerate(labels.split("\t")):
            end = ord(ends[number]) - OFFSET
            weight = (ord(weights[number]) - OFFSET) / WEIGHT_UNITS
            parent = above and f"{above}{ord(parents[number]) - OFFSET + 1:02}"
            sense = f"{prefix}{number + 1:02}"
            values = sense, word, pos, label, weight, method, level, k, parent, members[start:end]
            senses.append(_new(Sense, values))
            start = end
    return tuple(senses)
