"""People's judgements of paraphrases, entailment and style, from a data folder's `ratings/`."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sensedb.errors import InputError
from sensedb.labels import RELATIONS
from sensedb_build.annotate.listed import term_of
from sensedb_build.sources.cells import parse_number
from sensedb_build.sources.lines import excerpt, line_error
from sensedb_build.sources.rows import read_rows
from sensedb_build.sources.vocabulary import Vocabulary, relation_index


class Judged(NamedTuple):
    """A pair with a mean rating, or with the index of its relation."""

    phrase: str
    paraphrase: str
    value: float


class Ordered(NamedTuple):
    """Two phrases, of which `higher` is the more formal or the more complex."""

    lower: str
    higher: str


class _File:
    """Reads the cells of one file's rows, and blames the row that it last gave out."""

    def __init__(self, data: Path, name: str) -> None:
        self.path = data / "ratings" / name
        self._vocabulary = Vocabulary()
        self._line = 0

    def rows(self, *columns: str) -> Iterator[list[str]]:
        for line, cells in read_rows(self.path, columns):
            self._line = line
            yield cells

    def term(self, text: str) -> str:
        return term_of(text, self._vocabulary, self.path, self._line)

    def number(self, text: str, lowest: float, highest: float) -> float:
        with suppress(ValueError):
            if lowest <= (value := parse_number(text)) <= highest:
                return value
        raise self.error(f"expected a number from {lowest} to {highest}, but found {excerpt(text)}")

    def relation(self, label: str) -> int:
        if (relation := relation_index(label)) is None:
            raise self.error(f"expected one of {', '.join(RELATIONS)}, but found {excerpt(label)}")
        return relation

    def error(self, problem: str) -> InputError:
        return line_error(self.path, self._line, problem)


def read_ratings(data: Path, sample: str) -> list[Judged]:
    """The mean ratings, from 1 to 5, of the sample `ppdb` or `wiki`."""
    file = _File(data, f"{sample}-sample.tsv")
    return [
        Judged(file.term(phrase), file.term(paraphrase), file.number(rating, 1, 5))
        for rating, _, phrase, paraphrase in file.rows("rating", "tag", "phrase", "paraphrase")
    ]


def read_entailments(data: Path) -> list[Judged]:
    file = _File(data, "entailment.tsv")
    return [
        Judged(file.term(phrase), file.term(paraphrase), file.relation(label))
        for phrase, paraphrase, label in file.rows("phrase", "paraphrase", "relation")
    ]


def read_simlex(data: Path) -> list[Judged]:
    file = _File(data, "simlex999.txt")
    return [
        Judged(file.term(phrase), file.term(paraphrase), file.number(similarity, 0, 10))
        for phrase, paraphrase, similarity in file.rows("phrase", "paraphrase", "similarity")
    ]


def read_formality(data: Path) -> dict[str, float]:
    """Each phrase's formality, from 0 to 1."""
    file = _File(data, "formality-phrase-scores.tsv")
    rows = file.rows("score", "phrase")
    return {file.term(text): file.number(score, 0, 100) / 100 for score, text in rows}


def read_complexity(data: Path) -> dict[str, float]:
    """Each word's complexity, from 0 to 1."""
    file = _File(data, "word-complexity.tsv")
    rows = file.rows("word", "score")
    return {file.term(word): (file.number(score, 1, 6) - 1) / 5 for word, score in rows}


def read_formality_pairs(data: Path) -> list[Ordered]:
    """The pairs in which most raters chose the same phrase as the more formal."""
    file = _File(data, "formality-pairs.tsv")
    return [
        Ordered(file.term(casual), file.term(formal))
        for agreed, casual, formal in file.rows("confidence", "informal", "formal")
        if file.number(agreed, 0, 1) > 0.5
    ]


def read_complexity_pairs(data: Path, part: str) -> list[Ordered]:
    """The same for the simpler phrase, in the part `training` or `evaluation`."""
    file = _File(data, f"simpleppdb-{part}-pairs.csv")
    pairs = []
    for agreed, raters, x, y, gold in file.rows("majority", "total", "x", "y", "gold"):
        simpler = gold.partition("=")[2][1:-1]  # turkers="..."
        if simpler in (x, y) and 2 * file.number(agreed, 0, 99) > file.number(raters, 0, 99):
            pairs.append(Ordered(file.term(simpler), file.term(y if simpler == x else x)))
    return pairs
