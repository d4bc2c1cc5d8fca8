"""People's judgements of paraphrases, entailment and style, from a data folder's `ratings/`."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sensedb import labels
from sensedb.text import normalize
from sensedb_build.sources.lines import excerpt, line_error, read_lines
from sensedb_build.sources.rows import Row, parse_number, parse_table, read_rows

_RELATION_OF_LABEL = {
    "synonym": labels.EQUIVALENCE,
    "hyponym": labels.FORWARD,
    "hypernym": labels.REVERSE,
    "antonym": labels.EXCLUSION,
    "alternation": labels.EXCLUSION,
    "other-related": labels.RELATED,
    "independent": labels.INDEPENDENT,
}


class Judged(NamedTuple):
    """A pair with a mean rating, or with the index of its relation."""

    phrase: str
    paraphrase: str
    value: float


class Ordered(NamedTuple):
    """Two phrases, of which `higher` is the more formal or the more complex."""

    lower: str
    higher: str


def read_ratings(data: Path, sample: str) -> list[Judged]:
    """The mean ratings, from 1 to 5, of the sample `ppdb` or `wiki`."""
    path = data / "ratings" / f"{sample}-sample.tsv"
    return [
        Judged(normalize(phrase), normalize(paraphrase), _number(path, line, rating))
        for line, (rating, _, phrase, paraphrase) in read_rows(
            path, ("rating", "tag", "phrase", "paraphrase")
        )
    ]


def read_entailments(data: Path) -> list[Judged]:
    path = data / "ratings" / "entailment.tsv"
    pairs = []
    for line, (phrase, paraphrase, label) in read_rows(path, ("phrase", "paraphrase", "relation")):
        if (relation := _RELATION_OF_LABEL.get(label.lower())) is None:
            expected = ", ".join(_RELATION_OF_LABEL)
            raise line_error(path, line, f"expected one of {expected}, but found {excerpt(label)}")
        pairs.append(Judged(normalize(phrase), normalize(paraphrase), relation))
    return pairs


def read_simlex(data: Path) -> list[Judged]:
    path = data / "ratings" / "simlex999.txt"
    return [
        Judged(normalize(a), normalize(b), _number(path, line, similarity))
        for line, (a, b, similarity) in _uncommented_rows(path, 3)
    ]


def read_formality(data: Path) -> dict[str, float]:
    """Each phrase's formality, from 0 to 1."""
    path = data / "ratings" / "formality-phrase-scores.tsv"
    rows = read_rows(path, ("score", "phrase"))
    return {normalize(text): _number(path, line, score) / 100 for line, (score, text) in rows}


def read_complexity(data: Path) -> dict[str, float]:
    """Each word's complexity, from 0 to 1."""
    path = data / "ratings" / "word-complexity.tsv"
    rows = read_rows(path, ("word", "score"))
    return {normalize(word): (_number(path, line, score) - 1) / 5 for line, (word, score) in rows}


def read_formality_pairs(data: Path) -> list[Ordered]:
    """The pairs in which most raters chose the same phrase as the more formal."""
    path = data / "ratings" / "formality-pairs.tsv"
    return [
        Ordered(normalize(casual), normalize(formal))
        for line, (agreed, casual, formal) in read_rows(path, ("confidence", "informal", "formal"))
        if _number(path, line, agreed) > 0.5
    ]


def read_complexity_pairs(data: Path, part: str) -> list[Ordered]:
    """The same for the simpler phrase, in the part `training` or `evaluation`."""
    path = data / "ratings" / f"simpleppdb-{part}-pairs.csv"
    pairs = []
    for line, (agreed, raters, x, y, gold) in read_rows(
        path, ("majority", "total", "x", "y", "gold")
    ):
        simpler = gold.partition("=")[2][1:-1]
        if simpler in (x, y) and 2 * _number(path, line, agreed) > _number(path, line, raters):
            pairs.append(Ordered(normalize(simpler), normalize(y if simpler == x else x)))
    return pairs


def _uncommented_rows(path: Path, width: int) -> Iterator[Row]:
    lines = (line for line in read_lines(path) if not line[1].startswith("#"))
    for line, cells in parse_table(lines, path, [("phrase", "paraphrase")]).rows:
        if len(cells) != width:
            raise line_error(path, line, f"expected {width} columns, but found {len(cells)}")
        yield line, cells


def _number(path: Path, line: int, text: str) -> float:
    try:
        return parse_number(text)
    except ValueError as error:
        raise line_error(path, line, str(error)) from None
