"""Every clustering of an entry: choosing one, and summing its senses from the stored leaves."""

from __future__ import annotations

from sensedb import queries
from sensedb.ids import sense_id
from sensedb.members import label_places, strength
from sensedb.packing import SHARE_UNITS, WEIGHT_UNITS
from sensedb.values import Member, Sense, Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sensedb.connection import Connection
    from sensedb.queries import EntryRow, PairRow, TreeRow


class Clustering:
    """One level of an entry's HGFC tree, or one of its spectral clusterings."""

    def __init__(self, entry: EntryRow, tree: TreeRow, depth: int) -> None:
        self.entry, self.tree, self.depth = entry, tree, depth
        self.method = tree.method
        self.k = tree.sizes[depth]
        self.level = depth if tree.method == "hgfc" else None
        self.name = f"{self.method}{self.k if self.level is None else self.level}"
        self.is_default = (self.method, self.level, self.k) == (entry.method, entry.level, entry.k)

    def id_of(self, number: int) -> str:
        """The id of one of its senses."""
        name = "" if self.is_default else self.name
        return sense_id(self.entry.word, self.entry.pos, number, name)

    def cluster_of_leaf(self) -> list[int]:
        """The number of the sense that holds each of the tree's leaves."""
        leaves = self.tree.sizes[0]
        return self.tree.ancestors[self.depth * leaves : (self.depth + 1) * leaves]

    def senses(self, pairs: list[PairRow]) -> list[Sense]:
        """Its senses, given the entry's paraphrases by rank."""
        tree, cluster_of = self.tree, self.cluster_of_leaf()
        weights = [0] * self.k
        for cluster, weight in zip(cluster_of, tree.weights, strict=True):
            weights[cluster] += weight
        shares: list[dict[int, int]] = [{} for _ in weights]
        for rank, leaf, shortfall in zip(tree.ranks, tree.leaves, tree.shortfalls, strict=True):
            by_rank = shares[cluster_of[leaf]]
            by_rank[rank] = by_rank.get(rank, 0) + SHARE_UNITS - shortfall
        parents = self._parents()
        return [self._sense(n, weights[n], parents.get(n), shares[n], pairs) for n in range(self.k)]

    def _parents(self) -> dict[int, str]:
        if self.depth + 1 == len(self.tree.sizes):
            return {}
        above = Clustering(self.entry, self.tree, self.depth + 1)
        numbers = dict(zip(self.cluster_of_leaf(), above.cluster_of_leaf(), strict=True))
        return {child: above.id_of(parent) for child, parent in numbers.items()}

    def _sense(
        self,
        number: int,
        weight: int,
        parent: str | None,
        shares: dict[int, int],
        pairs: list[PairRow],
    ) -> Sense:
        ranks = sorted(shares, key=lambda rank: -strength(shares[rank], pairs[rank].score))
        members = tuple(
            Member(pairs[r].text, shares[r] / SHARE_UNITS, pairs[r].score, pairs[r].relation)
            for r in ranks
        )
        word, pos = self.entry.word, self.entry.pos
        texts = [member.text for member in members]
        label = ", ".join([texts[i] for i in label_places(word, texts, [shares[r] for r in ranks])])
        place = self.method, self.level, self.k, parent
        return Sense(self.id_of(number), word, pos, label, weight / WEIGHT_UNITS, *place, members)


def clusterings(connection: Connection, entry: EntryRow) -> list[Clustering]:
    """An entry's HGFC levels, finest first, and then its spectral clusterings."""
    trees = queries.trees(connection, entry)
    return [Clustering(entry, tree, depth) for tree in trees for depth in range(len(tree.sizes))]


def choose(
    options: list[Clustering], method: str | None, k: int | None, level: int | None
) -> Clustering | None:
    """The clustering nearest to `k` senses, or to `level`, or else to the default's size."""
    if level is not None:
        levels = [option for option in options if option.level is not None]
        return levels[min(level, len(levels) - 1)] if levels else None

    def distance(option: Clustering) -> tuple[int, bool, bool, int]:
        gap = abs(option.k - (k or option.entry.k))
        return gap, not option.is_default, option.method != option.entry.method, option.k

    return min((o for o in options if method in (None, o.method)), key=distance, default=None)


def read_senses(connection: Connection, clustering: Clustering) -> list[Sense]:
    """The senses of one clustering."""
    return clustering.senses(_clustered_pairs(connection, clustering))


def read_tree(connection: Connection, entry: EntryRow) -> Tree | None:
    """An entry's HGFC tree, from its root."""
    levels = [option for option in clusterings(connection, entry) if option.method == "hgfc"]
    if not levels:
        return None
    pairs = _clustered_pairs(connection, levels[0])
    nodes: list[Tree] = []
    for level in levels:
        nodes = [
            Tree(sense, tuple(node for node in nodes if node.sense.parent == sense.id))
            for sense in level.senses(pairs)
        ]
    return nodes[0]


def _clustered_pairs(connection: Connection, clustering: Clustering) -> list[PairRow]:
    return queries.pairs(connection, clustering.entry, limit=clustering.tree.ranks[-1] + 1)
