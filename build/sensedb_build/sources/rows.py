"""Delimited files, as programs and spreadsheets save them: the delimiter, quotes and header."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from sensedb.errors import InputError
from sensedb_build.sources.lines import Line, OnBadLine, excerpt, fail, line_error, read_lines
from sensedb_build.sources.vocabulary import relation_index

Row = tuple[int, list[str]]

SAMPLE_LINES = 1000

_DELIMITERS = ("\t", "|||", ";", ",", "|")
_HEADINGS = {
    "phrase": "phrase word term text source src a x e1 w1 word1 worda term1 text1 phrase1 phrasea "
    "sourceword sourcephrase original headword lemma column1 col1",
    "paraphrase": "paraphrase synonym substitute replacement alternative candidate target tgt b y "
    "e2 w2 word2 wordb term2 text2 phrase2 phraseb targetword targetphrase column2 col2",
    "pos": "pos partofspeech tag postag wordclass",
    "score": "score ppdbscore ppdb2score ppdb20score rating meanrating similarity sim weight "
    "confidence quality",
    "relation": "relation label entailment entailmentlabel",
    "english": "english en eng e englishword",
    "foreign": "foreign f translation foreignword fr french de german es spanish it italian "
    "pt portuguese nl dutch ru russian zh chinese ja japanese ar arabic",
    "probability": "probability prob p logprob logprobability",
}
_COLUMN_OF = {heading: name for name, headings in _HEADINGS.items() for heading in headings.split()}
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_OPEN_QUOTE = re.compile(r'"\w[^"]*')


@dataclass(frozen=True)
class Table:
    """A delimited file that is being read."""

    header: list[str] | None  # the columns' names, in their usual spelling
    sample: list[Row]  # the first rows, for telling what the columns hold
    rows: Iterator[Row]  # all rows; cells are stripped, and one at least is not empty


def read_rows(path: Path, columns: Sequence[str], on_bad: OnBadLine = fail) -> Iterator[Row]:
    """The line number and the cells of each row, one for each of `columns`, none empty.

    A header that names the columns may put them in any order; without one they are the first.
    """
    table = parse_table(read_lines(path, on_bad), path, [tuple(columns)], on_bad)
    names = table.header or [column_name(column) for column in columns]
    places = [names.index(column_name(column)) for column in columns]
    for number, cells in table.rows:
        if len(cells) > max(places) and all(chosen := [cells[place] for place in places]):
            yield number, chosen
        else:
            on_bad(line_error(path, number, lacks_cells((number, cells), columns)))


def parse_table(
    lines: Iterator[Line],
    path: Path,
    headers: Sequence[tuple[str, ...]],
    on_bad: OnBadLine = fail,
    *,
    spaces: bool = False,
) -> Table:
    """Split lines into cells. A first row, titles aside, that has one of `headers` is a header.

    With `spaces`, a file that has no other delimiter is split at white space.
    """
    head = list(islice(lines, SAMPLE_LINES))
    delimiter = _choose_delimiter([text for _, text in head], spaces)
    wanted = [set(map(column_name, columns)) for columns in headers]
    header, start = _find_header(head, delimiter, wanted)
    sample = list(_split_lines(head[start:], delimiter, path, on_bad))
    if not sample:
        raise InputError(f"{path}: the file has no rows of data")
    return Table(header, sample, chain(sample, _split_lines(lines, delimiter, path, on_bad)))


def lacks_cells(row: Row, columns: Sequence[str]) -> str:
    """What to say of a row that lacks some of `columns`."""
    number, cells = row
    hint = "; if that is a title, remove it or put a header below it" if number == 1 else ""
    return (
        f"expected {' and '.join(columns)}, separated by tabs, commas or semicolons, "
        f"but found {excerpt(' | '.join(cells))}{hint}"
    )


def column_name(heading: str) -> str:
    """The usual name of the column with this heading."""
    key = re.sub(r"[\W_]", "", heading.lower())
    return _COLUMN_OF.get(key, key)


def parse_number(text: str) -> float:
    """A finite number with a decimal point or comma; anything else is a ValueError."""
    if _NUMBER.fullmatch(text) and math.isfinite(value := float(text.replace(",", "."))):
        return value
    raise ValueError(f"expected a number, but found {excerpt(text)}")


def is_number(text: str) -> bool:
    """Whether `text` is spelled as a number."""
    return _NUMBER.fullmatch(text) is not None


def _choose_delimiter(texts: list[str], spaces: bool) -> str | None:
    """The delimiter that splits most lines; the earliest on a tie, and None for white space."""

    def lines_split(delimiter: str | None) -> int:
        return sum(sum(map(bool, map(str.strip, text.split(delimiter)))) > 1 for text in texts)

    return max([*_DELIMITERS, None] if spaces else _DELIMITERS, key=lines_split)


def _find_header(
    head: list[Line], delimiter: str | None, wanted: list[set[str]]
) -> tuple[list[str] | None, int]:
    """The header's names and the index of the line after it. Narrower rows above are titles."""
    widest = 0
    for index, (_, text) in enumerate(head[:10]):
        try:
            cells = _split(text, delimiter)
        except csv.Error:
            continue
        names: list[str] = []
        for cell in cells:
            name = column_name(cell)
            # After the phrase's column, `source` says where a pair came from.
            names.append(cell.lower() if name in names else name)
        width = sum(map(bool, cells))
        has_values = any(map(_is_value, cells))
        if width > widest and not has_values and any(columns <= set(names) for columns in wanted):
            return names, index + 1
        widest = max(widest, width)
    return None, 0


def _is_value(cell: str) -> bool:
    """Whether a cell shows its row to be data, as `3.5` does in `word, synonym, 3.5`."""
    return is_number(cell) or cell in ("n", "v", "r") or relation_index(cell) is not None


def _split_lines(
    lines: Iterable[Line], delimiter: str | None, path: Path, on_bad: OnBadLine
) -> Iterator[Row]:
    for number, text in lines:
        try:
            if any(cells := _split(text, delimiter)):
                yield number, cells
        except csv.Error:
            problem = f"expected each quoted cell to close on its line, but found {excerpt(text)}"
            on_bad(line_error(path, number, problem))


def _split(text: str, delimiter: str | None) -> list[str]:
    if '"' not in text or delimiter is None:
        cells = text.split(delimiter)
    elif delimiter in ",;":
        text = re.sub(f'" +(?={delimiter}|$)', '"', text)
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True))
    else:
        # Between tabs a quotation mark is usually text, so only a whole quoted cell is unquoted.
        all_quoted = all(_QUOTED.fullmatch(cell.strip()) for cell in text.split(delimiter))
        cells = [_unquote(cell.strip(), all_quoted) for cell in text.split(delimiter)]
        if _OPEN_QUOTE.fullmatch(cells[-1]):
            raise csv.Error
    return list(map(str.strip, cells))


def _unquote(cell: str, all_quoted: bool) -> str:
    quoted = _QUOTED.fullmatch(cell)
    is_tokenized = cell.startswith('" ') and cell.endswith(' "') and not all_quoted
    return quoted[1].replace('""', '"') if quoted and not is_tokenized else cell
