"""From delimited text, however it is quoted, to lines of bare cells between tabs."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from sensedb_build.sources.lines import (
    BYTE_ORDER_MARK,
    Block,
    OnBadLine,
    decode,
    decode_lines,
    excerpt,
    line_error,
)

SPACES = " "
DELIMITERS = {
    "\t": "tabs", "|||": "`|||`", ";": "semicolons", ",": "commas", "|": "`|`",
    ": ": "colons", " = ": "`=`", " -> ": "`->`", SPACES: "spaces",
}  # fmt: skip
LINE_BREAK = "\0"  # stands for a line break inside a cell; no text holds it

_HIDDEN_DELIMITER, _UNCLOSED = "\uffff", "\ufffe"  # Unicode keeps these for programs' own use.
_MAX_BROKEN_CELL = 32_767  # characters; the most that a spreadsheet's cell holds
_MAX_HELD_CHARACTERS = 64_000_000
_MARKDOWN_RULE = re.compile(r"^(```\w*|[|: ]*+---[-|: ]*+)$", re.MULTILINE)  # in a pasted table
_FIRST_DELIMITER = re.compile(r"[;|]|(?<![0-9]),|,(?![0-9]+[;|])|(?<!:): | = | -> ")


def choose_delimiter(text: str, is_header: Callable[[list[str]], bool], spaces: bool) -> str:
    """A header's delimiter, and without a header the one that most lines use.

    With `spaces`, a file whose later lines mostly have no delimiter is split at white space.
    """
    text = re.sub(r'"[^"\t|]{0,500}"', lambda quoted: re.sub(r"\W", "", quoted[0]), text)
    if spaces:
        text = re.sub(r"(\s-?[0-9]+),(?=[0-9])", r"\1", text)  # a comma inside a number
    lines = [line for line in text.split("\n") if line.strip()]
    votes = [_delimiter_of(line) for line in lines]
    later = lines[len(lines) // 2 :]

    def is_common(delimiter: str) -> bool:
        return 2 * sum(delimiter in line for line in later) >= len(later)

    for line, vote in zip(lines[:10], votes, strict=False):
        if vote and is_header(line.split(vote)) and (is_common(vote) or not spaces):
            return vote
    # On a tie the later lines win, since the first may be titles.
    chosen = next(iter(Counter(filter(None, reversed(votes))).most_common(1)), ("\t",))[0]
    return SPACES if spaces and not is_common(chosen) else chosen


def _delimiter_of(line: str) -> str | None:
    """Tabs and `|||` are hardly ever text. Of the others, those after the first may be a list's."""
    for delimiter in "\t", "|||":
        if delimiter in line.strip():
            return delimiter
    first = _FIRST_DELIMITER.search(line)
    return first[0] if first else None


def as_tabs(
    blocks: Iterable[Block], delimiter: str, path: Path, on_bad: OnBadLine
) -> Iterator[Block]:
    """The same lines with tabs between their cells, and no quotes round any. Bad ones are blank."""
    held, first = "", 1
    for number, block in blocks:
        if delimiter == "\t" and not held and _needs_no_change(block):
            yield number, block
            continue
        held, first = held + _decoded(number, block, path, on_bad), first if held else number
        if len(held) > _MAX_HELD_CHARACTERS or not _may_end_in_a_cell(held, delimiter):
            yield first, _converted(held, first, delimiter, path, on_bad)
            held = ""
    if held:
        yield first, _converted(held, first, delimiter, path, on_bad)


def _needs_no_change(block: bytes) -> bool:
    is_bare = not any(sign in block for sign in (b'"', b"`", BYTE_ORDER_MARK[:1]))
    return is_bare and decode(block) is not None


def _decoded(first: int, block: bytes, path: Path, on_bad: OnBadLine) -> str:
    if (text := decode(block)) is not None:
        return text
    lines = dict(decode_lines([(first, block)], path, on_bad))
    return "".join(f"{lines.get(n, '')}\n" for n in range(first, first + block.count(b"\n")))


def _quoted_cell(delimiter: str) -> re.Pattern[str]:
    """A cell in quotes, or one whose quote does not close. The match starts at the quote."""
    mark = re.escape(delimiter)
    # Between tabs a quotation mark is often text, so it hides a tab only before a letter.
    text = {",": '[^"]', ";": '[^"]', "\t": '[^"\t]'}.get(delimiter, f'(?!{mark})[^"]')
    with_tabs = r'|\w[^"\n]*+' if delimiter == "\t" else ""
    return re.compile(
        rf'"(?<![^\n {mark}]")(?:(?P<text>(?:{text}|"")*+{with_tabs})"(?= *(?:{mark}|\n))'
        rf'|(?P<open>\w(?:(?!\n){text}|"")*+)(?=\n))'
    )


def _starts_cell(match: re.Match[str], delimiter: str) -> bool:
    before = match.string[max(match.start() - 20, 0) : match.start()].rstrip(" ")
    return not before or before.endswith(("\n", delimiter.rstrip(" ")))


def _may_end_in_a_cell(text: str, delimiter: str) -> bool:
    """Whether the last quotation mark may open a cell that goes on in the next block."""
    before, quote, _ = text[-_MAX_BROKEN_CELL:].replace('""', "").rpartition('"')
    return bool(quote) and before.endswith(("\n", " ", delimiter))


def _converted(text: str, first: int, delimiter: str, path: Path, on_bad: OnBadLine) -> bytes:
    if "`" in text or delimiter == "|":
        text = _MARKDOWN_RULE.sub("", text)
    if delimiter == SPACES:
        return re.sub(r"(?m)^\t|\t$", "", re.sub(r"(?m)(?<!^#)[ \t]+", "\t", text)).encode()

    if delimiter in ",;" and '"' in text and (plain := _plainly_quoted(text.encode(), delimiter)):
        return plain

    def unquote(match: re.Match[str]) -> str:
        if not _starts_cell(match, delimiter):
            return match[0]
        if match["open"] is not None:
            return _UNCLOSED + match[0]
        cell = match["text"].replace('""', '"').replace("\n", LINE_BREAK).replace("\t", " ")
        if delimiter not in ",;" and cell[:1] == cell[-1:] == " " and cell.strip():
            return match[0]  # A tokenised sentence in quotation marks.
        return " " + cell.replace(delimiter, _HIDDEN_DELIMITER)  # Indented, it is no comment.

    if '"' in text:
        text = _quoted_cell(delimiter).sub(unquote, text)
    if _UNCLOSED in text:
        text = "".join(_closed_lines(text, first, path, on_bad))
    if delimiter != "\t":
        text = text.replace("\t", " ").replace(delimiter, "\t")
    return text.replace(_HIDDEN_DELIMITER, delimiter).encode()


def _plainly_quoted(block: bytes, delimiter: str) -> bytes | None:
    """`_converted` at once for all cells, if each quotation mark is at one end of a cell.

    Programs that quote every cell write millions of these, too many to match one by one.
    """
    data = np.frombuffer(block, np.uint8).copy()
    quotes = np.flatnonzero(data == ord('"'))
    if len(quotes) % 2:
        return None
    outside = np.append(data[quotes[::2] - 1], data[quotes[1::2] + 1])  # A block ends in LF.
    if not np.isin(outside, [ord(delimiter), ord("\n")]).all():
        return None
    is_quoted = np.repeat(
        np.arange(len(quotes) + 1) % 2 == 1, np.diff(quotes, prepend=0, append=len(data))
    )
    data[quotes] = data[data == ord("\t")] = ord(" ")
    data[(data == ord("\n")) & is_quoted] = ord(LINE_BREAK)
    data[(data == ord(delimiter)) & ~is_quoted] = ord("\t")
    return data.tobytes()


def _closed_lines(text: str, number: int, path: Path, on_bad: OnBadLine) -> Iterator[str]:
    for line in text[:-1].split("\n"):
        breaks = line.count(LINE_BREAK)
        if _UNCLOSED in line and not line.startswith("#"):
            found = excerpt(line.partition(_UNCLOSED)[2])
            on_bad(line_error(path, number, f"expected the quoted cell {found} to close"))
            line = "\n" * breaks
        yield line + "\n"
        number += 1 + breaks
