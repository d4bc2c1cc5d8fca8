"""Whether a table holds pairs, lists or groups, and in which columns."""

import re
from collections import Counter
from typing import Literal, NamedTuple

from sensedb.errors import InputError
from sensedb_build.resources.lexicon import function_words
from sensedb_build.sources.cells import holds_lists, is_number, split_list
from sensedb_build.sources.headings import IGNORED
from sensedb_build.sources.lines import excerpt, line_error
from sensedb_build.sources.pair_values import EXPECTED, is_value
from sensedb_build.sources.rows import SAMPLE_LINES, Row, Table
from sensedb_build.sources.vocabulary import relation_index

HEADERS = [("phrase", "paraphrase"), ("synonyms",)]

_WORD_COLUMNS = ("paraphrase", "synonym", "synonyms", "member")
_SHEET_COLUMNS = ("near", "broader", "opposites", "remove")
# Text is prose above this mean of words between commas; or above the second, where more than
# this share of them are function words.
_MAX_ITEM_WORDS, _PROSE_ITEM_WORDS, _PROSE_FUNCTION_WORDS = 6, 2.5, 0.25
_MIN_REPEATS = 3
_SENTENCE = re.compile(r"(\S+ ){4}.*[.?!]|[A-Z].* [a-z]{5,}[.?!]")
_MARKUP = re.compile(r"^([-*•]|[0-9]+[.)]) |^//| # | :: ")
_MOST_SCORED_SHARE = 0.9  # of the rows; with more of them a word and a number, they are no pairs


class Layout(NamedTuple):
    """How to read a table's rows."""

    kind: Literal["pairs", "lists", "groups"]
    words: list[int]  # the columns of words, the phrase's first
    values: dict[str, int]  # the other columns that a header names
    # What the cells after those columns are: more words, values told by their content, or a fault.
    beyond: Literal["words", "values"] | None
    commas_are_text: bool = False  # whether a cell that looks like a list is surely one phrase

    def __str__(self) -> str:
        kinds = {"lists": "a word and its synonyms on each row", "groups": "a group on each row"}
        values = f", with {', '.join(self.values)}" if self.values else ""
        return kinds.get(self.kind, self.kind) + values


def find_layout(table: Table, *, only_pairs: bool) -> Layout:
    """The layout that the header gives, or else that the first rows show."""
    return _headed(table) if table.header else _unheaded(table, only_pairs)


def _headed(table: Table) -> Layout:
    names, sample = table.header, table.sample
    words = [place for place, name in enumerate(names) if name in _WORD_COLUMNS]
    values = {name: names.index(name) for name in (*EXPECTED, "source") if name in names}
    for place, name in enumerate(names):
        heading, cells = excerpt(table.headings[place]), _column(sample, place)
        if name in _SHEET_COLUMNS:
            raise InputError(f"{table.path}: {heading} is a sense sheet's column; use --senses")
        if name in ("phrase", *_WORD_COLUMNS, *values):
            continue
        if "phrase" not in names and name not in IGNORED:
            raise InputError(f"{table.path}: head {heading} `word` or, to ignore it, `notes`")
        labels = sum(relation_index(cell) is not None for cell in cells)
        if "relation" not in names and 2 * labels > len(cells):
            raise InputError(f"{table.path}: {heading} holds relations; head it `relation`")
    beyond: Literal["words"] | None = "words" if names[-1] in ("synonyms", "member") else None
    if "phrase" not in names or "member" in names:
        return Layout("groups", _with_phrase(names, words), values, beyond)
    is_single = len(words) == 1 and names[words[0]] != "synonyms"
    is_phrase = is_single and names[words[0]] == "paraphrase"
    if is_single and not holds_lists(_beside_plain_words(sample, names.index("phrase"), words[0])):
        return Layout("pairs", _with_phrase(names, words), values, None, is_phrase)
    if is_phrase and ("score" in values or table.headings[words[0]].lower() == "paraphrase"):
        return Layout("pairs", _with_phrase(names, words), values, None, True)
    return Layout("lists", _with_phrase(names, words), values, beyond)


def _with_phrase(names: list[str], words: list[int]) -> list[int]:
    return [names.index("phrase"), *words] if "phrase" in names else words


def _unheaded(table: Table, only_pairs: bool) -> Layout:
    sample = table.sample
    _refuse_prose(table, sample)
    _refuse_markup(table, sample)
    table.refuse_unknown_header("`word` and `synonym`")
    _refuse_scored_words(table, sample)
    wide = table.head[table.head.widths > 2][:SAMPLE_LINES].rows()
    valued = sum(any(cell and is_value(cell) for cell in cells[2:]) for _, cells in wide)
    if only_pairs:
        return Layout("pairs", [0, 1], {}, "values", True)
    if wide and 2 * valued <= len(wide):
        _refuse_labels(table, wide)
        return Layout("groups", [], {}, "words")
    if table.head.widths.max() == 1 and holds_lists(_column(sample, 0)):
        return Layout("groups", [], {}, "words")
    # A score belongs to one pair.
    is_scored = any(is_number(cell) for _, cells in wide for cell in cells[2:])
    if not is_scored and holds_lists(_beside_plain_words(sample, 0, 1)):
        return Layout("lists", [0, 1], {}, "values")
    return Layout("pairs", [0, 1], {}, "values", is_scored)


def _column(rows: list[Row], place: int) -> list[str]:
    return [cells[place] for _, cells in rows if place < len(cells) and cells[place]]


def _beside_plain_words(rows: list[Row], phrase: int, place: int) -> list[str]:
    """A column, less the rows whose phrase has a comma too: `yes, sir` and `aye, captain`."""
    return _column([row for row in rows if "," not in "".join(row[1][phrase : phrase + 1])], place)


def _refuse_prose(table: Table, sample: list[Row]) -> None:
    if table.delimiter in ("\t", "|||", None) and table.head.widths.max() > 1:
        return
    lines = [" ".join(cells) for _, cells in sample]
    words = " ".join(lines).lower().split()
    items = sum(len(split_list(cell)) for _, cells in sample for cell in cells)
    is_wordy = len(words) > _MAX_ITEM_WORDS * items or (
        len(words) > _PROSE_ITEM_WORDS * items
        and sum(word in function_words() for word in words) > _PROSE_FUNCTION_WORDS * len(words)
    )
    if is_wordy or 2 * sum(bool(_SENTENCE.fullmatch(line)) for line in lines) > len(lines):
        raise InputError(
            f"{table.path}: expected pairs or groups of synonyms, but the file reads as prose; "
            "a table of long phrases needs tabs, or the header `phrase,paraphrase`"
        )


def _refuse_markup(table: Table, sample: list[Row]) -> None:
    """Bullets, numbering and other programs' comments would otherwise become parts of words."""
    if table.delimiter in ("\t", "|||"):  # Tokenised text has these signs as words.
        return
    for number, cells in sample:
        if found := _MARKUP.search(" | ".join(cells)):
            problem = f"{excerpt(found[0].strip())} is no part of a list of synonyms"
            raise line_error(table.path, number, f"{problem}; remove it, or if text add a header")


def _refuse_scored_words(table: Table, sample: list[Row]) -> None:
    """A list of words and their numbers would otherwise pass for pairs."""
    lopsided = [n for n, row in sample if len(row) > 1 and is_number(row[0]) != is_number(row[1])]
    if len(lopsided) > max(_MOST_SCORED_SHARE * len(sample), 2):
        raise line_error(
            table.path,
            lopsided[0],
            "expected a phrase and a paraphrase first, but one of those columns holds numbers; "
            "add a header that names the columns",
        )


def _refuse_labels(table: Table, wide: list[Row]) -> None:
    """A column of categories or notes would otherwise make every word their synonym."""
    for place in range(1, min(max(len(cells) for _, cells in wide), 10)):
        repeated = Counter(_column(wide, place))
        repeated = Counter({cell: n for cell, n in repeated.items() if n >= _MIN_REPEATS})
        if 2 * repeated.total() > len(wide):
            raise InputError(
                f"{table.path}: column {place + 1} repeats {excerpt(next(iter(repeated)))}, so it "
                "may hold labels or synonyms; add a header, such as `word,synonym,notes` or "
                "`word1,word2,word3`"
            )
