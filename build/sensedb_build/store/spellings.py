"""The `spellings` table: from each form to its entries, and from each lemma to its forms."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from sensedb.labels import EXCLUSION, PARTS_OF_SPEECH
from sensedb_build.store.columns import entry_ids
from sensedb_build.tables import Floats, Graph

Form = tuple[str, int, int, str]  # the form, its lemma's term and part of speech, and a Penn tag


def spelling_columns(graph: Graph, forms: Iterable[Form], weights: Floats | None) -> list[Any]:
    """The table's columns. A form's own entries come first, and then the heavier entries."""
    ids = entry_ids(graph.entry_term, graph.entry_pos)
    if weights is None:
        weights = _summed_scores(graph)
    words = [graph.terms[term] for term in graph.entry_term.tolist()]
    preferred, variants = _tags(forms)
    keys = list(dict.fromkeys([*zip(words, ids.tolist(), strict=True), *preferred, *variants]))
    texts = sorted({form for form, _ in keys})
    number_of = {form: number for number, form in enumerate(texts)}
    form = np.array([number_of[form] for form, _ in keys], np.int64)
    entry = np.array([entry for _, entry in keys], np.int64)
    weight = np.full(len(graph.terms) * len(PARTS_OF_SPEECH), -np.inf)
    weight[ids] = weights
    order = np.lexsort((entry, -weight[entry], np.arange(len(keys)) >= len(ids), form))
    form = form[order]
    keys = [keys[place] for place in order.tolist()]
    return [
        [key[0] for key in keys],
        np.arange(len(form)) - np.searchsorted(form, form),
        entry[order],
        [preferred.get(key, "").lstrip() for key in keys],
        [variants.get(key, "").lstrip() for key in keys],
    ]


def _tags(forms: Iterable[Form]) -> tuple[dict[tuple[str, int], str], ...]:
    """For each form and entry, the tags that it is the first spelling of, and the others."""
    preferred: dict[tuple[str, int], str] = defaultdict(str)
    variants: dict[tuple[str, int], str] = defaultdict(str)
    spelled = set()
    for form, term, pos, tag in dict.fromkeys(forms):
        entry = int(term) * len(PARTS_OF_SPEECH) + int(pos)
        tags = variants if (entry, tag) in spelled else preferred
        tags[form, entry] += tag and f" {tag}"
        spelled.add((entry, tag))
    return preferred, variants


def _summed_scores(graph: Graph) -> Floats:
    scores = np.where(graph.relation == EXCLUSION, 0, graph.score)
    return np.bincount(graph.row_entry, scores, len(graph.entry_term)).astype(np.float32)
