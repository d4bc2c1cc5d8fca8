"""Entries' candidates as arrays, with all their features that need no context."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from sensedb.network import Floats
from sensedb.queries import Kind
from sensedb.substitution.context import Ints, context_model, decode
from sensedb.substitution.runs import Runs
from sensedb.substitution.selection import Selection
from sensedb.substitution.senses import Senses, describe_senses
from sensedb.vectors import unit

WORD_FEATURES = ("word frequency", "given entry", "n", "v", "a")  # the same in every row
PAIR_FEATURES = (
    *("score", "reverse score", "reverse weight", "frequency", "phrase", "informal", "formal"),
    *("marked", "log rank", "itself", "slot similarity", "similarity", "centrality"),
    *WORD_FEATURES,
)
# What a candidate is in each sense.
ROLES = (
    *("synonym", "near", "broader", "given order", "induced"),
    *("nearest", "share", "sense similarity"),
)
_SYNONYM, _NEAR, _BROADER, _ORDER, _INDUCED, _NEAREST, _SHARE, _SIMILARITY = range(len(ROLES))
_HIGHEST_SCORE = 5  # The rankers know scores from 1 to this.
_DEFINITION_SHARE = np.float32(0.5)  # of a sense's centre, beside 1 for its members
_TRACE = np.float32(0.01)  # of a membership, for a candidate in its nearest sense


class Candidates(NamedTuple):
    """Row 0 is the entry's own word, which the others are compared with and is never offered."""

    texts: Sequence[str]
    ranks: Sequence[int]  # among the entry's paraphrases
    kinds: Sequence[Kind]
    given: set[int]  # the ranks of those that a sheet lists
    senses: Senses
    features: Floats  # (candidates, PAIR_FEATURES)
    targets: Floats  # (candidates, dimensions), for the context model
    ends: Ints  # (candidates, 2): the lemma ids of each one's first word and last word
    roles: Floats  # (senses, candidates, ROLES)
    members: Floats  # (senses, candidates): weights that average over a sense's members
    memberships: Floats  # (senses, candidates), or for a non-member, a trace in its nearest sense


def describe_candidates(entries: Sequence[Selection]) -> Iterator[Candidates]:
    """Many entries take little longer than one. A *cell* is a candidate in one sense."""
    model = context_model()
    rows = Runs.of([len(one.texts) for one in entries])
    senses = Runs.of([len(one.senses) for one in entries])
    numbers = _table((one.numbers for one in entries), np.int64, 4)
    targets, ends = model.targets(numbers[:, 0]), model.lemma_ids[decode(numbers[:, 1:3])[1]]
    slots, shared = unit(targets[:, : model.slot_size].copy()), targets[:, model.slot_size :]
    roles = _roles(entries, rows, senses, numbers[:, 3])
    memberships = roles[:, [_SYNONYM, _NEAR, _BROADER, _INDUCED]].max(axis=1)
    memberships += _TRACE * roles[:, _NEAREST]

    # Each entry's cells, as (senses, candidates) views.
    cells, shapes = Runs.of(rows.sizes * senses.sizes), senses.sizes.tolist()
    by_entry = [
        part.reshape(k, -1, len(ROLES)) for part, k in zip(cells.split(roles), shapes, strict=True)
    ]
    members, vectors = [part[:, :, _SHARE].copy() for part in by_entry], rows.split(shared)
    means = np.concatenate([weights @ own for weights, own in zip(members, vectors, strict=True)])
    sizes = np.add.reduceat(
        roles[:, _SHARE] > 0, Runs.of(senses.spread(rows.sizes)).starts, dtype=int
    )
    described = describe_senses(entries, sizes)
    centres = senses.split(unit(unit(means) + _DEFINITION_SHARE * described.bags[:, 0]))
    centrality = []
    for part, centre, own, weights in zip(
        by_entry, centres, vectors, senses.split(described.weights), strict=True
    ):
        part[:, :, _SIMILARITY] = similarity = centre @ own.T
        centrality.append(weights @ similarity)

    values = _table((one.values for one in entries), np.float32, PAIR_FEATURES.index("log rank"))
    values[:, :2] = values[:, :2].clip(1, _HIGHEST_SCORE)
    own_rows, own = decode(numbers[rows.starts, 0])[0], rows.spread(rows.starts)
    of_words = [
        (one.senses[0][2] == "given", *(one.entry.pos == pos for pos in "nva")) for one in entries
    ]
    columns = [
        values,
        np.log1p(_table((one.ranks for one in entries), np.float32, 1)),
        (own == np.arange(len(own)))[:, None],
        np.column_stack([np.vecdot(slots, slots[own]), np.vecdot(shared, shared[own])]),
        np.concatenate(centrality)[:, None],
        rows.spread(-np.log(np.where(own_rows, own_rows, len(model.vectors.words))))[:, None],
        rows.spread(np.array(of_words)),
    ]
    features = np.concatenate(columns, axis=1, dtype=np.float32)

    # Copies, so that one entry in the cache does not keep its whole batch in memory.
    for one, span, own_senses, its_roles, its_members, its_memberships in zip(
        entries, rows.spans, senses.spans, by_entry, members, cells.split(memberships), strict=True
    ):
        yield Candidates(
            one.texts, one.ranks, one.kinds, one.given, described.part(own_senses),
            features[span].copy(), targets[span].copy(), ends[span].copy(), its_roles.copy(),
            its_members, its_memberships.reshape(its_members.shape).copy(),
        )  # fmt: skip


def _table(lists: Iterable[Sequence[float]], kind: type, width: int) -> Any:
    return np.fromiter(chain.from_iterable(lists), kind).reshape(-1, width)


def _roles(entries: Sequence[Selection], rows: Runs, senses: Runs, nearest: Ints) -> Floats:
    """(cells, ROLES), but for the similarities. Each sense has a run of cells."""
    runs = Runs.of(senses.spread(rows.sizes))
    roles = np.zeros((runs.sizes.sum(), len(ROLES)), np.float32)
    own_row = np.arange(len(nearest)) - rows.spread(rows.starts)
    roles[runs.starts[rows.spread(senses.starts) + nearest] + own_row, _NEAREST] = own_row > 0

    members = _table((one.members for one in entries), np.float64, 6)
    sense, row, place, membership, is_synonym, is_broader = members.T
    sense = sense.astype(int) + senses.starts.repeat([len(one.members) // 6 for one in entries])
    is_given = np.array([its[2] == "given" for one in entries for its in one.senses])[sense]
    cells, shares = runs.starts[sense] + row.astype(int), membership / (place + 2)
    roles[cells, _SYNONYM] = is_synonym
    roles[cells, _NEAR] = is_given * (1 - is_synonym) * (1 - is_broader)
    roles[cells, _BROADER] = is_given * is_broader
    roles[cells, _ORDER] = is_given / (place + 1)
    roles[cells, _INDUCED] = ~is_given * membership
    roles[cells, _SHARE] = shares / np.bincount(sense, shares)[sense]
    return roles
