"""The results of queries: immutable, hashable and picklable, with no tie to a database."""

from __future__ import annotations

from sensedb.records import NamedTuple


class Member(NamedTuple):
    """A paraphrase within a sense. `membership` is p(sense | paraphrase)."""

    text: str
    membership: float
    score: float
    relation: str | None


class Sense(NamedTuple):
    """One cluster of an entry's paraphrases, best member first."""

    id: str
    word: str
    pos: str
    label: str
    weight: float
    method: str
    level: int | None
    k: int
    parent: str | None
    members: tuple[Member, ...]

    def __repr__(self) -> str:
        return f"<Sense {self.id}: {self.label}>"

    def _repr_html_(self) -> str:
        from sensedb.notebook import sense_table

        return sense_table(self)


class Tree(NamedTuple):
    """A sense, and the finer senses that it divides into."""

    sense: Sense
    children: tuple[Tree, ...]

    @property
    def branches(self) -> tuple[Tree, ...]:
        """The senses that it next divides into, passing over levels at which it stays whole."""
        children = self.children
        while len(children) == 1:
            children = children[0].children
        return children

    def __repr__(self) -> str:
        return f"<Tree {self.sense.id}: {self.sense.label}>"

    def _repr_html_(self) -> str:
        from sensedb.notebook import tree_table

        return tree_table(self)


class Paraphrase(NamedTuple):
    """One way to say an entry. `formality` and `complexity` describe `text` alone."""

    word: str
    pos: str
    text: str
    score: float
    relation: str | None
    formality: float | None
    complexity: float | None
    source: str | None


class Substitute(NamedTuple):
    """A replacement for a word: `text` is `lemma`, inflected to fit."""

    text: str
    lemma: str
    score: float
    sense_id: str


class Entry(NamedTuple):
    """A word or phrase with a part of speech."""

    word: str
    pos: str
