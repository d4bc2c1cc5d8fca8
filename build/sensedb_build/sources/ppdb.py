"""PPDB 1.0 and 2.0: scores, labels, the 1.0 heuristic, and which tags to believe."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from sensedb_build.run.workers import in_threads
from sensedb_build.sources import ppdb_scanner as scanner
from sensedb_build.sources.lines import BYTE_ORDER_MARK, Block, OnBadLine, excerpt, line_error
from sensedb_build.sources.records import MAX_SCORE, RECORD, Records
from sensedb_build.sources.spans import SpanCache
from sensedb_build.sources.vocabulary import PROBLEMS, Vocabulary, pos_of_ppdb_tag, relation_index
from sensedb_build.tables import UNKNOWN, Tally

# A tag is implausible when a side bears it less than once in 50 times. Both sides are judged,
# since a row also stands for its mirror image.
MAX_TAG_COST = math.log(50)

_BAD_LABEL = -2
_PROBLEMS = {
    scanner.BAD_FIELDS: "expected `[TAG] ||| phrase ||| paraphrase ||| features ||| alignment`",
    scanner.BAD_NUMBER: "expected a number as the value of each score and probability",
    scanner.NO_FEATURES: "expected PPDB's features, such as PPDB2.0Score or p(e|f)",
}
_TAG_WEIGHT, _RARITY_WEIGHT = 0.3, 100  # in PPDB 1.0's ranking, as its authors set them


def read_ppdb(
    blocks: Iterable[Block], path: Path, vocabulary: Vocabulary, tally: Tally, on_bad: OnBadLine
) -> Iterator[Records]:
    """The lexical and phrasal rules of each block."""
    term_ids = SpanCache(vocabulary.__getitem__)
    fields = {
        "left": (scanner.PHRASE, term_ids),
        "right": (scanner.PARAPHRASE, term_ids),
        "pos": (scanner.TAG, SpanCache(pos_of_ppdb_tag)),
        "relation": (scanner.LABEL, SpanCache(_relation)),
    }
    for first, block, scan in in_threads(_scanned, blocks):
        records = _records(block, scan, fields)
        problems = _problems(scan, records)
        lines = block.split(b"\n") if problems else []
        for line, problem in sorted(problems.items()):
            found = excerpt(lines[line].decode(errors="replace"))
            on_bad(line_error(path, first + line, f"{problem}, in {found}"))
        if syntactic := int(np.count_nonzero(scan.kinds == scanner.SYNTACTIC)):
            tally.skipped["syntactic rule"] += syntactic
        tally.read[path.name] += int(np.count_nonzero(scan.kinds != scanner.BLANK))
        if problems:
            records = records[~np.isin(np.flatnonzero(scan.kinds == scanner.RULE), list(problems))]
        yield records


def heuristic_cost(features: dict[str, scanner.Doubles]) -> scanner.Doubles:
    """PPDB 1.0's ranking (Pavlick et al. 2015a). The features are already negative logs."""
    return (
        features["forward"]
        + features["backward"]
        + features["tagged_forward"]
        + features["tagged_backward"]
        + _TAG_WEIGHT * (features["phrase_tag"] + features["paraphrase_tag"])
        + _RARITY_WEIGHT * features["rarity"]
    )


def _scanned(block: Block) -> tuple[int, bytes, scanner.Scan]:
    first, data = block
    if b"\xef" in data:  # Files joined with `cat` have byte-order marks inside them.
        data = data.replace(BYTE_ORDER_MARK, b"")
    return first, data, scanner.scan(data)


def _records(block: bytes, scan: scanner.Scan, fields: dict[str, tuple[int, SpanCache]]) -> Records:
    records = np.zeros(len(scan.spans), dtype=RECORD)
    for name, (field, number) in fields.items():
        records[name] = number(block, scan.spans[:, field])
    features = scan.features
    with np.errstate(over="ignore", invalid="ignore"):
        records["score"] = features["score"]
        records["cost"] = heuristic_cost(features)
    records["independent"] = features["independent"].clip(0, 1)
    # Rounding leaves some of PPDB 1.0's negative logs just under zero.
    records["probability"] = np.exp(-features["forward"].clip(min=0))
    tag_cost = np.fmax(features["phrase_tag"], features["paraphrase_tag"])
    records["implausible"] = tag_cost > MAX_TAG_COST
    return records


def _relation(label: str) -> int:
    relation = relation_index(label) if label else UNKNOWN
    return _BAD_LABEL if relation is None else relation


def _problems(scan: scanner.Scan, records: Records) -> dict[int, str]:
    """What is wrong with each bad line, by its index in the block."""
    bad = np.flatnonzero(scan.kinds >= scanner.BAD_FIELDS).tolist()
    problems = {line: _PROBLEMS[scan.kinds[line]] for line in bad}
    checks = {
        "expected a label such as Equivalence at the end": records["relation"] == _BAD_LABEL,
        "expected a PPDB2.0Score on a line with a label": np.isnan(records["score"])
        & (records["relation"] >= 0),
        "expected scores on PPDB's scale": (abs(records["score"]) > MAX_SCORE)
        | (abs(records["cost"]) > MAX_SCORE),
    }
    for code, problem in PROBLEMS.items():
        checks[problem] = (records["left"] == code) | (records["right"] == code)
    rule_lines = np.flatnonzero(scan.kinds == scanner.RULE)
    for problem, failed in checks.items():
        problems |= dict.fromkeys(rule_lines[failed].tolist(), problem)
    return problems
