"""The `kinds` table: each combination of a pair's relation, source, usage and predicted parts."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from sensedb.labels import RELATIONS, USAGES
from sensedb_build.tables import UNKNOWN, Graph, Ints


def usage_bits(usage: Iterable[str]) -> int:
    return sum(1 << USAGES.index(label) for label in usage)


def _shape(graph: Graph) -> tuple[int, ...]:
    return len(RELATIONS) - UNKNOWN, len(graph.source_names) - UNKNOWN, 1 << len(USAGES), 2, 2


def kind_codes(graph: Graph, rows: Ints, usage: Ints, relation: Ints) -> Ints:
    """One integer for each row's kind. Workers can make these without agreeing on ids."""
    predicted = graph.predicted_score[rows], graph.predicted_relation[rows]
    parts = relation - UNKNOWN, graph.source[rows] - UNKNOWN, usage, *predicted
    return np.asarray(np.ravel_multi_index(parts, _shape(graph)))


class Kinds:
    """Numbers the kinds as they first occur."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._ids: dict[int, int] = {}

    def ids(self, codes: Ints) -> Ints:
        distinct, firsts, places = np.unique(codes, return_index=True, return_inverse=True)
        for code in codes[np.sort(firsts)].tolist():
            self._ids.setdefault(code, len(self._ids))
        return np.array([self._ids[code] for code in distinct.tolist()], np.int64)[places]

    def columns(self) -> list[Any]:
        codes = np.array(list(self._ids), np.int64)
        relation, source, usage, *predicted = np.unravel_index(codes, _shape(self._graph))
        return [
            range(len(codes)),
            np.array([None, *RELATIONS])[relation],
            np.array([None, *self._graph.source_names])[source],
            [" ".join(u for u in USAGES if bits & usage_bits([u])) or None for bits in usage],
            *predicted,
        ]
