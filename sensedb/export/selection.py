"""Which members of a sense an export keeps."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sensedb import Database, Member, Sense, filters
from sensedb.opposites import opposites
from sensedb.units import SCORE_UNITS

_EXCLUSIONS = f"""
    SELECT text, score / {SCORE_UNITS}.0, coalesce(usage, '') FROM entries AS e
    CROSS JOIN pairs ON entry = e.id CROSS JOIN kinds ON kinds.id = kind
    CROSS JOIN terms ON terms.id = term WHERE word = ? AND pos = ? AND relation = 'exclusion'"""


@dataclass(frozen=True)
class Selection:
    """The options of `Database.senses` and `Database.paraphrases`. `limit` counts in each sense."""

    method: str | None = None
    k: int | None = None
    level: int | None = None
    min_membership: float = 0
    min_score: float | None = None
    relations: Sequence[str] | None = None
    style: str | None = None
    limit: int | None = None

    def __post_init__(self) -> None:
        filters.check_clustering(self.method, self.k, self.level)
        filters.with_members_above([], self.min_membership, self.min_score)
        filters.relation_set(self.relations)
        filters.check_style(self.style)
        filters.check_count("limit", self.limit, 1)

    def senses(self, db: Database, entries: Iterable[tuple[str, str]]) -> Iterator[Sense]:
        """The senses of each word and part of speech, without those that no member is left in."""
        keeps_all = self == Selection(self.method, self.k, self.level)
        for word, pos in entries:
            senses = db.senses(
                word, pos, method=self.method, k=self.k, level=self.level, exact=True
            )
            if keeps_all:
                yield from senses
                continue
            if "exclusion" in (self.relations or ()):
                senses = _with_opposites(db, word, pos, senses)
            for sense in senses:
                if members := self.members(db, sense, sense.members)[: self.limit]:
                    yield sense._replace(members=tuple(members))

    def members(self, db: Database, sense: Sense, members: Iterable[Member]) -> list[Member]:
        """Those of `members` that pass every filter but the limit.

        A style keeps those that `Database.paraphrases` keeps for the entry, in its order.
        """
        wanted = filters.relation_set(self.relations)
        kept = [
            member
            for member in members
            if member.relation in wanted
            and member.membership >= self.min_membership
            and (self.min_score is None or member.score >= self.min_score)
        ]
        if not (self.style and kept):
            return kept
        by_text = {member.text: member for member in kept}
        styled = db.paraphrases(
            sense.word,
            sense.pos,
            min_score=self.min_score,
            relations=self.relations,
            style=self.style,
            exact=True,
        )
        return [by_text[paraphrase.text] for paraphrase in styled if paraphrase.text in by_text]


def _with_opposites(db: Database, word: str, pos: str, senses: list[Sense]) -> list[Sense]:
    """An entry's `senses`, each with its opposites as its last members."""
    excluded = {
        text: Member(text, 1.0, score, "exclusion", tuple(usage.split()))
        for text, score, usage in db.connection.query(_EXCLUSIONS, (word, pos))
    }
    if not excluded:
        return senses
    return [
        sense._replace(members=(*sense.members, *(excluded[t] for t in texts if t in excluded)))
        for sense in senses
        for texts in [opposites(db, sense)]
    ]
