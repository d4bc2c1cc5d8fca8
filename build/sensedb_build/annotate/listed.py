"""Rates a file of pairs, as `sensedb rate` does."""

from collections.abc import Iterator
from math import isnan
from pathlib import Path
from typing import NamedTuple

from sensedb.labels import RELATIONS
from sensedb.text import normalize
from sensedb_build.annotate.rater import Rater, number_terms
from sensedb_build.annotate.styles import style
from sensedb_build.resources.detection import in_given_language
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.sources import line_error, read_rows, term_vectors
from sensedb_build.sources.vocabulary import PROBLEMS, Vocabulary


class Rated(NamedTuple):
    """A pair, spelled as it was given. The style is the paraphrase's, in English only."""

    phrase: str
    paraphrase: str
    score: float
    relation: str
    formality: float | None
    complexity: float | None
    probabilities: dict[str, float]


def rate_file(
    path: Path, embeddings: Path | None = None, language: str | None = None
) -> Iterator[Rated]:
    """Rate each line, in order. A bad line is an error before the first result."""
    given, pairs = [], []
    vocabulary = Vocabulary()
    for line, (phrase, paraphrase) in read_rows(path, ("phrase", "paraphrase")):
        given.append((phrase, paraphrase))
        pairs.append([term_of(text, vocabulary, path, line) for text in given[-1]])
    terms, (left, right) = number_terms(pairs)
    with in_given_language(language, terms):
        evidence = gather_evidence(terms, *term_vectors(terms, embeddings))
        ratings = Rater(evidence).rate(left, right)
        formality, complexity = (
            [None if isnan(value) else round(value, 3) for value in values.tolist()]
            for values in style(evidence)
        )
    relations = ratings.relation

    def rated(row: int) -> Rated:
        probabilities = ratings.probabilities[row].astype(float).round(4).tolist()
        return Rated(
            *given[row],
            score=round(float(ratings.score[row]), 3),
            relation=RELATIONS[relations[row]],
            formality=formality[right[row]],
            complexity=complexity[right[row]],
            probabilities=dict(zip(RELATIONS, probabilities, strict=True)),
        )

    return map(rated, range(len(given)))


def term_of(text: str, vocabulary: Vocabulary, path: Path, line: int) -> str:
    """The term that a build would make of `text`. What a build would skip is rated as it is."""
    if (number := vocabulary[text]) in PROBLEMS:
        raise line_error(path, line, PROBLEMS[number])
    return vocabulary.terms[number] if number >= 0 else normalize(text) or text
