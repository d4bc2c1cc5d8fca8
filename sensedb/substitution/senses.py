"""An entry's senses as vectors, made from their definitions, examples, topic words and members."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from sensedb.network import Floats
from sensedb.substitution.context import NEAR, Ints, bag_weights, context_model
from sensedb.substitution.tokens import EDGE, TOKEN
from sensedb.vectors import MISSING, unit

# Of a sense's topic words, this many are compared one by one with the words of a context; and as
# many again of the rarest words in its definition and example.
CUES = 7
_WORD = re.compile(r"[^\W\d]+")
_LEAST_WEIGHT = 0.005


class Senses(NamedTuple):
    ids: list[str]
    weights: Floats
    sentences: tuple[tuple[str, str] | None, ...]  # each example, parted just before the word
    priors: Floats  # (senses, 3): the log weight, its log size, and whether it is described
    centres: Floats  # (senses, dimensions): the direction of its members and its definition
    bags: Floats  # (senses, 3, dimensions): of the definition, the example and the topic words
    cues: Floats  # (senses * 2 * CUES, dimensions), padded with zeros
    examples: Floats  # (senses, dimensions): what the context model expects in the example's gap


def describe_senses(
    rows: list[Any], own_forms: Collection[str], members: Floats, sizes: Ints
) -> Senses:
    """`rows` are from `queries.senses`, `members` is each one's mean member, `sizes` how many."""
    model = context_model()
    ids, weights, _, definitions, examples, topics, _ = zip(*rows, strict=True)
    row_of = model.vectors.row_of.get
    texts = [
        [row_of(word, MISSING) for word in _WORD.findall(text.lower()) if word not in own_forms]
        for parts in zip(definitions, examples, topics, strict=True)
        for text in (part or "" for part in parts)
    ]
    width = max(CUES, *map(len, texts))
    padded = [words + [MISSING] * (width - len(words)) for words in texts]
    table_rows = np.array(padded).reshape(len(rows), 3, width)
    vectors = model.vectors[table_rows]
    bags = unit((bag_weights(table_rows)[:, :, None] @ vectors)[:, :, 0])
    rarest = np.sort(table_rows[:, :2].reshape(len(rows), -1))[:, -CUES:]
    firsts = {form.partition(" ")[0] for form in own_forms}
    sentences = tuple(_parted(example or "", firsts) for example in examples)
    windows = [token for sentence in sentences for token in _window(*sentence or ("", ""))]
    expected = unit(model.predict(model.inputs(model.codes(windows).reshape(len(rows), -1))))
    return Senses(
        list(ids),
        np.array(weights, np.float32),
        sentences,
        np.array(
            [np.log(np.add(weights, _LEAST_WEIGHT)), np.log1p(sizes), list(map(bool, topics))],
            np.float32,
        ).T,
        unit(np.asarray(unit(members) + bags[:, 0] / 2, np.float32)),
        bags,
        model.vectors[np.hstack([table_rows[:, 2, :CUES], rarest]).ravel()],
        expected * np.array([[bool(sentence)] for sentence in sentences]),
    )


def _parted(example: str, forms: Collection[str]) -> tuple[str, str] | None:
    at = next(
        (token.start() for token in TOKEN.finditer(example) if token[0].lower() in forms), None
    )
    return None if at is None else (example[:at], example[at:])


def _window(left: str, rest: str) -> list[str]:
    edges = [EDGE] * (NEAR + 1)
    return [*(edges + TOKEN.findall(left))[-NEAR:], *(TOKEN.findall(rest) + edges)[: NEAR + 1]]
