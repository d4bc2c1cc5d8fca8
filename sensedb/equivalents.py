"""The precise tier of a sense: the members that can replace its word and say the same thing."""

from __future__ import annotations

from sensedb.labels import OFFENSIVE_USAGES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sensedb.connection import Connection
    from sensedb.values import Sense

# A relation model calls far too many pairs equivalent. Its word is taken only for one of a
# sense's first members, with a score near the top of the scale from 1 to 5.
LEAST_PREDICTED_SCORE = 4.25
FIRST_MEMBERS = 3

_GIVEN_RELATIONS = """
    SELECT text FROM default_senses AS s
    CROSS JOIN default_members AS m ON m.entry = s.entry AND m.sense = s.number
    CROSS JOIN kinds ON kinds.id = kind WHERE s.id = ? AND NOT predicted_relation"""


def equivalents(connection: Connection, sense: Sense) -> list[str]:
    """A default sense's equivalents, by falling score. None is marked vulgar or offensive."""
    if not OFFENSIVE_USAGES.isdisjoint(sense.usage):
        return []
    given = {text for (text,) in connection.query(_GIVEN_RELATIONS, (sense.id,))}
    kept = [
        member
        for place, member in enumerate(sense.members)
        if member.relation == "equivalence"
        and OFFENSIVE_USAGES.isdisjoint(member.usage)
        and (
            member.text in given
            or (place < FIRST_MEMBERS and member.score >= LEAST_PREDICTED_SCORE)
        )
    ]
    return [member.text for member in sorted(kept, key=lambda member: -member.score)]
