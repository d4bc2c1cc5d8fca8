"""Opening an input, plain or gzipped, and reading it line by line in bounded memory."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from gzip import BadGzipFile
from io import BufferedReader
from pathlib import Path
from typing import cast

import numpy as np
from isal import igzip
from isal.igzip_lib import IsalError

from sensedb.errors import InputError
from sensedb_build.tables import Tally

MAX_LINE_BYTES = 1 << 20
BLOCK_BYTES = MAX_LINE_BYTES  # No larger, so that a line inside one block is within the limit.
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
STANDARD_INPUT = Path("-")

Line = tuple[int, str]
Block = tuple[int, bytes]
OnBadLine = Callable[[InputError], None]

_OTHER_KINDS = {
    b"PK\x03\x04": "a zip archive or a workbook; unpack it, or save it as CSV in UTF-8",
    b"\xd0\xcf\x11\xe0": "an Excel workbook; save it as CSV in UTF-8",
    b"SQLite format 3": "a SQLite database",
    b"%PDF-": "a PDF document",
    b"BZh91AY": "bzip2 data; unpack it, or use gzip",
    b"\xfd7zXZ": "xz data; unpack it, or use gzip",
    b"\xff\xfe": "UTF-16; save it as UTF-8",
    b"\xfe\xff": "UTF-16; save it as UTF-8",
}


def line_error(path: Path, number: int, problem: str) -> InputError:
    """The error for one line of a file."""
    return InputError(f"{path}, line {number}: {problem}")


def excerpt(text: str) -> str:
    """`text`, quoted and short enough for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def fail(error: InputError) -> None:
    """The default answer to a bad line."""
    raise error


@contextmanager
def bad_line_policy(tally: Tally, skip_bad_lines: bool) -> Iterator[OnBadLine]:
    """What a build does with a bad line of one input: stop, or count it.

    Where most lines are bad, the rest passed by chance, so that stops the build too.
    """
    first: list[InputError] = []
    read, skipped = tally.read.total(), tally.skipped["bad line"]

    def on_bad(error: InputError) -> None:
        if not skip_bad_lines:
            raise InputError(f"{error} (--skip-bad-lines skips and counts such lines)")
        first[:] = first or [error]
        tally.skipped["bad line"] += 1

    yield on_bad
    if first and 2 * (tally.skipped["bad line"] - skipped) > max(tally.read.total() - read, 2):
        raise InputError(f"{first[0]} (most lines are bad, so none is skipped)")


@contextmanager
def open_bytes(path: Path, *, text: bool = True) -> Iterator[BufferedReader]:
    """Open a file, or `-` for standard input, and unpack it if it is gzipped.

    Where `text` is expected, a file of a well-known other kind is refused by that kind's name.
    """
    try:
        with ExitStack() as stack:
            if path == STANDARD_INPUT:
                file = cast(BufferedReader, sys.stdin.buffer)
                file = file if hasattr(file, "peek") else BufferedReader(file)
            else:
                file = stack.enter_context(path.open("rb"))
            if file.peek(2).startswith(b"\x1f\x8b"):
                file = stack.enter_context(igzip.open(file))
            start = file.peek(16)
            for magic, kind in _OTHER_KINDS.items():
                if text and start.startswith(magic):
                    raise InputError(f"{path}: expected UTF-8 text, but the file is {kind}")
            yield file
    except (EOFError, BadGzipFile, IsalError) as error:  # type: ignore[misc]
        raise InputError(f"{path}: the gzip data is cut short or damaged ({error})") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror or error})") from error


def split_blocks(file: BufferedReader, path: Path) -> Iterator[Block]:
    """Runs of whole lines, each ending in LF, with the number of the run's first line."""
    chunk = file.read(BLOCK_BYTES).removeprefix(BYTE_ORDER_MARK)
    # A lone CR ends lines only in a file without LF: real tables have stray ones inside lines.
    line_end = b"\r\n" if b"\n" in chunk else b"\r"
    number, rest = 1, b""
    while chunk:
        data = rest + chunk
        if b"\r" in data:
            data = data.replace(line_end, b"\n")
        if len(data) > MAX_LINE_BYTES and data.find(b"\n", 0, MAX_LINE_BYTES + 1) < 0:
            raise line_error(path, number, f"longer than the limit of {MAX_LINE_BYTES:,} bytes")
        end = data.rfind(b"\n") + 1
        block, rest = data[:end], data[end:]
        if block:
            yield number, block
            number += count_lines(block)
        chunk = file.read(BLOCK_BYTES)
    if rest:
        yield number, rest + b"\n"


def count_lines(block: bytes) -> int:
    """Many times faster than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(block, dtype=np.uint8) == ord("\n")))


def read_blocks(path: Path) -> Iterator[Block]:
    """The blocks of a file: see `split_blocks`."""
    with open_bytes(path) as file:
        yield from split_blocks(file, path)


def decode_lines(blocks: Iterable[Block], path: Path, on_bad: OnBadLine = fail) -> Iterator[Line]:
    """Every line of the blocks, blank ones too."""
    for first, block in blocks:
        if (text := decode(block)) is not None:
            yield from enumerate(text[:-1].split("\n"), first)
            continue
        for number, raw in enumerate(block[:-1].split(b"\n"), first):
            if (text := decode(raw)) is not None:
                yield number, text
            else:
                on_bad(line_error(path, number, "expected UTF-8 text; save the file as UTF-8"))


def decode(data: bytes) -> str | None:
    """`data` as text, or None if it is binary or in another encoding than UTF-8."""
    try:
        # Files joined with `cat` have byte-order marks inside them.
        return None if b"\0" in data else data.decode().replace("\ufeff", "")
    except UnicodeDecodeError:
        return None


def read_lines(path: Path, on_bad: OnBadLine = fail) -> Iterator[Line]:
    """The number and text of each line that is not blank. A file without one is an error."""
    empty = True
    for line in decode_lines(read_blocks(path), path, on_bad):
        if line[1].strip():
            empty = False
            yield line
    if empty:
        raise InputError(f"{path}: the file is empty")
