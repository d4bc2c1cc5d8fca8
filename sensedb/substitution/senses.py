"""An entry's senses as vectors, made from their definitions, examples, topic words and members."""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from sensedb.network import Floats
from sensedb.substitution.context import NEAR, Ints, bag_weights, context_model, decode
from sensedb.substitution.tokens import EDGE, TOKEN
from sensedb.vectors import MISSING, load_vectors, unit

# Of a sense's topic words, this many are compared one by one with the words of a context; and as
# many again of the rarest words in its definition and example.
CUES = 7
_WORD = re.compile(r"[^\W\d]+")
_EDGES = [EDGE] * NEAR
_LEAST_WEIGHT = 0.005
_DEFINITION_SHARE = np.float32(0.5)  # of a sense's centre, beside 1 for its members


class Senses(NamedTuple):
    ids: tuple[str, ...]
    examples: tuple[str | None, ...]
    weights: Floats
    priors: Floats  # (senses, 3): the log weight, its log size, and whether it is described
    centres: Floats  # (senses, dimensions): the direction of its members and its definition
    bags: Floats  # (senses, 3, dimensions): of the definition, the example and the topic words
    cues: Floats  # (senses * 2 * CUES, dimensions), padded with zeros
    # Of the word's place in each example, as an `Occurrence` has them. Zeros if there is none.
    expectations: Floats  # (senses, dimensions): the direction of each
    neighbours: Floats  # (senses, 2, dimensions): the tokens before and after it
    codes: Ints  # (senses, 3): of the token before it, its own form, and the token after it


def describe_senses(
    rows: list[Any], own_forms: Collection[str], members: Floats, sizes: Ints
) -> Senses:
    """`rows` are from `queries.senses`; `members` is each one's mean member, `sizes` how many."""
    table = load_vectors()
    ids, weights, _, definitions, examples, topics, _ = zip(*rows, strict=True)
    row_of = table.row_of.get
    texts = [
        [row_of(word, MISSING) for word in _WORD.findall(text.lower()) if word not in own_forms]
        for parts in zip(definitions, examples, topics, strict=True)
        for text in (part or "" for part in parts)
    ]
    width = max(CUES, *map(len, texts))
    padded = [words + [MISSING] * (width - len(words)) for words in texts]
    table_rows = np.array(padded).reshape(len(rows), 3, width)
    bags = unit((bag_weights(table_rows)[:, :, None] @ table[table_rows])[:, :, 0])
    rarest = np.sort(table_rows[:, :2].reshape(len(rows), -1))[:, -CUES:]
    priors = np.log(np.add(weights, _LEAST_WEIGHT)), np.log1p(sizes), list(map(bool, topics))
    return Senses(
        ids,
        examples,
        np.array(weights, np.float32),
        np.array(priors, np.float32).T,
        unit(unit(members) + _DEFINITION_SHARE * bags[:, 0]),
        bags,
        table[np.hstack([table_rows[:, 2, :CUES], rarest]).ravel()],
        *_read_examples(examples, own_forms),
    )


def _read_examples(
    examples: Sequence[str | None], own_forms: Collection[str]
) -> tuple[Floats, Floats, Ints]:
    """What the predictor expects in the word's place in each example, and the tokens beside it."""
    model, windows = context_model(), {}
    for number, example in enumerate(examples if len(examples) > 1 else ()):
        tokens = [*_EDGES, *TOKEN.findall(example or ""), *_EDGES]
        if place := next((n for n, token in enumerate(tokens) if token.lower() in own_forms), 0):
            windows[number] = model.codes(tokens[place - NEAR : place + NEAR + 1])
    expectations = np.zeros((len(examples), len(model.predictor.biases[-1])), np.float32)
    around = np.zeros((len(examples), 3), np.int64)
    if windows:
        codes = np.array(list(windows.values()))
        expectations[list(windows)] = unit(model.predict(model.inputs(codes)))
        around[list(windows)] = codes[:, NEAR - 1 : NEAR + 2]
    return expectations, model.vectors[decode(around[:, ::2])[0]], around
