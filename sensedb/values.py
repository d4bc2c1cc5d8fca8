"""The results of queries: immutable, hashable and picklable, with no tie to a database."""

from __future__ import annotations

from sensedb.records import NamedTuple


class Member(NamedTuple):
    """A paraphrase within a sense. `membership` is p(sense | paraphrase)."""

    text: str
    membership: float
    score: float
    relation: str | None
    usage: tuple[str, ...] = ()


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
    definition: str | None = None
    example: str | None = None
    usage: tuple[str, ...] = ()
    origin: str = "induced"
    synsets: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Sense {self.id}: {self.label}>"

    def _repr_html_(self) -> str:
        from sensedb.notebook import table

        rows = [
            (m.text, f"{m.membership:.2f}", f"{m.score:.2f}", m.relation or "", " ".join(m.usage))
            for m in self.members
        ]
        return table(_caption(self), ("member", "membership", "score", "relation", "usage"), rows)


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
        from sensedb.notebook import table

        return table(_caption(self.sense), ("sense", "weight", "members"), _tree_rows(self, 0))


def _caption(sense: Sense) -> str:
    usage = f"({', '.join(sense.usage)})" if sense.usage else None
    example = sense.example and f"“{sense.example}”"
    return " ".join(filter(None, (f"{sense.id}:", usage, sense.definition or sense.label, example)))


def _tree_rows(tree: Tree, depth: int) -> list[tuple[str, ...]]:
    """A row for each sense, indented under the one that holds it."""
    sense, branches = tree.sense, tree.branches
    words = sense.label if branches else ", ".join(member.text for member in sense.members)
    words = f"{sense.definition}: {words}" if sense.definition else words
    own = "\N{EM SPACE}" * depth + sense.id, f"{sense.weight:.0%}", words
    return [own, *(row for branch in branches for row in _tree_rows(branch, depth + 1))]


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
    """A replacement for a word: `text` is `lemma`, inflected to fit.

    `score` is its share among the word's candidates, and `confidence` the probability that a
    reader accepts it in the sentence.
    """

    text: str
    lemma: str
    score: float
    sense_id: str
    confidence: float


class Edit(NamedTuple):
    """The characters of a text from `start` up to `end`, which are `old`, become `new`."""

    start: int
    end: int
    old: str
    new: str
    confidence: float


class Rewrite(NamedTuple):
    """A text after its edits, whose offsets are into the original."""

    text: str
    edits: tuple[Edit, ...]


class Entry(NamedTuple):
    """A word or phrase with a part of speech."""

    word: str
    pos: str
