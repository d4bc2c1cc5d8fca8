"""MyThes, the thesaurus format of LibreOffice: a data file, and an index of its byte offsets."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import TextIO

from sensedb import Member, Sense
from sensedb.labels import OFFENSIVE_USAGES

# libmythes reads into buffers of fixed sizes, in bytes: MAX_WD_LEN and MAX_LN_LEN in mythes.hxx.
# A line of the index must fit the first, and so must a meaning's heading with its first synonym.
_SHORT_BUFFER, _LONG_BUFFER = 200, 16384
_LONGEST_TEXT = _SHORT_BUFFER - 20  # This leaves room for an offset.

_ENCODING = "UTF-8\n"
_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv", "x": "other"}
_REMARKS: dict[str | None, str] = {
    "forward": "generic term",
    "reverse": "specific term",
    "related": "similar term",
    "independent": "related term",
    "exclusion": "antonym",
}
# The format has no escapes, and a remark ends at its first closing bracket.
_IN_REMARK = str.maketrans("|()", "/[]")


def write_mythes(senses: Iterable[Sense], data: TextIO, index: TextIO) -> None:
    """Write each sense as a meaning of its word. A word's senses must come together.

    Vulgar and offensive senses and members are left out, and so is a word that the format cannot
    hold.
    """
    offsets, offset = {}, data.write(_ENCODING)
    for word, of_word in groupby(senses, attrgetter("word")):
        if _fits(word) and (meanings := list(filter(None, map(_meaning, of_word)))):
            block = f"{word}|{len(meanings)}\n{''.join(meanings)}"
            data.write(block)
            offsets[word] = offset
            offset += len(block.encode())
    # The reader searches by bytes, and UTF-8 sorts as its code points do.
    index.write(f"{_ENCODING}{len(offsets)}\n")
    index.writelines(f"{word}|{offsets[word]}\n" for word in sorted(offsets))


def _meaning(sense: Sense) -> str | None:
    """The line `(noun: a definition)|synonym|another (informal)`."""
    offered = [
        _with_remarks(member)
        for member in sense.members
        if _fits(member.text) and OFFENSIVE_USAGES.isdisjoint(member.usage)
    ]
    if not offered or not OFFENSIVE_USAGES.isdisjoint(sense.usage):
        return None
    heading = ", ".join((_PARTS_OF_SPEECH[sense.pos], *sense.usage))
    if sense.definition:
        defined = f"{heading}: {' '.join(sense.definition.translate(_IN_REMARK).split())}"
        if _fits(f"{defined} {offered[0]}"):
            heading = defined
    line = "|".join((f"({heading})", *offered))
    if len(encoded := line.encode()) > _LONG_BUFFER - 2:
        line = encoded[: _LONG_BUFFER - 2].rpartition(b"|")[0].decode()
    return line + "\n"


def _with_remarks(member: Member) -> str:
    remark = _REMARKS.get(member.relation)
    remarks = (remark, *member.usage) if remark else member.usage
    return f"{member.text} ({', '.join(remarks)})" if remarks else member.text


def _fits(text: str) -> bool:
    return "|" not in text and "\0" not in text and len(text.encode()) <= _LONGEST_TEXT
