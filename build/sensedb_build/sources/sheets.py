"""Sense sheets: tables that give senses outright, a row for each. See docs/sheets.md."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from sensedb.errors import InputError, UsageError
from sensedb.labels import EQUIVALENCE, EXCLUSION, FORWARD, RELATED, USAGES, parse_pos
from sensedb.text import normalize
from sensedb_build.resources.language import english_only
from sensedb_build.resources.lexicon import OPEN_CLASSES, load_lexicon
from sensedb_build.sources.cells import is_missing, parse_number, split_list
from sensedb_build.sources.headings import IGNORED, column_name
from sensedb_build.sources.lines import excerpt, line_error
from sensedb_build.sources.rows import read_table
from sensedb_build.tables import EntryKey, GivenMember, GivenSense, Sheet, Tally

LISTS = {"synonyms": EQUIVALENCE, "near": RELATED, "broader": FORWARD, "opposites": EXCLUSION}
COLUMNS = ("word", "pos", "share", "definition", *LISTS, "example", "topics", "usage", "remove")
MAX_SENSES, MAX_MEMBERS = 100, 1000  # of one entry

_COLUMN_OF = {column_name(column): column for column in COLUMNS} | {"synonym": "synonyms"}
_WITH_USAGE = re.compile(r"(.*\S)\s*\(([^()]*)\)")

Cells = dict[str, str]


def read_sheets(paths: Sequence[Path], tally: Tally | None = None) -> Sheet:
    """The senses and removals of all the files. An entry's rows keep their order."""
    senses: dict[EntryKey, list[GivenSense]] = defaultdict(list)
    opposites: dict[EntryKey, list[str]] = defaultdict(list)
    removed: dict[EntryKey, set[str]] = defaultdict(set)
    for path in paths:
        for number, cells in _records(path, tally or Tally()):
            try:
                word, listed = normalize(cells["word"]), _listed(cells)
                if not word:
                    raise ValueError("expected a word in the column `word`")
                key = (
                    word,
                    parse_pos(cells["pos"]) if cells["pos"] else _likeliest_pos(word, listed),
                )
                sense = _sense(cells, [member for member in listed if member.text != word])
                if sense.members:
                    senses[key].append(sense)
                elif sense.definition or not (sense.opposites or cells["remove"]):
                    raise ValueError(f"{word} needs a word under synonyms, near or broader")
                opposites[key] += sense.opposites
                removed[key].update(map(normalize, split_list(cells["remove"])))
                _check_size(senses.get(key, ()))
            except (ValueError, UsageError) as error:
                raise line_error(path, number, str(error)) from None
    return Sheet(
        {key: _with_shares(given) for key, given in senses.items()},
        {key: tuple(dict.fromkeys(texts)) for key, texts in opposites.items() if texts},
        {key: frozenset(texts) for key, texts in removed.items() if texts},
    )


def _records(path: Path, tally: Tally) -> Iterator[tuple[int, Cells]]:
    """Each row's line number and its cells, by column."""
    table = read_table(path, [("word",)])
    if not table.header:
        raise InputError(f"{path}: expected a header with the column `word`")
    columns = {}
    for place, name in enumerate(table.header):
        if name in _COLUMN_OF:
            columns[place] = _COLUMN_OF[name]
        elif name not in IGNORED:
            heading = excerpt(table.headings[place])
            problem = f"unknown column {heading}; a sheet has {', '.join(COLUMNS)} and notes"
            raise line_error(path, table.header_line, problem)
    # Only a first column may do without a heading, as a data frame's index does.
    unheaded = [place for place, name in enumerate(table.header) if place and not name]
    for number, row in table.rows:
        if len(row) > len(table.header) or any(row[at] for at in unheaded if at < len(row)):
            problem = "more cells than the header has; put quotes round a cell with a comma"
            raise line_error(path, number, problem)
        cells = dict.fromkeys(COLUMNS, "")
        for place, cell in enumerate(row):
            if cell and (column := columns.get(place)):
                cells[column] += f";{cell}" if cells[column] else cell  # `synonym 1`, `synonym 2`
        yield number, cells
        tally.read[path.name] += 1
    tally.understood[path.name] = table.describe("a sense sheet", columns)


def _prose(cell: str) -> str | None:
    return " ".join(unicodedata.normalize("NFC", cell).split()) or None


def _usage(text: str) -> tuple[str, ...]:
    labels = set(re.findall(r"[^\s;,]+", text.lower()))
    if unknown := labels - set(USAGES):
        raise ValueError(f"unknown usage {excerpt(min(unknown))}: use {', '.join(USAGES)}")
    return tuple(label for label in USAGES if label in labels)


def _listed(cells: Cells) -> list[GivenMember]:
    """The words of all the lists. One that stands in two counts in the first."""
    members: dict[str, GivenMember] = {}
    for column, relation in LISTS.items():
        for item in split_list(cells[column]):
            marked = _WITH_USAGE.fullmatch(item)
            if text := normalize(marked[1] if marked else item):
                usage = _usage(marked[2]) if marked else ()
                members.setdefault(text, GivenMember(text, relation, usage))
    return list(members.values())


def _sense(cells: Cells, listed: list[GivenMember]) -> GivenSense:
    has_share = not is_missing(cells["share"])
    share = parse_number(cells["share"].removesuffix("%").strip()) if has_share else 0
    if has_share and share <= 0:
        raise ValueError(f"expected a share above 0, but found {excerpt(cells['share'])}")
    return GivenSense(
        members=tuple(member for member in listed if member.relation != EXCLUSION),
        opposites=tuple(member.text for member in listed if member.relation == EXCLUSION),
        share=share,
        definition=_prose(cells["definition"]),
        example=_prose(cells["example"]),
        topics=tuple(map(normalize, split_list(cells["topics"]))),
        usage=_usage(cells["usage"]),
    )


def _check_size(senses: Sequence[GivenSense]) -> None:
    if len(senses) > MAX_SENSES or sum(len(sense.members) for sense in senses) > MAX_MEMBERS:
        raise ValueError(
            f"an entry may have {MAX_SENSES} senses and {MAX_MEMBERS:,} members at most"
        )


@english_only(lambda *_: "x")  # as an untagged pair gets
def _likeliest_pos(word: str, listed: list[GivenMember]) -> str:
    """The part of speech that most of the words have, and then the word's commonest, or a noun."""
    lexicon = load_lexicon()
    texts = [word, *(member.text for member in listed)]
    return max(
        OPEN_CLASSES,
        key=lambda pos: (
            sum(bool(lexicon.synsets(t, pos)) for t in texts),
            lexicon.uses(word, pos),
        ),
    )


def _with_shares(senses: list[GivenSense]) -> tuple[GivenSense, ...]:
    """Shares that sum to 1, the largest first. A sense without one gets half of the last one's."""
    shares: list[float] = []
    for sense in senses:
        first = 2 * max(other.share for other in senses) or 1
        shares.append(sense.share or (shares[-1] / 2 if shares else first))
    scaled = (
        s._replace(share=share / sum(shares)) for s, share in zip(senses, shares, strict=True)
    )
    return tuple(sorted(scaled, key=lambda sense: -sense.share))
