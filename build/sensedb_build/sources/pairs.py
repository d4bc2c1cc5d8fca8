"""All of a build's paraphrase rows, from PPDB files and pair lists, as one table."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from sensedb.errors import InputError
from sensedb.labels import EXCLUSION, FORWARD, RELATIONS, REVERSE
from sensedb_build.sources.lines import (
    OnBadLine,
    bad_line_policy,
    decode_lines,
    filled_lines,
    read_blocks,
)
from sensedb_build.sources.pair_lists import read_pair_list
from sensedb_build.sources.records import RECORD, Records
from sensedb_build.sources.vocabulary import SKIP_REASONS, Numbering, Vocabulary
from sensedb_build.tables import UNKNOWN, Bools, Ints, Pairs, Tally

_PPDB_LINE = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*\[\S+\][ \t]*\|\|\|", re.MULTILINE)


def read_pairs(
    paths: Sequence[Path],
    tally: Tally,
    *,
    entailments: Sequence[Path] = (),
    skip_bad_lines: bool = False,
) -> Pairs:
    """Read PPDB files and pair lists. The labels in `entailments` replace the rows' relations."""
    vocabulary, sources = Vocabulary(), Numbering()
    records = _read_files(paths, vocabulary, sources, tally, skip_bad_lines)
    keep = _settle_tags(records, sources.get("ppdb", UNKNOWN), tally)
    columns = {name: records[name][keep] for name in RECORD.names or () if name != "implausible"}
    del records
    terms, term_places = vocabulary.in_order(columns["left"], columns["right"])
    source_names = sorted(sources)
    source_places = np.argsort([sources[name] for name in source_names]).astype(np.int16)
    for name, places in ("left", term_places), ("right", term_places), ("source", source_places):
        columns[name] = places[columns[name]]
    pairs = Pairs(terms=terms, source_names=source_names, **columns)
    apply_entailments(pairs, entailments, tally, skip_bad_lines=skip_bad_lines)
    return pairs


def apply_entailments(
    pairs: Pairs, paths: Sequence[Path], tally: Tally, *, skip_bad_lines: bool = False
) -> None:
    """Give `pairs`, in place, the relations that the files have for them, either way round."""
    if not paths:
        return
    vocabulary = Vocabulary()
    labelled = []
    for path in paths:
        records = _read_files([path], vocabulary, Numbering(), tally, skip_bad_lines)
        labelled.append(records[records["relation"] != UNKNOWN])
        if not len(labelled[-1]):
            raise InputError(f"{path}: expected a relation after each pair: {', '.join(RELATIONS)}")
    labels = np.concatenate(labelled)
    ids = np.fromiter((vocabulary.get(term, -1) for term in pairs.terms), np.int32)
    label_keys, relations = _both_ways(labels)
    row_keys = _keys(ids[pairs.left], ids[pairs.right])
    places = np.searchsorted(label_keys, row_keys).clip(max=len(label_keys) - 1)
    rows = np.flatnonzero(label_keys[places] == row_keys)
    changed = rows[pairs.relation[rows] != relations[places[rows]]]
    pairs.relation[changed] = relations[places[changed]]
    pairs.independent[changed] = np.nan


def _both_ways(labels: Records) -> tuple[Ints, Ints]:
    """Sorted keys and their relations. A pair's own label beats its reverse's; exclusion wins."""
    left, right, given = labels["left"], labels["right"], labels["relation"]
    turned = np.select([given == FORWARD, given == REVERSE], [REVERSE, FORWARD], given)
    keys = np.concatenate([_keys(left, right), _keys(right, left)])
    relations = np.concatenate([given, turned])
    is_turned = np.repeat([False, True], len(labels))
    order = np.lexsort((relations, is_turned, relations != EXCLUSION, keys))
    keys, firsts = np.unique(keys[order], return_index=True)
    return keys, relations[order[firsts]]


def _read_files(
    paths: Sequence[Path],
    vocabulary: Vocabulary,
    sources: Numbering,
    tally: Tally,
    skip_bad_lines: bool,
) -> Records:
    on_bad = bad_line_policy(tally, skip_bad_lines)
    kept = bytearray()  # Grows in place, where joining the batches would hold them twice.
    for path in paths:
        for batch in _read_file(path, vocabulary, sources, tally, on_bad):
            codes = np.minimum(batch["left"], batch["right"])
            if skipped := codes[codes < 0].tolist():
                tally.skipped.update(SKIP_REASONS[code] for code in skipped)
            kept += (batch[codes >= 0] if skipped else batch).tobytes()
    if paths and not kept:
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in tally.skipped.items())
        raise InputError(f"{', '.join(map(str, paths))}: no usable pair (skipped {reasons})")
    return np.frombuffer(kept, dtype=RECORD)


def _read_file(
    path: Path, vocabulary: Vocabulary, sources: Numbering, tally: Tally, on_bad: OnBadLine
) -> Iterator[Records]:
    rest = read_blocks(path)
    head = list(islice(rest, 1))
    blocks = chain(head, rest)
    if head and _PPDB_LINE.search(head[0][1]):
        from sensedb_build.sources.ppdb import read_ppdb  # It loads numba.

        for batch in read_ppdb(blocks, path, vocabulary, tally, on_bad):
            batch["source"] = sources["ppdb"]
            yield batch
    else:
        lines = filled_lines(decode_lines(blocks, path, on_bad), path)
        yield from read_pair_list(lines, path, vocabulary, sources, tally, on_bad)


def _settle_tags(records: Records, ppdb: int, tally: Tally) -> Bools:
    """Which rows to keep. A pair with no plausible tag keeps its best row, untagged."""
    keep: Bools = ~records["implausible"]
    doubtful = np.flatnonzero(~keep)
    if not len(doubtful):
        return keep
    keys = _keys(records["left"], records["right"])
    believed = np.sort(np.append(keys[keep & (records["source"] == ppdb)], np.iinfo(np.int64).max))
    orphans = doubtful[believed[np.searchsorted(believed, keys[doubtful])] != keys[doubtful]]
    rows = records[orphans]
    order = orphans[np.lexsort((rows["relation"], rows["cost"], -rows["score"], keys[orphans]))]
    best = order[np.unique(keys[order], return_index=True)[1]]
    records["pos"][best] = UNKNOWN
    keep[best] = True
    if len(doubtful) > len(best):
        tally.skipped["implausible tag"] += len(doubtful) - len(best)
    return keep


def _keys(left: Ints, right: Ints) -> Ints:
    """One number for each pair of ids; negative if either is."""
    return left.astype(np.int64) << 32 | right
