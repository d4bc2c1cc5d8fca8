"""Prints FreeDict's German-English dictionary as a table for `sensedb build --language de`.

python build/recipes/german.py /usr/share/dictd/freedict-deu-eng > deu-eng.tsv
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from dictionaries import dictd_entries, without_asides
from wordfreq import zipf_frequency

LEAST_ZIPF = 2.0  # Rarer words are most of the dictionary, and of a build's time.
_HEADER = re.compile(r"(\w+) /.*/ <(?:.*, )?(n|v|adj|adv)\b.*")


def rows(stem: Path) -> Iterator[tuple[str, str, str]]:
    """(German, English, part of speech) for the single words that are in common use."""
    for header, *body in dictd_entries(stem):
        head = _HEADER.fullmatch(header)
        if head and body and zipf_frequency(head[1], "de") >= LEAST_ZIPF:
            for english in re.findall(r"([^,<>]+) <", without_asides(body[0])):
                yield head[1], english.strip(), head[2]


if __name__ == "__main__":
    for row in rows(Path(sys.argv[1])):
        print(*row, sep="\t")
