"""The `spellings` table: from each form to its entries, and from each lemma to its forms."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

import numpy as np

from sensedb.labels import EXCLUSION, PARTS_OF_SPEECH
from sensedb_build.tables import Floats, Graph, Ints, entry_ids

Form = tuple[str, int, int, str]  # the form, its lemma's term and part of speech, and a Penn tag


def spelling_columns(graph: Graph, forms: Iterable[Form], weights: Floats | None) -> list[Any]:
    """The table's columns. A form's own entries come first, and then the heavier entries."""
    ids = entry_ids(graph.entry_term, graph.entry_pos)
    texts, entry, preferred, variants = _spellings(graph, ids, forms)
    weight = np.full(len(graph.terms) * len(PARTS_OF_SPEECH), -np.inf)
    weight[ids] = _summed_scores(graph) if weights is None else weights
    rows = np.arange(len(texts))
    order = np.array(sorted(range(len(texts)), key=texts.__getitem__), np.int64)
    form = np.array(texts, object)[order]
    first = np.maximum.accumulate(np.where(form != np.roll(form, 1), rows, 0))
    order = order[np.lexsort((entry[order], -weight[entry[order]], order >= len(ids), first))]
    tags = (np.array(column, object)[order] for column in (preferred, variants))
    return [form, rows - first, entry[order], *tags]


def _spellings(
    graph: Graph, ids: Ints, forms: Iterable[Form]
) -> tuple[list[str], Ints, list[str], list[str]]:
    """Each spelling's text, entry, tags and variant tags. The entries' own words come first."""
    texts = [graph.terms[term] for term in graph.entry_term.tolist()]
    entries: list[int] = ids.tolist()
    preferred, variants = [""] * len(texts), [""] * len(texts)
    row_of: dict[tuple[str, int], int] = {}
    first_row: dict[tuple[int, str], int] = {}
    for form, term, pos, tag in forms:
        entry = int(term) * len(PARTS_OF_SPEECH) + int(pos)
        if (
            form == graph.terms[term]
            and entries[own := bisect_left(entries, entry, hi=len(ids) - 1)] == entry
        ):
            row_of[form, entry] = own
        row = row_of.setdefault((form, entry), len(texts))
        if row == len(texts):
            texts.append(form)
            entries.append(entry)
            preferred.append("")
            variants.append("")
        tags = preferred if first_row.setdefault((entry, tag), row) == row else variants
        if not tags[row]:
            tags[row] = tag
        elif tag and tag not in tags[row].split():
            tags[row] += f" {tag}"
    return texts, np.array(entries, np.int64), preferred, variants


def _summed_scores(graph: Graph) -> Floats:
    scores = np.where(graph.relation == EXCLUSION, 0, graph.score)
    return np.bincount(graph.row_entry, scores, len(graph.entry_term)).astype(np.float32)
