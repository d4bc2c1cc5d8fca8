"""All of a build's alignments, for any number of languages, as two sparse matrices."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedb.errors import InputError
from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.resources.language import current_language, in_english
from sensedb_build.sources.alignment_files import input_files, suffix_of
from sensedb_build.sources.bitext import ends_in_links, read_bitext
from sensedb_build.sources.lines import OnBadLine, bad_line_policy, read_lines
from sensedb_build.sources.links import Links, own_side
from sensedb_build.sources.rows import read_table
from sensedb_build.sources.sentence_pairs import (
    holds_sentences,
    read_sentence_table,
    read_two_texts,
    sentence_columns,
)
from sensedb_build.sources.translation_tables import HEADERS, read_translation_table
from sensedb_build.sources.vocabulary import SKIP_REASONS, Vocabulary
from sensedb_build.sources.workbooks import is_workbook
from sensedb_build.tables import Floats, Ints, Tally, Translations

_TAGS = len(PARTS_OF_SPEECH) + 1  # with UNKNOWN
# The weight of a direction that a table does not give, should a second table give it.
_ESTIMATED = 1e-9


class _Cells(NamedTuple):
    """One language's part of the matrices."""

    english: Ints
    column: Ints
    forward: Floats
    backward: Floats
    column_pos: Ints


def read_alignments(
    specs: Sequence[str], tally: Tally, *, skip_bad_lines: bool = False
) -> Translations:
    """Read one language from each spec; `input_files` says what a spec may be."""
    vocabulary, languages = Vocabulary(), []
    for paths, ordered in _languages(specs):
        with bad_line_policy(tally, skip_bad_lines) as on_bad:
            files = _read_language(paths, ordered, tally, on_bad)
        languages.append(_cells(files, vocabulary, tally))
    terms, places = vocabulary.in_order(*(cells.english for cells in languages))
    widths = [len(cells.column_pos) for cells in languages]
    offsets = np.cumsum([0, *widths], dtype=np.int32)
    english, _, forward, backward, pos = map(np.concatenate, zip(*languages, strict=True))
    columns = np.concatenate([cells.column + offsets[at] for at, cells in enumerate(languages)])
    where, shape = (places[english], columns), (len(terms), sum(widths))
    return Translations(
        terms=terms,
        forward=csr_array((forward, where), shape=shape),
        backward=csr_array((backward, where), shape=shape),
        language=np.repeat(np.arange(len(languages), dtype=np.int16), widths),
        pos=pos,
    )


def _languages(specs: Sequence[str]) -> list[tuple[list[Path], bool]]:
    """Each language's files, and whether the user put them in order."""
    languages: dict[object, tuple[list[Path], bool]] = {}
    for spec in specs:
        paths = input_files(spec)
        key: object = frozenset(paths)
        if len(paths) == 1 and suffix_of(paths[0]) in ("e2f", "f2e"):
            # Moses writes a language's two directions to two files.
            key = paths[0].parent, paths[0].name.replace("e2f", "f2e")
            paths = sorted({*paths, *languages.get(key, ([],))[0]})
        languages[key] = paths, len(paths) < 3 or "," in spec
    return list(languages.values())


def _read_language(
    paths: list[Path], ordered: bool, tally: Tally, on_bad: OnBadLine
) -> list[Links]:
    linked = [path for path in paths if _holds_links(path)]
    if len(linked) == 1 and len(paths) <= 3:
        texts = [path for path in paths if path not in linked]
        return [read_bitext([*texts, *linked], ordered, tally, on_bad)]
    if len(paths) == 2 and any(map(holds_sentences, paths)):
        return [read_two_texts(paths, tally)]
    return [_read_table(path, tally, on_bad) for path in paths]


def _read_table(path: Path, tally: Tally, on_bad: OnBadLine) -> Links:
    table = read_table(path, HEADERS, on_bad, spaces=True)
    if places := sentence_columns(table):
        return read_sentence_table(table, places, tally, on_bad)
    if holds_sentences(path):
        raise InputError(
            f"{path}: holds one language's sentences; give both files, joined by a comma"
        )
    return read_translation_table(table, tally, on_bad)


def _holds_links(path: Path) -> bool:
    """Whether the first lines are word links, titles aside."""
    if is_workbook(path):
        return False
    lines = [ends_in_links(text) for _, text in islice(read_lines(path, lambda _: None), 40)]
    later = lines[len(lines) // 2 :]
    return 2 * sum(later) >= len(later)


def _cells(files: list[Links], vocabulary: Vocabulary, tally: Tally) -> _Cells:
    foreign_vocabulary = Vocabulary()
    parts = [_oriented(links, vocabulary, foreign_vocabulary, tally) for links in files]
    english, foreign, pos, forward, backward = map(np.concatenate, zip(*parts, strict=True))
    if not len(english):
        raise InputError(f"{files[0].path}: no usable translation")
    # A foreign word has a column for each of its parts of speech.
    foreign = foreign_vocabulary.in_order(foreign)[1][foreign].astype(np.int64)
    column_keys, column = np.unique(foreign * _TAGS + pos + 1, return_inverse=True)
    cell_keys, cell = np.unique(english.astype(np.int64) << 32 | column, return_inverse=True)
    english, column = (cell_keys >> 32).astype(np.int32), cell_keys.astype(np.int32)
    return _Cells(
        english,
        column,
        _shares(np.bincount(cell, forward), english),
        _shares(np.bincount(cell, backward), column),
        (column_keys % _TAGS - 1).astype(np.int8),
    )


def _oriented(
    links: Links, vocabulary: Vocabulary, foreign_vocabulary: Vocabulary, tally: Tally
) -> tuple[Ints, Ints, Ints, NDArray[np.float64], NDArray[np.float64]]:
    """The usable links' English ids, foreign ids and tags, and their weight in each direction."""
    side = own_side(links)
    if links.english is None:
        language = "English" if in_english() else current_language()
        tally.understood[links.path.name] += f"; {language} {('first', 'second')[side]}"
    english, foreign = (
        np.fromiter(map(terms.__getitem__, links.spellings[at]), np.int32)[links.ids[at]]
        for terms, at in ((vocabulary, side), (foreign_vocabulary, 1 - side))
    )
    codes = np.minimum(english, foreign)
    tally.skipped.update(SKIP_REASONS.get(code, "too long") for code in codes[codes < 0].tolist())
    keep = (codes >= 0) & (links.weight > 0)
    weight = links.weight[keep]
    forward = weight * _ESTIMATED if links.given == 1 - side else weight
    backward = weight * _ESTIMATED if links.given == side else weight
    return english[keep], foreign[keep], links.pos[keep], forward, backward


def _shares(weights: NDArray[np.number], groups: Ints) -> Floats:
    shares = (weights / np.bincount(groups, weights)[groups]).astype(np.float32)
    return np.maximum(shares, np.finfo(np.float32).tiny)  # Both matrices keep every cell.
