"""Sentence-aligned text with no word links: two files in step, or two columns of a table."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from sensedb.errors import InputError
from sensedb_build.sources import aligner
from sensedb_build.sources.bitext import Sentence, count_phrases, english_by_name, lines_in_step
from sensedb_build.sources.cells import is_number
from sensedb_build.sources.lines import OnBadLine, line_error, read_lines
from sensedb_build.sources.links import Links
from sensedb_build.sources.rows import SAMPLE_LINES, Table, lacks_cells
from sensedb_build.sources.translation_tables import named_sides
from sensedb_build.sources.workbooks import is_workbook
from sensedb_build.tables import Tally

_MAX_PHRASE_WORDS = 5
_MAX_MEAN_WORD_LENGTH = 15  # Above it, a script without spaces has not been cut into words.
_SENTENCE_ENDS = tuple(".?!。？！।؟")


def _is_sentence(text: str) -> bool:
    words = text.split()
    if not words or all(map(is_number, words)):
        return False
    return len(words) > _MAX_PHRASE_WORDS or (len(text) > 2 and text.endswith(_SENTENCE_ENDS))


def _mostly(flags: Iterable[bool]) -> bool:
    votes = list(flags)
    return 2 * sum(votes) > len(votes)


def holds_sentences(path: Path) -> bool:
    """Whether a file has one sentence a line, and so is one side of a bitext."""
    if is_workbook(path):
        return False
    lines = [text.strip() for _, text in islice(read_lines(path, lambda _: None), SAMPLE_LINES)]
    return _mostly(_is_sentence(text) and "\t" not in text and "|||" not in text for text in lines)


def sentence_columns(table: Table) -> list[int] | None:
    """The places of a table's two columns of sentences, if it has such."""
    rows = [cells for _, cells in table.sample]
    places = [
        place
        for place in named_sides(table.header) or range(min(max(map(len, rows)), 10))
        if _mostly(place < len(cells) and _is_sentence(cells[place]) for cells in rows)
    ]
    return places[:2] if len(places) > 1 else None


def read_two_texts(paths: Sequence[Path], tally: Tally) -> Links:
    links = _aligned(lines_in_step(paths), paths[0], tally)
    tally.understood[paths[0].name] = f"sentences, aligned word by word with {paths[1].name}"
    return links._replace(english=english_by_name(paths))


def read_sentence_table(table: Table, places: list[int], tally: Tally, on_bad: OnBadLine) -> Links:
    def rows() -> Iterator[tuple[int, list[str]]]:
        for number, cells in table.rows:
            if len(cells) > 1 and (table.delimiter not in (",", ";") or len(cells) <= width):
                yield number, [cells[place] if place < len(cells) else "" for place in places]
            else:
                on_bad(line_error(path, number, lacks_cells(cells, ("a sentence", "another"))))

    path = table.path
    # A comma in a sentence that has no quotes would otherwise shift the columns.
    width = len(table.header) or int(sorted(table.head.widths)[len(table.head) // 2])
    links = _aligned(rows(), path, tally)
    tally.understood[path.name] = table.describe("sentence pairs, aligned word by word", places)
    return links._replace(english=0 if "english" in table.header else None)


def _aligned(rows: Iterable[tuple[int, list[str]]], path: Path, tally: Tally) -> Links:
    aligner.check_installed(path)
    pairs = []
    for _, texts in rows:
        tally.read[path.name] += 1
        first, second = map(aligner.tokenize, texts)
        if not (first and second):
            tally.skipped["empty side"] += 1
        elif max(len(first), len(second)) > aligner.MAX_SENTENCE_TOKENS:
            tally.skipped["sentence too long to align"] += 1
        else:
            pairs.append((first, second))
    if not pairs:
        raise InputError(f"{path}: no usable pair of sentences")
    for side in zip(*pairs[:SAMPLE_LINES], strict=True):
        if sum(len("".join(tokens)) for tokens in side) > _MAX_MEAN_WORD_LENGTH * sum(
            map(len, side)
        ):
            raise InputError(f"{path}: one language has no spaces; put them between its words")
    linked = zip(pairs, aligner.align(pairs), strict=True)
    return count_phrases((Sentence(0, *pair, links) for pair, links in linked), path)
