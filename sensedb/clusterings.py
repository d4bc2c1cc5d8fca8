"""Every clustering of an entry: choosing one, and summing its senses from the stored leaves."""

from __future__ import annotations

from sensedb import queries
from sensedb.default_senses import default_senses
from sensedb.ids import clustering_name
from sensedb.members import label_of, strength
from sensedb.units import SHARE_UNITS
from sensedb.values import Member, Sense, Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sensedb.connection import Connection
    from sensedb.queries import EntryRow

    Leaves = dict[int, list[tuple[int, Member]]]  # each leaf's members, with their ranks

_new = tuple.__new__  # Skips a named tuple's own constructor, which is Python and twice as slow.


class Clustering:
    """One level of an entry's HGFC tree, or one of its spectral clusterings."""

    __slots__ = ("entry", "is_default", "k", "level", "method")

    def __init__(self, entry: EntryRow, level: int | None, k: int) -> None:
        self.entry, self.level, self.k = entry, level, k
        self.method = "spectral" if level is None else "hgfc"
        self.is_default = level == entry.level and k == entry.k

    @property
    def name(self) -> str:
        return clustering_name(self.level, self.k)

    def senses(self, connection: Connection, leaves: Leaves | None = None) -> list[Sense]:
        """Its senses. The levels of one tree can share `leaves`, which the first to need fills."""
        if self.is_default:  # Only these have definitions.
            return list(default_senses(connection, self.entry.word, self.entry.pos, True))
        clusters = queries.clusters(connection, self.entry, self.name)
        leaves = {} if leaves is None else leaves
        if not leaves:
            first, last = min([row[3] for row in clusters]), max([row[4] for row in clusters])
            leaves.update(self._read_leaves(connection, first, last))
        return [self._sense(cluster, leaves) for cluster in clusters]

    def _read_leaves(self, connection: Connection, first: int, last: int) -> Leaves:
        rows = queries.leaf_members(connection, self.entry, first, last)
        kinds = queries.kinds_of(connection)
        leaves: Leaves = {leaf: [] for leaf in range(first, last + 1)}
        for leaf, rank, membership, text, score, kind in rows:
            relation, usage, _, _ = kinds[kind]
            leaves[leaf].append((rank, _new(Member, (text, membership, score, relation, usage))))
        return leaves

    def _sense(self, cluster: tuple[str, float, str | None, int, int], leaves: Leaves) -> Sense:
        id, weight, parent, first_leaf, last_leaf = cluster
        by_rank: dict[int, Member] = {}
        for leaf in range(first_leaf, last_leaf + 1):
            for rank, member in leaves[leaf]:
                if rank in by_rank:
                    total = round(by_rank[rank].membership + member.membership, 2)
                    member = member._replace(membership=total)
                by_rank[rank] = member
        ranked = [(-strength(round(m[1] * SHARE_UNITS), m[2]), r, m) for r, m in by_rank.items()]
        members = tuple([member for _, _, member in sorted(ranked)])
        word = self.entry.word
        label = label_of(word, [m[0] for m in members], [m[1] for m in members])
        place = self.method, self.level, self.k, parent
        return Sense(id, word, self.entry.pos, label, weight, *place, members)


def clusterings(connection: Connection, entry: EntryRow) -> list[Clustering]:
    """An entry's HGFC levels, finest first, and then its spectral clusterings."""
    found = [Clustering(entry, level, k) for level, k in queries.clusterings(connection, entry)]
    return sorted(found, key=lambda c: (True, c.k) if c.level is None else (False, c.level))


def choose(
    connection: Connection, entry: EntryRow, method: str | None, k: int | None, level: int | None
) -> Clustering | None:
    """The clustering nearest to `k` senses, or to `level`, or else to the default's size."""
    if k == entry.k and method is None:
        return Clustering(entry, entry.level, k)
    options = queries.clusterings(connection, entry)
    if level is not None:
        levels = sorted(option for option in options if option[0] is not None)
        return Clustering(entry, *levels[min(level, len(levels) - 1)]) if levels else None
    # Among equally near ones: the default, then one of its method, then the smaller and finer.
    wanted, default, is_spectral = k or entry.k, (entry.level, entry.k), entry.level is None
    ranked = [
        (abs(size - wanted), (at, size) != default, (at is None) != is_spectral, size, at)
        for at, size in options
        if method is None or (at is None) == (method == "spectral")
    ]
    if not ranked:
        return None
    *_, size, at = min(ranked)
    return Clustering(entry, at, size)


def read_tree(connection: Connection, entry: EntryRow) -> Tree | None:
    """An entry's HGFC tree, from its root."""
    levels = [option for option in clusterings(connection, entry) if option.method == "hgfc"]
    if not levels:
        return None
    leaves: Leaves = {}
    nodes: list[Tree] = []
    for level in levels:
        nodes = [
            Tree(sense, tuple([node for node in nodes if node.sense.parent == sense.id]))
            for sense in level.senses(connection, leaves)
        ]
    return nodes[0]
