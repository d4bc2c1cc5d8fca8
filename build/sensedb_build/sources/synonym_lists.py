"""Synonyms as people keep them: groups, lists beside a word, and the rules of Solr's files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from pathlib import Path

from sensedb.labels import EQUIVALENCE
from sensedb_build.sources.lines import Block, OnBadLine, decode_lines, excerpt, line_error
from sensedb_build.sources.records import Records, Spellings, blank_records
from sensedb_build.sources.texts import texts_of
from sensedb_build.sources.vocabulary import MAX_TERM_LENGTH, PROBLEMS, TOO_LONG
from sensedb_build.tables import Tally

MAX_GROUP = 200  # Its pairs grow with the square of its size.
MAX_LIST = 5000

Pair = tuple[str, str]

_RULE_OR_ESCAPE = re.compile(rb"^[^#\t\n][^\t\n]*?(=>|\\,)", re.MULTILINE)
_WORD = re.compile(r"((?:\\.|(?!=>)[^,])*+)(=>|,|$)")


def group_pairs(words: Sequence[str]) -> list[Pair]:
    """Every two words of a group."""
    _check(words, MAX_GROUP)
    return list(combinations(dict.fromkeys(words), 2))


def list_pairs(heads: Sequence[str], words: Sequence[str]) -> list[Pair]:
    """Each head with each of the other words, which need not be synonyms of one another."""
    _check(heads, MAX_GROUP)
    _check(words, MAX_LIST if len(heads) == 1 else MAX_GROUP)
    return [(head, word) for head, word in product(heads, words) if head != word]


def _check(words: Sequence[str], limit: int) -> None:
    if len(words) > limit:
        raise ValueError(f"{len(words):,} synonyms on one line, over the limit of {limit:,}")
    if any(len(word) > MAX_TERM_LENGTH for word in words):
        raise ValueError(PROBLEMS[TOO_LONG])


def is_solr(block: bytes) -> bool:
    """Whether text has Solr's `=>` or escapes. Without them, it is a table like any other."""
    return (b"=>" in block or b"\\," in block) and _RULE_OR_ESCAPE.search(block) is not None


def read_solr(
    blocks: Iterable[Block], path: Path, spellings: Spellings, tally: Tally, on_bad: OnBadLine
) -> Iterator[Records]:
    """The pairs of a synonyms file of Solr, Elasticsearch or OpenSearch."""
    tally.understood[path.name] = "Solr synonyms"
    for block in blocks:
        pairs: list[Pair] = []
        for number, line in decode_lines([block], path, on_bad):
            if line.strip() and not line.lstrip().startswith("#"):
                tally.read[path.name] += 1
                try:
                    pairs += (found := _rule_pairs(line))
                    tally.skipped.update(["no synonym"] * (not found))
                except ValueError as error:
                    on_bad(line_error(path, number, str(error)))
        records = blank_records(len(pairs))
        records["left"] = spellings.add(texts_of(left for left, _ in pairs))
        records["right"] = spellings.add(texts_of(right for _, right in pairs))
        records["relation"] = EQUIVALENCE
        yield records


def _rule_pairs(line: str) -> list[Pair]:
    """`a, b, c` is a group, and `a, b => c, d` a mapping. A backslash makes the next sign text."""
    sides: list[list[str]] = [[]]
    for word, mark in _WORD.findall(line.partition(" # ")[0]):
        sides[-1].append(re.sub(r"\\(.)", r"\1", word).strip())
        sides += [[]] * (mark == "=>")
    words = [list(filter(None, side)) for side in sides]
    if len(words) > 2 or not all(words):
        raise ValueError(f"expected `a, b, c` or `a, b => c`, but found {excerpt(line)}")
    return group_pairs(*words) if len(words) == 1 else list_pairs(*words)
