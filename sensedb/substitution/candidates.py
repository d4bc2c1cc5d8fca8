"""An entry's candidates as arrays, with all their features that need no context."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from sensedb.connection import Connection
from sensedb.default_senses import member_kinds
from sensedb.labels import OFFENSIVE_USAGES
from sensedb.network import Floats
from sensedb.queries import EntryRow
from sensedb.substitution import queries
from sensedb.substitution.context import Ints, context_model, decode
from sensedb.substitution.lemmas import Lemma, head_of
from sensedb.substitution.senses import Senses, describe_senses
from sensedb.vectors import unit

Kinds = dict[int, tuple[str | None, tuple[str, ...]]]

MOST_CANDIDATES = 30  # Later paraphrases are seldom right. A sense's given members all count.
_HIGHEST_SCORE = 5  # The rankers know scores from 1 to this.
_CACHED_WORDS = 65_536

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


class Candidates(NamedTuple):
    """Row 0 is the entry's own word, which the others are compared with and is never offered."""

    texts: list[str]
    ranks: list[int]  # among the entry's paraphrases
    kinds: list[tuple[str | None, tuple[str, ...]]]  # the relation and usage of each
    given: set[int]  # the ranks of those that a sheet lists
    features: Floats  # (candidates, PAIR_FEATURES)
    targets: Floats  # (candidates, dimensions), for the context model
    ends: Ints  # (2, candidates): the lemma ids of each one's first word and last word
    roles: Floats  # (senses, candidates, ROLES)
    members: Floats  # (senses, candidates): weights that average over a sense's members
    memberships: Floats  # (candidates, senses), or for a non-member, a trace in its nearest sense
    senses: Senses
    options: Ints  # (2, options): each sense, with row 0 and each row that has a membership in it


def read_candidates(connection: Connection, own: Lemma, entry: EntryRow) -> Candidates:
    kinds, model = member_kinds(connection), context_model()
    sense_rows, member_rows = queries.senses(connection, entry), queries.members(connection, entry)
    is_given = [row[2] == "given" for row in sense_rows]
    given = {rank for rank, sense, *_ in member_rows if is_given[sense]}
    pairs = queries.pairs(connection, entry, max(MOST_CANDIDATES, max(given, default=0) + 1))
    offensive = _offensive_ranks(kinds, pairs, sense_rows, member_rows)
    reverse = {row[0]: row[1:] for row in queries.reverse_pairs(connection, entry, MOST_CANDIDATES)}

    own_forms = {entry.word, *own.forms.values()} - {""}
    seen = {*(_spelled(form, entry.pos)[0] for form in own_forms), *own.words}
    texts, ranks, its_kinds, nearest = [own.text], [0], [kinds[pairs[0][2]]], [0]
    tokens, values = [_spelled(own.text, entry.pos)[2]], [(0,) * PAIR_FEATURES.index("log rank")]
    for rank, (text, score, kind, sense, frequency) in enumerate(pairs):
        if rank in offensive or (rank >= MOST_CANDIDATES and rank not in given):
            continue
        letters, words, codes = _spelled(text, entry.pos)
        if letters not in seen and own_forms.isdisjoint(words):
            seen.add(letters)
            texts.append(text)
            ranks.append(rank)
            its_kinds.append(kinds[kind])
            nearest.append(sense)
            tokens.append(codes)
            usage = kinds[kind][1]
            marks = " " in text, "informal" in usage, "formal" in usage, bool(usage)
            values.append((score, *reverse.get(text, (1, 0)), frequency, *marks))

    heads, *ends = np.array(tokens).T
    targets = model.targets(heads)
    slots, shared = unit(targets[:, : model.slot_size].copy()), targets[:, model.slot_size :]
    roles = _roles(kinds, member_rows, is_given, ranks, nearest)
    members = roles[:, :, _SHARE].copy()
    senses = describe_senses(sense_rows, own_forms, members @ shared, (members > 0).sum(axis=1))
    roles[:, :, _SIMILARITY] = senses.centres @ shared.T

    features = np.empty((len(texts), len(PAIR_FEATURES)), np.float32)
    features[:, : len(values[0])] = values
    features[:, :2] = np.minimum(np.maximum(features[:, :2], 1), _HIGHEST_SCORE)
    columns = {
        "log rank": np.log1p(ranks),
        "itself": np.arange(len(texts)) == 0,
        "slot similarity": slots @ slots[0],
        "similarity": shared @ shared[0],
        "centrality": senses.weights @ roles[:, :, _SIMILARITY],
        "word frequency": -np.log(decode(tokens[0][0])[0] or len(model.vectors.words)),
        "given entry": is_given[0],
        **{pos: entry.pos == pos for pos in "nva"},
    }
    for name, column in columns.items():
        features[:, PAIR_FEATURES.index(name)] = column
    memberships = roles[:, :, [_SYNONYM, _NEAR, _BROADER, _INDUCED]].max(axis=2)
    memberships += roles[:, :, _NEAREST] / 100
    arrays = features, targets, model.lemma_ids[decode(np.array(ends))[1]], roles, members
    options = np.array(np.nonzero(memberships + columns["itself"]))
    return Candidates(texts, ranks, its_kinds, given, *arrays, memberships.T, senses, options)


@lru_cache(_CACHED_WORDS)
def _spelled(text: str, pos: str) -> tuple[str, list[str], tuple[int, int, int]]:
    """What `take-off`, `take off` and `takeoff` have in common; its words; and three token codes.

    Those are of its head, with the vector of the whole; of its first word; and of its last.
    """
    model, words = context_model(), text.split()
    code = model.code(head_of(text, pos))
    if len(words) > 1 and (row := model.vectors.row_of.get(text)):
        code += row - decode(code)[0] << 32
    parts = text.replace("-", " ").split()
    return (
        "".join(parts).replace(".", ""),
        parts,
        (code, model.code(words[0]), model.code(words[-1])),
    )


def _roles(
    kinds: Kinds, members: list[Any], is_given: list[bool], ranks: list[int], nearest: list[int]
) -> Floats:
    """(senses, candidates, ROLES), but for the similarities."""
    row_of = dict(zip(ranks[1:], range(1, len(ranks)), strict=True))
    roles = np.zeros((len(is_given), len(ranks), len(ROLES)), np.float32)
    roles[nearest[1:], np.arange(1, len(ranks)), _NEAREST] = 1
    for rank, sense, place, membership, has_given_relation, kind in members:
        if row := row_of.get(rank):
            relation = kinds[kind][0]
            roles[sense, row, _SHARE] = membership / (place + 2)
            if relation == "equivalence" and has_given_relation:
                roles[sense, row, _SYNONYM] = 1
            elif is_given[sense]:
                roles[sense, row, _BROADER if relation == "forward" else _NEAR] = 1
            if is_given[sense]:
                roles[sense, row, _ORDER] = 1 / (place + 1)
            else:
                roles[sense, row, _INDUCED] = membership
    roles[:, :, _SHARE] /= roles[:, :, _SHARE].sum(axis=1, keepdims=True) + 1e-9
    return roles


def _offensive_ranks(
    kinds: Kinds, pairs: list[Any], senses: list[Any], members: list[Any]
) -> set[int]:
    """The paraphrases that are marked vulgar or offensive, or belong only to a sense that is."""
    is_marked = [not OFFENSIVE_USAGES.isdisjoint((row[-1] or "").split()) for row in senses]
    uses = [(row[0], row[-1]) for row in members] + list(enumerate(row[2] for row in pairs))
    found = {rank for rank, kind in uses if not OFFENSIVE_USAGES.isdisjoint(kinds[kind][1])}
    if any(is_marked):
        elsewhere = {rank for rank, sense, *_ in members if not is_marked[sense]}
        found |= {rank for rank, pair in enumerate(pairs) if is_marked[pair[3]]} - elsewhere
    return found
