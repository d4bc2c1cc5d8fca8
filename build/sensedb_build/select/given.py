"""Puts a sense sheet's pairs into the graph, after the models have had their turn with the rest."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sensedb.labels import (
    EQUIVALENCE,
    EXCLUSION,
    FORWARD,
    OFFENSIVE_USAGES,
    PARTS_OF_SPEECH,
    RELATED,
    REVERSE,
)
from sensedb_build.pairs.rows import best_first, keep_rows, with_rows
from sensedb_build.resources.lexicon import load_lexicon
from sensedb_build.select.guard import load_guard
from sensedb_build.tables import Bools, EntryKey, Graph, Ints, Sheet, Tally, entry_ids

SOURCE = "sheet"
REMOVE_ALL = "*"

# A given pair scores from 3, which is even odds, to 5: by its member's fit, and its sense's share.
LEAST_GIVEN, _GIVEN_RANGE, _SHARE_POWER = 3.0, 2.0, 0.25
_OPPOSITE_SCORE = 1.3
# The predicted scores of the candidates that the sheet passed over are squeezed into this range.
_PASSED_OVER = 2.0, 2.95
# What an entry without rows of its own inherits from a sense that lists it.
_AS_SYNONYM, _FELLOW_SYNONYM, _SYNONYMS_NEAR, _AS_NEAR = 4.6, 4.2, 3.4, 3.3
_INHERITED_NEAR = 3  # words


class Row(NamedTuple):
    score: float
    relation: int


Rows = dict[EntryKey, dict[str, Row]]


def sheet_terms(sheet: Sheet) -> set[str]:
    """Every word and phrase that `apply_sheet` may put in a graph."""
    members = (m.text for senses in sheet.senses.values() for s in senses for m in s.members)
    opposites = (text for texts in sheet.opposites.values() for text in texts)
    return {word for word, _ in (*sheet.senses, *sheet.opposites)}.union(members, opposites)


def apply_sheet(
    graph: Graph, sheet: Sheet, tally: Tally, *, both_ways: bool = True, guard: bool = True
) -> Graph:
    """The graph, whose terms include `sheet_terms`, with the sheet's removals and pairs.

    With `both_ways`, a removed pair also goes from the other word's entry, and an entry that is
    removed whole is nobody's paraphrase. The `guard` judges only the pairs that members inherit.
    """
    if not any(sheet):
        return graph
    ids = _Ids(graph)
    is_removed = _is_removed(graph, sheet, ids, both_ways)
    tally.skipped["removed by the sense sheet"] += int(is_removed.sum())
    graph = _demoted(keep_rows(graph, ~is_removed), sheet, ids)

    given, inherited = _given_rows(sheet), _inherited_rows(sheet, graph, guard)
    # A pair that the input scored itself, or that a model thinks better of, is not lowered.
    known = dict(zip(ids.of_rows(graph).tolist(), range(len(graph.term)), strict=True))
    keys, scores, relations = [], [], []
    for entry, rows in (*inherited.items(), *given.items()):
        for text, (score, relation) in rows.items():
            keys.append(key := ids.pair(entry, text))
            if (row := known.get(key)) is not None and relation != EXCLUSION:
                stands = not graph.predicted_score[row] or graph.score[row] > score
                score = graph.score[row] if stands else score
            scores.append(score)
            relations.append(relation)
    # An opposite of an entry without senses is both given and, perhaps, inherited: the last wins.
    added, last = np.unique(np.array(keys, np.int64)[::-1], return_index=True)
    words, pos, terms = np.unravel_index(added, ids.shape)
    graph = with_rows(
        keep_rows(graph, ~np.isin(ids.of_rows(graph), added)),
        words,
        pos,
        SOURCE,
        term=terms,
        score=np.array(scores, np.float32)[::-1][last],
        relation=np.array(relations, np.int8)[::-1][last],
        independent=0,
    )
    return members_first(graph, sheet)


def members_first(graph: Graph, sheet: Sheet) -> Graph:
    """Rank the rows, with the members of an entry's given senses ahead of its others."""
    ids = _Ids(graph)
    own = [
        ids.pair(entry, member.text)
        for entry, senses in sheet.senses.items()
        for sense in senses
        for member in sense.members
    ]
    return best_first(graph, ahead=np.isin(ids.of_rows(graph), own))


class _Ids:
    """One integer for a pair: its entry's term, its part of speech and its paraphrase."""

    def __init__(self, graph: Graph) -> None:
        self.term = {text: index for index, text in enumerate(graph.terms)}
        self.shape = len(graph.terms), len(PARTS_OF_SPEECH), len(graph.terms)

    def entry(self, key: EntryKey) -> int:
        return self.term.get(key[0], -1) * len(PARTS_OF_SPEECH) + PARTS_OF_SPEECH.index(key[1])

    def pair(self, key: EntryKey, text: str) -> int:
        return self.entry(key) * len(self.term) + self.term[text]

    def of_rows(self, graph: Graph) -> Ints:
        entries = graph.row_entry
        cells = graph.entry_term[entries], graph.entry_pos[entries], graph.term
        return np.asarray(np.ravel_multi_index(cells, self.shape))


def _is_removed(graph: Graph, sheet: Sheet, ids: _Ids, both_ways: bool) -> Bools:
    pairs = [
        pair
        for (word, pos), texts in sheet.removed.items()
        for text in texts
        if word in ids.term and text in ids.term
        for pair in (ids.pair((word, pos), text), ids.pair((text, pos), word))[: 1 + both_ways]
    ]
    emptied = [key for key, texts in sheet.removed.items() if REMOVE_ALL in texts]
    gone = [ids.entry(key) for key in emptied if both_ways and key not in sheet.senses]
    rows = ids.of_rows(graph)
    members = entry_ids(graph.term, graph.entry_pos[graph.row_entry])
    is_emptied = np.isin(rows // len(ids.term), list(map(ids.entry, emptied)))
    return np.asarray(np.isin(rows, pairs) | is_emptied | np.isin(members, gone))


def _demoted(graph: Graph, sheet: Sheet, ids: _Ids) -> Graph:
    """In an entry with given senses, no prediction rivals them."""
    is_given = np.isin(ids.of_rows(graph) // len(ids.term), list(map(ids.entry, sheet.senses)))
    low, high = _PASSED_OVER
    squeezed = np.minimum(graph.score, np.interp(graph.score, (low, 5), (low, high)))
    is_rival = is_given & graph.predicted_relation & (graph.relation == EQUIVALENCE)
    return replace(
        graph,
        score=np.where(is_given & graph.predicted_score, squeezed, graph.score).astype(np.float32),
        relation=np.where(is_rival, np.int8(RELATED), graph.relation),
    )


def _given_rows(sheet: Sheet) -> Rows:
    """Each member with the score and the relation of the sense that it fits best."""
    given: Rows = defaultdict(dict)
    for entry, texts in sheet.opposites.items():
        given[entry] = dict.fromkeys(texts, Row(_OPPOSITE_SCORE, EXCLUSION))
    for entry, senses in sheet.senses.items():
        for sense in senses:
            scale = _GIVEN_RANGE * (sense.share / senses[0].share) ** _SHARE_POWER
            for member, fit in zip(sense.members, sense.fits(), strict=True):
                row = Row(round(LEAST_GIVEN + scale * fit, 2), member.relation)
                given[entry][member.text] = max(row, given[entry].get(member.text, row))
    return given


def _inherited_rows(sheet: Sheet, graph: Graph, guard: bool) -> Rows:
    """Pairs for the members that have no senses of their own in the sheet."""
    entries = zip(graph.entry_term.tolist(), graph.entry_pos.tolist(), strict=True)
    leads = graph.relation[graph.starts[:-1]].tolist()
    has_paraphrases = {
        (graph.terms[term], PARTS_OF_SPEECH[pos])
        for (term, pos), lead in zip(entries, leads, strict=True)
        if lead != EXCLUSION
    }
    inherited: Rows = defaultdict(dict)
    for entry, text, row in _inheritance(sheet):
        removed = sheet.removed.get(entry, ())
        # A general word would otherwise list every kind of itself.
        is_wanted = row.relation != REVERSE or entry not in has_paraphrases
        if guard and not load_guard().allows(*entry, text, row.relation):
            continue
        # Or a lookup of `parents` would lead with `folk`, and not with `parent`.
        is_wanted &= row.relation == EQUIVALENCE or not is_inflected(*entry)
        if is_wanted and entry not in sheet.senses and not {text, REMOVE_ALL} & set(removed):
            inherited[entry][text] = max(row, inherited[entry].get(text, row))
    return inherited


def is_inflected(text: str, pos: str) -> bool:
    return " " not in text and bool(load_lexicon().bases(text, pos))


def _inheritance(sheet: Sheet) -> Iterator[tuple[EntryKey, str, Row]]:
    for (word, pos), senses in sheet.senses.items():
        for sense in senses:
            if sense.is_coarse:  # A polite word is not offered the rude one that lists it.
                continue
            polite = [m for m in sense.members if OFFENSIVE_USAGES.isdisjoint(m.usage)]
            synonyms = [m.text for m in sense.members if m.relation == EQUIVALENCE]
            fellows = [m.text for m in polite if m.relation == EQUIVALENCE]
            near = [m.text for m in polite if m.relation == RELATED]
            for synonym in synonyms:
                entry = synonym, pos
                yield entry, word, Row(_AS_SYNONYM, EQUIVALENCE)
                for other in fellows:
                    if other != synonym:
                        yield entry, other, Row(_FELLOW_SYNONYM, EQUIVALENCE)
                for other in near[:_INHERITED_NEAR]:
                    yield entry, other, Row(_SYNONYMS_NEAR, RELATED)
            for member in sense.members:
                if member.relation == RELATED:
                    yield (member.text, pos), word, Row(_AS_NEAR, RELATED)
                elif member.relation == FORWARD:
                    yield (member.text, pos), word, Row(LEAST_GIVEN, REVERSE)
