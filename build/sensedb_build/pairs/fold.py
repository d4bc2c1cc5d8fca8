"""Folds rows into entries: both ways round, by lemma and part of speech, each pair once."""

from typing import NamedTuple

import numpy as np

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.pairs.acronyms import with_acronyms
from sensedb_build.pairs.readings import Readings, read_terms
from sensedb_build.pairs.rows import without_unused_terms
from sensedb_build.pairs.tagging import are_related, tag
from sensedb_build.resources.lexicon import Lexicon, load_lexicon
from sensedb_build.tables import UNKNOWN, Bools, Graph, Ints, Pairs, Tally, converse

_POS_COUNT = len(PARTS_OF_SPEECH)


class _Rows(NamedTuple):
    key: Ints  # entry and member in one number, which sorts by entry
    origin: Ints  # the input row
    is_mirrored: Bools


def _lemmas(
    words: Ints, pos: Ints, others: Ints, other_pos: Ints, readings: Readings, lexicon: Lexicon
) -> tuple[Ints, Ints]:
    """Each word's lemma as an entry and as a member. Beside `watched`, `saw` is a form of `see`."""
    entry, member = readings.entry[words, pos], readings.member[words, pos]
    rival = readings.rival[words, pos]
    for row in np.flatnonzero(rival != entry).tolist():
        other_id = readings.entry[others[row], other_pos[row]]
        own, base, other = (readings.terms[i] for i in (entry[row], rival[row], other_id))
        letter = PARTS_OF_SPEECH[pos[row]]
        is_inflected = other_id != readings.ids[others[row]]
        if not are_related(lexicon, own, other, letter) and (
            is_inflected or are_related(lexicon, base, other, letter)
        ):
            entry[row] = member[row] = rival[row]
    return entry, member


def _lemma_rows(
    heads: Ints, head_pos: Ints, others: Ints, other_pos: Ints, readings: Readings, lexicon: Lexicon
) -> tuple[Ints, Ints]:
    """The rows that remain once folded, as indices into the arguments, and their keys."""
    entry, head_as_member = _lemmas(heads, head_pos, others, other_pos, readings, lexicon)
    other_as_entry, member = _lemmas(others, other_pos, heads, head_pos, readings, lexicon)
    is_distinct = head_as_member != member
    # `days` and `times` also speak for `day`, but `glasses` and `spectacles` not for `glass`.
    both_inflected = (entry != head_as_member) & (member != readings.ids[others])
    for row in np.flatnonzero(both_inflected | (member != other_as_entry)).tolist():
        head, other = readings.terms[entry[row]], readings.terms[other_as_entry[row]]
        pos = PARTS_OF_SPEECH[head_pos[row]]
        if other_as_entry[row] == readings.ids[others[row]] and are_related(
            lexicon, head, other, pos
        ):
            both_inflected[row] = False
            if not are_related(lexicon, head, readings.terms[member[row]], pos):
                member[row] = other_as_entry[row]
    is_distinct &= entry != member
    own, lent = np.flatnonzero(is_distinct), np.flatnonzero(is_distinct & both_inflected)
    rows = np.concatenate([own, lent], dtype=np.int32)
    entries = np.concatenate([entry[own], head_as_member[lent]], dtype=np.int64)
    return rows, (entries * _POS_COUNT + head_pos[rows]) * len(readings.terms) + member[rows]


def _both_ways(pairs: Pairs, readings: Readings, lexicon: Lexicon) -> _Rows:
    origin, left_pos, right_pos = tag(pairs, readings, lexicon)
    left, right = pairs.left[origin], pairs.right[origin]
    given, given_keys = _lemma_rows(left, left_pos, right, right_pos, readings, lexicon)
    mirrored, mirrored_keys = _lemma_rows(right, right_pos, left, left_pos, readings, lexicon)
    return _Rows(
        np.concatenate([given_keys, mirrored_keys]),
        origin[np.concatenate([given, mirrored])],
        np.arange(len(given) + len(mirrored)) >= len(given),
    )


def _best_first(rows: _Rows, pairs: Pairs) -> _Rows:
    """Sort by key, and within a key by merit. No tie is left to the order of the input."""
    merit = np.empty(len(pairs.left), np.int32)
    by_merit = (pairs.independent, -pairs.relation, pairs.cost, pairs.source, -pairs.score)
    merit[np.lexsort(by_merit)] = np.arange(len(merit))
    order = np.lexsort((merit[rows.origin], rows.is_mirrored, rows.key))
    return _Rows._make(column[order] for column in rows)


def _first_known(is_known: Bools, firsts: Ints) -> Ints:
    """In each run of rows, the first that knows a value, or else simply the first."""
    count = len(is_known)
    found = np.minimum.reduceat(np.where(is_known, np.arange(count, dtype=np.int32), count), firsts)
    return np.where(found < count, found, firsts)


def _without_inflected_twins(keys: Ints, readings: Readings) -> Bools:
    """An entry that lists `glass` does not list `glasses` as well."""
    size = len(readings.terms)
    lemma = np.repeat(np.arange(size, dtype=np.int32)[:, None], _POS_COUNT, axis=1)
    lemma[readings.ids] = readings.member
    member = keys % size
    twins = keys - member + lemma[member, keys // size % _POS_COUNT]
    keep: Bools = twins == keys
    keep[~keep] = keys[np.searchsorted(keys, twins[~keep]) % len(keys)] != twins[~keep]
    return keep


def fold(pairs: Pairs, tally: Tally) -> Graph:
    """Build the graph. Where rows fold together the best-scoring wins.

    A row also stands for its mirror image, unless the input has that direction too.
    """
    lexicon = load_lexicon()
    pairs = with_acronyms(pairs, lexicon)
    readings = read_terms(pairs.terms, lexicon)
    rows = _both_ways(pairs, readings, lexicon)
    if same_lemma := int(np.sum(np.bincount(rows.origin, minlength=len(pairs.left)) == 0)):
        tally.skipped["two forms of one word"] += same_lemma
    keys, origin, is_mirrored = _best_first(rows, pairs)
    del rows
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    keep = _without_inflected_twins(keys[firsts], readings)

    scored = origin[_first_known(~np.isnan(pairs.score)[origin], firsts)[keep]]
    labelled = _first_known((pairs.relation != UNKNOWN)[origin], firsts)[keep]
    relation = pairs.relation[origin[labelled]]
    probability = np.where(is_mirrored, np.float32("nan"), pairs.probability[origin])
    entry_keys, member = np.divmod(keys[firsts[keep]], len(readings.terms))
    starts = np.flatnonzero(np.diff(entry_keys, prepend=-1))
    entry_term, entry_pos = np.divmod(entry_keys[starts], _POS_COUNT)
    graph = Graph(
        terms=readings.terms,
        entry_term=entry_term,
        entry_pos=entry_pos.astype(np.int8),
        starts=np.append(starts, len(member)),
        term=member,
        score=pairs.score[scored],
        relation=np.where(is_mirrored[labelled], converse(relation), relation),
        independent=pairs.independent[origin[labelled]],
        probability=np.fmax.reduceat(probability, firsts)[keep],
        cost=np.fmin.reduceat(pairs.cost[origin], firsts)[keep],
        predicted_score=np.zeros(len(member), bool),
        predicted_relation=np.zeros(len(member), bool),
        source=np.minimum.reduceat(pairs.source[origin], firsts)[keep],
        source_names=pairs.source_names,
    )
    return without_unused_terms(graph)
