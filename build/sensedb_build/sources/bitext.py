"""Word-aligned sentences: counting the pairs of short phrases that the links tie together."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensedb.errors import InputError
from sensedb_build.sources.alignment_files import suffix_of
from sensedb_build.sources.cells import is_number
from sensedb_build.sources.lines import OnBadLine, decode_lines, excerpt, line_error, read_blocks
from sensedb_build.sources.links import Links, Side
from sensedb_build.sources.rows import MAX_TITLE_ROWS, SAMPLE_LINES
from sensedb_build.sources.vocabulary import Numbering
from sensedb_build.tables import UNKNOWN, Tally

MAX_PHRASE_WORDS = 3
MAX_COUNTED_PAIRS = 5_000_000

_LINKS = re.compile(r"\s*(?:[0-9]{1,6}-[0-9]{1,6}(?:\s+|$))*")


class Sentence(NamedTuple):
    number: int
    first: list[str]
    second: list[str]
    links: list[tuple[int, int]]


def read_bitext(paths: Sequence[Path], ordered: bool, tally: Tally, on_bad: OnBadLine) -> Links:
    """Count phrase pairs. The files hold, side by side, two sentences and then their links.

    Which way the links run is told from the sentences' lengths. If those fit both ways, the
    links follow the files' order, provided that the user chose it (`ordered`).
    """
    sentences = _sentences(paths, on_bad)
    sample = list(islice(sentences, SAMPLE_LINES))
    turn = _links_are_turned(sample, ordered, paths[-1])

    def fitting() -> Iterator[Sentence]:
        for sentence in (
            map(_turned, chain(sample, sentences)) if turn else chain(sample, sentences)
        ):
            tally.read[paths[-1].name] += 1
            if _fits(sentence):
                yield sentence
            else:
                problem = "a link points past the end of its sentence; are the files in step?"
                on_bad(line_error(paths[-1], sentence.number, problem))

    texts = " and ".join(path.name for path in paths[:-1]) or "its sentences"
    order = ", the second sentence's word first" if turn else ""
    tally.understood[paths[-1].name] = f"word links for {texts}{order}"
    links = count_phrases(fitting(), paths[-1])
    return links._replace(english=english_by_name(paths[:-1]))


def count_phrases(sentences: Iterable[Sentence], path: Path) -> Links:
    """How often each two phrases are linked."""
    counts: Counter[tuple[str, str]] = Counter()
    limit = MAX_COUNTED_PAIRS
    for sentence in sentences:
        counts.update(_phrase_pairs(sentence))
        if len(counts) > limit:
            counts = _without_rare_phrases(counts)
            limit = max(limit, 2 * len(counts))
    return _as_links(_without_rare_phrases(counts), path)


def english_by_name(texts: Sequence[Path]) -> Side | None:
    """The one of two texts whose name says that it is English."""
    named = [suffix_of(path) in ("en", "eng") for path in texts]
    return 0 if named == [True, False] else 1 if named == [False, True] else None


def lines_in_step(paths: Sequence[Path]) -> Iterator[tuple[int, list[str]]]:
    """Each line's number, and its text in each of the files, unless it is blank in all."""
    # A line that cannot be decoded is never skipped: the files would fall out of step.
    files = [decode_lines(read_blocks(path), path) for path in paths]
    for number, lines in enumerate(zip_longest(*files), 1):
        texts = [line[1] if line else "" for line in lines]
        if not "".join(texts).strip():
            continue
        if None in lines:
            raise InputError(f"{paths[lines.index(None)]}: has no line {number}, as the others do")
        yield number, texts


def ends_in_links(line: str) -> bool:
    """Whether a line is word links, alone or after two sentences."""
    last = re.split(r"\|\|\||\t", _without_score(line), maxsplit=2)[-1].strip()
    return bool(last and _LINKS.fullmatch(last))


def _without_score(line: str) -> str:
    """fast_align's `-s` puts each sentence's score after its links."""
    rest, mark, last = line.rpartition("|||")
    return rest if mark and is_number(last.strip()) else line


def _sentences(paths: Sequence[Path], on_bad: OnBadLine) -> Iterator[Sentence]:
    lines = lines_in_step(paths)
    if len(paths) == 1:
        lines = dropwhile(lambda line: _is_title(line[0], line[1][0]), lines)
    for number, texts in lines:
        texts[-1] = _without_score(texts[-1])
        if len(paths) < 3:
            texts[:1] = texts[0].split("|||" if "|||" in texts[0] else "\t")
        if len(texts) != 3:
            on_bad(line_error(paths[0], number, "expected two sentences, separated by ` ||| `"))
        elif not _LINKS.fullmatch(texts[2]):
            problem = f"expected links such as `0-0 1-2`, but found {excerpt(texts[2])}"
            on_bad(line_error(paths[-1], number, problem))
        else:
            ends = list(map(int, texts[2].replace("-", " ").split()))
            links = list(zip(ends[::2], ends[1::2], strict=True))
            yield Sentence(number, _tokens(texts[0]), _tokens(texts[1]), links)


def _is_title(number: int, line: str) -> bool:
    return number <= MAX_TITLE_ROWS and not ends_in_links(line)


def _tokens(text: str) -> list[str]:
    # Aligners split at ASCII white space only, so a no-break space is part of a token.
    return list(filter(None, text.lower().replace("\t", " ").split(" ")))


def _turned(sentence: Sentence) -> Sentence:
    return sentence._replace(links=[(j, i) for i, j in sentence.links])


def _fits(sentence: Sentence) -> bool:
    first, second = len(sentence.first), len(sentence.second)
    return all(i < first and j < second for i, j in sentence.links)


def _links_are_turned(sample: list[Sentence], ordered: bool, path: Path) -> bool:
    straight, turned = sum(map(_fits, sample)), sum(map(_fits, map(_turned, sample)))
    symmetric = all(set(sentence.links) == set(_turned(sentence).links) for sentence in sample)
    if straight == turned and not (ordered or symmetric):
        raise InputError(
            f"{path}: cannot tell which way the links run; give SOURCE,TARGET,LINKS in that order"
        )
    return turned > straight


def _phrase_pairs(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Spans that are linked to each other and to nothing else, and start and end with a link."""
    _, first, second, links = sentence
    low, high = _reach(links, len(first), len(second))
    back_low, back_high = _reach([(j, i) for i, j in links], len(second), len(first))
    for start in range(len(first)):
        if high[start] < 0:
            continue
        begin, finish = low[start], high[start]
        for end in range(start, min(start + MAX_PHRASE_WORDS, len(first))):
            if high[end] < 0:
                continue
            begin, finish = min(begin, low[end]), max(finish, high[end])
            span = slice(begin, finish + 1)
            if finish - begin >= MAX_PHRASE_WORDS or min(back_low[span]) < start:
                break
            if max(back_high[span]) <= end:
                yield " ".join(first[start : end + 1]), " ".join(second[span])


def _reach(
    links: Iterable[tuple[int, int]], length: int, other_length: int
) -> tuple[list[int], list[int]]:
    """The first and the last token of the other sentence that each token is linked to."""
    low, high = [other_length] * length, [-1] * length
    for token, other in links:
        low[token], high[token] = min(low[token], other), max(high[token], other)
    return low, high


def _without_rare_phrases(counts: Counter[tuple[str, str]]) -> Counter[tuple[str, str]]:
    """A pair of two phrases that was seen once is mostly noise, and most pairs are such."""
    return Counter(
        {
            (one, other): count
            for (one, other), count in counts.items()
            if count > 1 or " " not in one or " " not in other
        }
    )


def _as_links(counts: Counter[tuple[str, str]], path: Path) -> Links:
    pairs = sorted(pair for pair in counts if _all_words(pair[0]) and _all_words(pair[1]))
    if not pairs:
        raise InputError(f"{path}: links no words")
    first, second = Numbering(), Numbering()
    ids = np.array([(first[one], second[other]) for one, other in pairs], dtype=np.int32)
    return Links(
        path=path,
        spellings=(list(first), list(second)),
        ids=(ids[:, 0], ids[:, 1]),
        weight=np.array([counts[pair] for pair in pairs], dtype=np.float64),
        pos=np.full(len(pairs), UNKNOWN, dtype=np.int8),
    )


def _all_words(phrase: str) -> bool:
    """Whether no token is bare punctuation."""
    return all(any(map(str.isalnum, token)) for token in phrase.split(" "))
