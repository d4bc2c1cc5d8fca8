"""The fast path: default senses, straight from the summary in each entry's row."""

from __future__ import annotations

from itertools import repeat

from sensedb import queries
from sensedb.ids import id_prefix
from sensedb.labels import RELATIONS
from sensedb.packing import OFFSET, SHARE_UNITS, SHORT_SCORES, WEIGHT_UNITS
from sensedb.values import Member, Sense

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sensedb.connection import Connection

# From a packed character to its value.
_score = {chr(OFFSET + n): n / 100 for n in range(SHORT_SCORES)}.__getitem__
_membership = {
    chr(OFFSET + n): (SHARE_UNITS - n) / SHARE_UNITS for n in range(SHARE_UNITS)
}.__getitem__
_relation = {chr(OFFSET + n): name for n, name in enumerate((*RELATIONS, None))}.__getitem__

_new = tuple.__new__  # Skips a named tuple's own constructor, which is Python and twice as slow.


def default_senses(
    connection: Connection, word: str, pos: str | None, exact: bool
) -> tuple[Sense, ...]:
    """The default senses of each entry that `word` stands for."""
    senses = []
    for row in queries.summaries(connection, word, pos, exact):
        word, pos, method, level, labels, ends, weights, parents = row[:8]
        texts, scores, long_scores, shortfalls, relations = row[8:]
        if not ends:
            continue
        texts = texts.split("\t")
        fields = zip(
            texts,
            map(_membership, shortfalls),
            map(_score, scores) if scores else map(float, long_scores.split("\t")),
            map(_relation, relations),
            strict=False,
        )
        members = tuple(map(_new, repeat(Member), fields))
        prefix = id_prefix(word, pos)
        above = id_prefix(word, pos, f"hgfc{level + 1}") if parents else None
        k = len(ends)
        start = 0
        texts.insert(0, "")
        named = iter([texts[ord(place) - OFFSET] for place in labels])
        for number, (a, b, c) in enumerate(zip(named, named, named, strict=False)):
            label = f"{a}, {b}, {c}" if c else f"{a}, {b}" if b else a
            end = ord(ends[number]) - OFFSET
            weight = (ord(weights[number]) - OFFSET) / WEIGHT_UNITS
            parent = above and f"{above}{ord(parents[number]) - OFFSET + 1:02}"
            sense = f"{prefix}{number + 1:02}"
            values = sense, word, pos, label, weight, method, level, k, parent, members[start:end]
            senses.append(_new(Sense, values))
            start = end
    return tuple(senses)
