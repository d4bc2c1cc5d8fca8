"""The openly licensed sentences that the context model learns from, found through NLTK."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import nltk

from sensedb.substitution.tokens import TOKEN, detokenize

_SENTENCE_END = re.compile(r"(?<=[a-z][.?!])\s+(?=[A-Z])")
# Sentences with a corpID come from whole documents, some of which CoInCo also draws on.
_FRAMENET_SENTENCE = re.compile(
    r"<sentence sentNo[^>]*>\s*<text>([^<]*)</text>\s*<annotationSet[^>]*>\s*"
    r'(?:<layer rank="1" name="BNC">(.*?)</layer>)?',
    re.DOTALL,
)
_LABEL = re.compile(r'start="(\d+)" name="(\w+)')
_PROSE = {
    "state_union": "*.txt",
    "inaugural": "*.txt",
    "gutenberg": "[ace][uahd]*.txt",
}
_LINES = {"movie_reviews": "*/*.txt", "europarl_raw": "english/*.en"}
# The British National Corpus's tags. The last letter of a verb's tag gives its form.
_PENN = {
    "NN0": "NN", "NN1": "NN", "NN2": "NNS", "NP0": "NNP", "AJ0": "JJ", "AJC": "JJR", "AJS": "JJS",
    "AV0": "RB", "AVP": "RP",
}  # fmt: skip
_VERB_FORMS = {"B": "VB", "I": "VB", "D": "VBD", "N": "VBN", "G": "VBG", "Z": "VBZ"}


class Sentence(NamedTuple):
    tokens: list[str]
    tags: list[str | None] | None = None


def sentences(data: Path) -> list[Sentence]:
    """FrameNet's tagged examples, and then untagged glosses, Tatoeba, reviews and speeches."""
    plain = dict.fromkeys([*_glosses(), *_tatoeba(data), *_prose()])
    return [*_framenet(), *(Sentence(TOKEN.findall(detokenize(text))) for text in plain)]


def _folder(corpus: str) -> Path:
    return Path(nltk.data.find(f"corpora/{corpus}").path)


def _framenet() -> Iterator[Sentence]:
    found: dict[str, str] = {}
    for path in sorted(_folder("framenet_v17").glob("lu/*.xml")):
        found.update(_FRAMENET_SENTENCE.findall(path.read_text("utf-8")))
    for escaped, labels in found.items():
        text = html.unescape(escaped)
        tag_at = {int(start): _penn(name) for start, name in _LABEL.findall(labels)}
        tokens: list[str] = []
        tags: list[str | None] = []
        for chunk in re.finditer(r"\S+(?: (?:n't|'(?:s|re|ve|ll|d|m))\b)?", text):
            pieces = TOKEN.findall(chunk[0].replace(" ", "").replace("``", '"').replace("''", '"'))
            tokens += pieces
            tags += [tag_at.get(chunk.start()) if len(pieces) == 1 else None] * len(pieces)
        yield Sentence(tokens, tags)


def _penn(tag: str) -> str:
    return _VERB_FORMS.get(tag[-1], "X") if tag[0] == "V" else _PENN.get(tag, "X")


def _glosses() -> Iterator[str]:
    for path in sorted(_folder("wordnet").glob("data.*")):
        for line in path.read_text("utf-8").splitlines():
            yield from (part.strip('" ') for part in line.partition(" | ")[2].split(";"))


def _tatoeba(data: Path) -> Iterator[str]:
    for path in sorted(data.glob("alignments/tatoeba-en-*.tsv")):
        yield from (line.split("\t")[0] for line in path.read_text("utf-8").splitlines())


def _prose() -> Iterator[str]:
    for corpus, pattern in (_PROSE | _LINES).items():
        for path in sorted(_folder(corpus).glob(pattern)):
            text = path.read_text("latin-1")
            yield from text.splitlines() if corpus in _LINES else _SENTENCE_END.split(text)
