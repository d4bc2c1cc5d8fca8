"""The openly licensed sentences that the word table is trained on."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

_SENTENCE_END = re.compile(r"(?<=[a-z][.?!])\s+(?=[A-Z])")
# Sentences with a corpID come from whole documents, some of which CoInCo also draws on.
_FRAMENET_SENTENCE = re.compile(rb"<sentence sentNo[^>]*>\s*<text>([^<]*)</text>")
_PROSE = ("state_union/*.txt", "inaugural/*.txt", "gutenberg/[ace]*.txt", "gutenberg/b[ru]*.txt")


def sentences(data: Path, nltk_data: Path) -> list[str]:
    """Distinct sentences from FrameNet, WordNet's glosses, Tatoeba and public-domain prose."""
    corpora = nltk_data / "corpora"
    found = [*_framenet(corpora), *_glosses(corpora), *_tatoeba(data), *_prose(corpora)]
    return list(dict.fromkeys(found))


def _framenet(corpora: Path) -> Iterator[str]:
    for path in sorted(corpora.glob("framenet_v17/lu/*.xml")):
        for text in _FRAMENET_SENTENCE.findall(path.read_bytes()):
            yield html.unescape(text.decode())


def _glosses(corpora: Path) -> Iterator[str]:
    for path in sorted(corpora.glob("wordnet/data.*")):
        for line in path.read_text(encoding="utf-8").splitlines():
            yield from (part.strip('" ') for part in line.partition(" | ")[2].split(";"))


def _tatoeba(data: Path) -> Iterator[str]:
    for path in sorted(data.glob("alignments/tatoeba-en-*.tsv")):
        yield from (line.split("\t")[0] for line in path.read_text(encoding="utf-8").splitlines())


def _prose(corpora: Path) -> Iterator[str]:
    for pattern in _PROSE:
        for path in sorted(corpora.glob(pattern)):
            yield from _SENTENCE_END.split(path.read_text(encoding="latin-1"))
