"""Making, joining and filtering rows of pairs and graphs."""

from collections.abc import Sequence, Set
from dataclasses import replace
from typing import Any

import numpy as np

from sensedb.labels import EXCLUSION, PARTS_OF_SPEECH
from sensedb_build.tables import UNKNOWN, Bools, Floats, Graph, Ints, Pairs, converse, entry_ids

_PAIR_VALUES = ("pos", "score", "relation", "independent", "probability", "cost")
_GRAPH_COLUMNS = (
    "term", "score", "relation", "independent", "probability", "cost",
    "predicted_score", "predicted_relation", "source",
)  # fmt: skip


def unscored_pairs(
    terms: list[str],
    left: Ints,
    right: Ints,
    pos: Ints,
    source: str,
    probability: Floats | None = None,
) -> Pairs:
    unknown = np.full(len(left), np.nan, np.float32)
    return Pairs(
        terms=terms,
        left=left.astype(np.int32),
        right=right.astype(np.int32),
        pos=pos.astype(np.int8),
        score=unknown,
        relation=np.full(len(left), UNKNOWN, np.int8),
        independent=unknown,
        probability=unknown if probability is None else probability,
        cost=unknown,
        source=np.zeros(len(left), np.int16),
        source_names=[source],
    )


def join(parts: Sequence[Pairs]) -> Pairs:
    """All the rows of `parts` over one list of terms. Earlier parts' sources come first."""
    if len(parts) == 1:
        return parts[0]
    terms = sorted({text for part in parts for text in part.terms})
    names = list(dict.fromkeys(name for part in parts for name in part.source_names))
    id_of = {text: index for index, text in enumerate(terms)}
    left, right, source = [], [], []
    for part in parts:
        ids = np.array([id_of[text] for text in part.terms], np.int32)
        left.append(ids[part.left])
        right.append(ids[part.right])
        source.append(np.array([names.index(n) for n in part.source_names], np.int16)[part.source])
    return Pairs(
        terms=terms,
        left=np.concatenate(left),
        right=np.concatenate(right),
        source=np.concatenate(source),
        source_names=names,
        **{name: np.concatenate([getattr(part, name) for part in parts]) for name in _PAIR_VALUES},
    )


def keep_rows(graph: Graph, keep: Bools) -> Graph:
    """The graph without its other rows, nor the entries that this empties. Terms keep their ids."""
    sizes = np.bincount(graph.row_entry[keep], minlength=len(graph.entry_term))
    return replace(
        graph,
        entry_term=graph.entry_term[sizes > 0],
        entry_pos=graph.entry_pos[sizes > 0],
        starts=np.append(0, np.cumsum(sizes[sizes > 0])),
        **{name: getattr(graph, name)[keep] for name in _GRAPH_COLUMNS},
    )


def with_rows(graph: Graph, words: Ints, pos: Ints, source: str, **columns: Any) -> Graph:
    """The graph with a row for each of `words`, after its entry's own or in a new entry.

    `columns` are the rows' `term`, and any others that are known.
    """
    names = list(dict.fromkeys([*graph.source_names, source]))
    values: dict[str, Any] = {
        **dict.fromkeys(_GRAPH_COLUMNS, np.nan),
        "relation": UNKNOWN,
        "predicted_score": False,
        "predicted_relation": False,
        "source": names.index(source),
    }
    return _appended(replace(graph, source_names=names), words, pos, values | columns)


def with_mirrored(graph: Graph, rows: Ints) -> Graph:
    """The graph with these rows the other way round too, which it must not have already."""
    entries = graph.row_entry[rows]
    values = {name: getattr(graph, name)[rows] for name in _GRAPH_COLUMNS}
    values["term"] = graph.entry_term[entries]
    values["relation"] = converse(values["relation"])
    return _appended(graph, graph.term[rows], graph.entry_pos[entries], values)


def _appended(graph: Graph, words: Ints, pos: Ints, values: dict[str, Any]) -> Graph:
    keys = np.append(
        entry_ids(graph.entry_term, graph.entry_pos)[graph.row_entry], entry_ids(words, pos)
    )
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    columns: dict[str, Any] = {
        name: np.append(old, np.full(len(words), value, old.dtype))[order]
        for name, value in values.items()
        for old in [getattr(graph, name)]
    }
    return replace(
        graph,
        entry_term=(distinct // len(PARTS_OF_SPEECH)).astype(np.int32),
        entry_pos=(distinct % len(PARTS_OF_SPEECH)).astype(np.int8),
        starts=np.append(starts, len(keys)),
        **columns,
    )


def empty_graph() -> Graph:
    ints, small, floats, flags = (np.empty(0, kind) for kind in ("i4", "i1", "f4", "?"))
    starts, source = np.zeros(1, np.int64), np.empty(0, np.int16)
    return Graph(
        [], ints, small, starts, ints, floats, small, floats, floats, floats, flags, flags,
        source, [],
    )  # fmt: skip


def with_terms(graph: Graph, texts: Set[str]) -> Graph:
    """The same graph over a list of terms that has `texts` too."""
    if not texts:
        return graph
    terms = sorted({*graph.terms, *texts})
    id_of = {text: index for index, text in enumerate(terms)}
    new_id = np.array([id_of[text] for text in graph.terms], np.int32)
    return replace(graph, terms=terms, entry_term=new_id[graph.entry_term], term=new_id[graph.term])


def without_unused_terms(graph: Graph) -> Graph:
    is_used = np.zeros(len(graph.terms), bool)
    is_used[graph.entry_term] = is_used[graph.term] = True
    new_id = np.cumsum(is_used, dtype=np.int32) - 1
    return replace(
        graph,
        terms=[graph.terms[index] for index in np.flatnonzero(is_used).tolist()],
        entry_term=new_id[graph.entry_term],
        term=new_id[graph.term],
    )


def member_entries(graph: Graph) -> Ints:
    """The entry that each row's paraphrase has in the same part of speech, or UNKNOWN."""
    entry_at = np.full((len(graph.terms), len(PARTS_OF_SPEECH)), UNKNOWN, np.int32)
    entry_at[graph.entry_term, graph.entry_pos] = np.arange(len(graph.entry_term))
    return entry_at[graph.term, graph.entry_pos[graph.row_entry]]


def _ranking(graph: Graph, ahead: Bools | None) -> Ints:
    """Within each entry: exclusions last, then by falling score, then in the terms' order."""
    # One integer key sorts several times faster than three. A float's bits keep its order
    # once those of the negative ones are flipped.
    bits = graph.score.view(np.int32)
    tier = np.where(graph.relation == EXCLUSION, 2, 1 if ahead is None else ~ahead)
    key = graph.row_entry.astype(np.int64) * 3 + tier
    key <<= 32
    key -= bits ^ ((bits >> 31) & 0x7FFFFFFF)
    order = np.argsort(key)
    key = key[order]
    place = np.concatenate([[0], np.cumsum(key[1:] != key[:-1])])[: len(key)]
    # Only ties are still out of order, which suits a stable sort.
    return order[np.argsort(place << 32 | graph.term[order], kind="stable")]


def best_first(graph: Graph, ahead: Bools | None = None) -> Graph:
    """Rank each entry's rows. Those flagged in `ahead` come first, whatever their scores."""
    order = _ranking(graph, ahead)
    return replace(graph, **{name: getattr(graph, name)[order] for name in _GRAPH_COLUMNS})


def rank_in_group(groups: Ints, merit: Floats) -> Ints:
    """Each value's place within its group, from 0 for the highest. Ties keep their order."""
    order = np.lexsort((-merit, groups))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks
