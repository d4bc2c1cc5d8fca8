"""A kernel that picks the few fields we use out of PPDB's long lines.

A line is `[TAG] ||| phrase ||| paraphrase ||| name=value ... ||| alignment ||| label`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensedb_build.run.jit import jit
from sensedb_build.sources.lines import count_lines
from sensedb_build.tables import Ints

Bytes = NDArray[np.uint8]
Doubles = NDArray[np.float64]

# The features that are read: PPDB 2.0's name for each, then PPDB 1.0's.
FEATURES = {
    "score": ("PPDB2.0Score",),
    "independent": ("Independent",),
    "forward": ("-logp(e2|e1)", "p(e|f)"),
    "backward": ("-logp(e1|e2)", "p(f|e)"),
    "tagged_forward": ("-logp(e2|e1,LHS)", "p(e|f,LHS)"),
    "tagged_backward": ("-logp(e1|e2,LHS)", "p(f|e,LHS)"),
    "phrase_tag": ("-logp(LHS|e1)", "p(LHS|f)"),
    "paraphrase_tag": ("-logp(LHS|e2)", "p(LHS|e)"),
    "rarity": ("RarityPenalty",),
}

TAG, PHRASE, PARAPHRASE, _FEATURES, _ALIGNMENT, LABEL = range(6)

# What a line turned out to be.
RULE, BLANK, SYNTACTIC, BAD_FIELDS, BAD_NUMBER, NO_FEATURES = range(6)

_NEWLINE, _SPACE, _BAR, _EQUALS, _OPEN, _CLOSE, _SLASH, _BACKSLASH = b"\n |=[]/\\"
_COMMA, _POINT, _MINUS, _PLUS, _ZERO, _NINE, _SMALL_E, _BIG_E, _BIG_N, _BIG_A = b",.-+09eENA"
_HASH_BASE, _HASH_MASK, _SLOT_MASK = 33, (1 << 56) - 1, 1023


class Scan(NamedTuple):
    """What a block of lines holds."""

    kinds: Ints  # one for each line
    spans: Ints  # (rules, 6, 2), where each field of each RULE starts and ends
    features: dict[str, Doubles]  # one value for each RULE; NaN where it is absent


def _feature_table() -> Ints:
    """A hash table without collisions: each slot holds a name's hash and its feature's index."""
    table = np.full((_SLOT_MASK + 1, 2), -1, dtype=np.int64)
    for feature, names in enumerate(FEATURES.values()):
        for name in names:
            code = 0
            for byte in name.encode():
                code = (code * _HASH_BASE + byte) & _HASH_MASK
            assert table[code & _SLOT_MASK, 0] < 0, name
            table[code & _SLOT_MASK] = code, feature
    return table


_TABLE = _feature_table()


def scan(block: bytes) -> Scan:
    """Scan whole lines, each ending in LF."""
    data = np.frombuffer(block, dtype=np.uint8)
    lines = count_lines(block)
    kinds = np.empty(lines, dtype=np.int8)
    values = np.full((lines, len(FEATURES)), np.nan)
    spans = np.zeros((lines, 6, 2), dtype=np.int64)
    _scan(data, _TABLE, kinds, spans, values)
    rules = kinds == RULE
    return Scan(kinds, spans[rules], dict(zip(FEATURES, values[rules].T, strict=True)))


@jit
def _scan(data: Bytes, table: Ints, kinds: Ints, line_spans: Ints, values: Doubles) -> None:
    at = 0
    for line in range(len(kinds)):
        fields, kind, spans = 0, NO_FEATURES, line_spans[line]
        while True:
            start = at
            if fields == _FEATURES:
                at, kind = _read_features(data, at, table, values[line])
            while data[at] != _NEWLINE and not _is_separator(data, at):
                at += 1
            if fields < 6:
                spans[fields, 0], spans[fields, 1] = _trim(data, start, at)
            fields += 1
            if data[at] == _NEWLINE:
                break
            at += 3
        at += 1
        tag_start, tag_end = spans[TAG, 0], spans[TAG, 1]
        if fields == 1 and tag_start == tag_end:
            kind = BLANK
        elif fields < 5 or fields > 6 or data[tag_start] != _OPEN or data[tag_end - 1] != _CLOSE:
            kind = BAD_FIELDS
        elif _is_syntactic(data, tag_start, tag_end, spans[PARAPHRASE, 1]):
            kind = SYNTACTIC
        kinds[line] = kind


@jit
def _is_separator(data: Bytes, at: int) -> bool:
    return bool(data[at] == _BAR and data[at + 1] == _BAR and data[at + 2] == _BAR)


@jit
def _trim(data: Bytes, start: int, end: int) -> tuple[int, int]:
    while start < end and data[start] <= _SPACE:
        start += 1
    while start < end and data[end - 1] <= _SPACE:
        end -= 1
    return start, end


@jit
def _is_syntactic(data: Bytes, tag_start: int, tag_end: int, end: int) -> bool:
    """Whether the tag is slashed, or a side holds a nonterminal such as `[NP,1]`."""
    for at in range(tag_start, tag_end):
        if data[at] == _SLASH or data[at] == _BACKSLASH:
            return True
    for at in range(tag_end, end):
        if data[at] == _CLOSE and data[at - 2] == _COMMA and _ZERO <= data[at - 1] <= _NINE:
            return True
    return False


@jit
def _read_features(data: Bytes, at: int, table: Ints, values: Doubles) -> tuple[int, int]:
    """Fill in `values`. Returns where the field ends, and the line's kind so far."""
    kind = NO_FEATURES
    while data[at] != _NEWLINE and not _is_separator(data, at):
        if data[at] <= _SPACE:
            at += 1
            continue
        code = 0
        while data[at] > _SPACE and data[at] != _EQUALS:
            code = (code * _HASH_BASE + data[at]) & _HASH_MASK
            at += 1
        start = at + 1
        while data[at] > _SPACE:
            at += 1
        slot = code & _SLOT_MASK
        if table[slot, 0] != code:
            continue
        value = values[table[slot, 1]] = _number(data, start, at)
        is_absent = at == start + 2 and data[start] == _BIG_N and data[start + 1] == _BIG_A
        if not (is_absent or np.isfinite(value)):
            kind = BAD_NUMBER
        elif kind == NO_FEATURES:
            kind = RULE
    return at, kind


@jit
def _number(data: Bytes, start: int, end: int) -> float:
    """The decimal number in `data[start:end]`, or NaN. numba has no `float(text)`."""
    if start >= end:
        return np.nan
    sign = -1.0 if data[start] == _MINUS else 1.0
    at = start + (1 if data[start] == _MINUS or data[start] == _PLUS else 0)
    value, scale, digits, after_point = 0.0, 1.0, 0, False
    while at < end and data[at] != _SMALL_E and data[at] != _BIG_E:
        if _ZERO <= data[at] <= _NINE:
            value = 10 * value + (data[at] - _ZERO)
            scale *= 10 if after_point else 1
            digits += 1
        elif data[at] == _POINT and not after_point:
            after_point = True
        else:
            return np.nan
        at += 1
    if at < end:
        negative = data[at + 1] == _MINUS
        first = at + (2 if negative or data[at + 1] == _PLUS else 1)
        exponent = 0.0 if first < end else np.nan
        for place in range(first, end):
            is_digit = _ZERO <= data[place] <= _NINE
            exponent = 10 * exponent + (data[place] - _ZERO if is_digit else np.nan)
        scale *= 10.0 ** (exponent if negative else -exponent)
    return sign * value / scale if digits else np.nan
