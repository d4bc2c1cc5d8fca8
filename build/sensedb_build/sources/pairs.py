"""All of a build's paraphrase rows, from PPDB files and lists of synonyms, as one table."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from sensedb.errors import InputError
from sensedb.labels import EXCLUSION, RELATIONS
from sensedb_build.sources.lines import OnBadLine, bad_line_policy, read_blocks
from sensedb_build.sources.pair_layouts import HEADERS
from sensedb_build.sources.pair_lists import read_pair_list
from sensedb_build.sources.records import RECORD, Records, Spellings
from sensedb_build.sources.rows import read_table
from sensedb_build.sources.synonym_lists import is_solr, read_solr
from sensedb_build.sources.texts import take, texts_of
from sensedb_build.sources.vocabulary import SKIP_REASONS, Numbering, Vocabulary
from sensedb_build.sources.workbooks import is_workbook
from sensedb_build.tables import UNKNOWN, Bools, Ints, Pairs, Tally, converse

_PPDB_LINE = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*\[\S+\][ \t]*\|\|\|", re.MULTILINE)


def read_pairs(
    paths: Sequence[Path],
    tally: Tally,
    *,
    entailments: Sequence[Path] = (),
    skip_bad_lines: bool = False,
) -> Pairs:
    """Read PPDB files and lists of synonyms. The labels in `entailments` replace the relations."""
    pairs = _read_files(paths, tally, skip_bad_lines)
    apply_entailments(pairs, entailments, tally, skip_bad_lines=skip_bad_lines)
    return pairs


def apply_entailments(
    pairs: Pairs, paths: Sequence[Path], tally: Tally, *, skip_bad_lines: bool = False
) -> None:
    """Give `pairs`, in place, the relations that the files have for them, either way round.

    `tally.matched` gains the names of the files that have one of the pairs.
    """
    if not paths:
        return
    numbering = Numbering()
    ids = np.fromiter((numbering[term.lower()] for term in pairs.terms), np.int32)
    row_keys = _keys(ids[pairs.left], ids[pairs.right])
    labels = []
    for path in paths:
        given = _read_files([path], tally, skip_bad_lines, only_pairs=True)
        if not (is_labelled := given.relation != UNKNOWN).any():
            raise InputError(f"{path}: expected a relation after each pair: {', '.join(RELATIONS)}")
        ids = np.fromiter((numbering[term.lower()] for term in given.terms), np.int32)
        labels.append(np.array([ids[given.left], ids[given.right], given.relation])[:, is_labelled])
        if np.isin(_both_ways(*labels[-1])[0], row_keys).any():
            tally.matched.append(path.name)
    label_keys, relations = _both_ways(*np.hstack(labels))
    places = np.searchsorted(label_keys, row_keys).clip(max=len(label_keys) - 1)
    rows = np.flatnonzero(label_keys[places] == row_keys)
    changed = rows[pairs.relation[rows] != relations[places[rows]]]
    pairs.relation[changed] = relations[places[changed]]
    pairs.independent[changed] = np.nan


def _both_ways(left: Ints, right: Ints, given: Ints) -> tuple[Ints, Ints]:
    """Sorted keys and their relations. A pair's own label beats its reverse's; exclusion wins."""
    keys = np.concatenate([_keys(left, right), _keys(right, left)])
    relations = np.concatenate([given, converse(given)])
    is_turned = np.repeat([False, True], len(given))
    order = np.lexsort((relations, is_turned, relations != EXCLUSION, keys))
    keys, firsts = np.unique(keys[order], return_index=True)
    return keys, relations[order[firsts]]


def _read_files(
    paths: Sequence[Path], tally: Tally, skip_bad_lines: bool, *, only_pairs: bool = False
) -> Pairs:
    spellings, sources = Spellings(), Numbering()
    kept = bytearray()  # Grows in place, where joining the batches would hold them twice.
    for path in paths:
        with bad_line_policy(tally, skip_bad_lines) as on_bad:
            for batch in _read_file(path, spellings, sources, tally, on_bad, only_pairs):
                codes = np.minimum(batch["left"], batch["right"])
                if skipped := codes[codes < 0].tolist():
                    tally.skipped.update(SKIP_REASONS[code] for code in skipped)
                if (is_unnamed := batch["source"] == UNKNOWN).any():
                    batch["source"][is_unnamed] = sources[Path(path.name.removesuffix(".gz")).stem]
                kept += (batch[codes >= 0] if skipped else batch).view(np.uint8).data
    records = np.frombuffer(kept, dtype=RECORD)
    keep = _settle_tags(records, sources.get("ppdb", UNKNOWN), tally)
    if paths and not keep.any():
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in tally.skipped.items())
        raise InputError(f"{', '.join(map(str, paths))}: no usable pair (skipped {reasons})")
    records = records if keep.all() else records[keep]
    columns = {name: records[name].copy() for name in RECORD.names or () if name != "implausible"}
    del records, kept
    terms, places = spellings.terms()
    left, right = places[columns["left"]], places[columns["right"]]
    is_used = np.zeros(len(terms), np.bool_)
    is_used[left] = is_used[right] = True
    places = np.cumsum(is_used, dtype=np.int32) - 1
    source_names = sorted(sources)
    source_places = np.argsort([sources[name] for name in source_names]).astype(np.int16)
    columns.update(left=places[left], right=places[right], source=source_places[columns["source"]])
    used = (terms if is_used.all() else take(terms, np.flatnonzero(is_used))).to_pylist()
    return Pairs(terms=used, source_names=source_names, **columns)


def _read_file(
    path: Path,
    spellings: Spellings,
    sources: Numbering,
    tally: Tally,
    on_bad: OnBadLine,
    only_pairs: bool,
) -> Iterator[Records]:
    blocks, start = None, b""
    if not is_workbook(path):
        head = list(islice(rest := read_blocks(path), 1))
        blocks, start = chain(head, rest), head[0][1] if head else b""
    if blocks and _PPDB_LINE.search(start):
        from sensedb_build.sources.ppdb import read_ppdb  # It loads numba.

        tally.understood[path.name], vocabulary = "PPDB", Vocabulary()
        for batch in read_ppdb(blocks, path, vocabulary, tally, on_bad):
            batch["source"] = sources["ppdb"]
            for side in "left", "right":  # The file's terms will be numbered from `count`.
                batch[side] += spellings.count * (batch[side] >= 0)
            yield batch
        spellings.add_terms(texts_of(vocabulary.terms))
    elif blocks and not only_pairs and is_solr(start):
        yield from read_solr(blocks, path, spellings, tally, on_bad)
    else:
        table = read_table(path, HEADERS, on_bad, blocks=blocks)
        yield from read_pair_list(table, spellings, sources, tally, on_bad, only_pairs=only_pairs)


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
