"""An entry's senses as vectors, made from their definitions, examples, topic words and members."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sensedb.network import Floats
from sensedb.substitution.context import NEAR, Ints, bag_weights, context_model, decode
from sensedb.substitution.selection import Selection
from sensedb.substitution.tokens import EDGE, TOKEN
from sensedb.vectors import MISSING, load_vectors, unit

# Of a sense's topic words, this many are compared one by one with the words of a context; and as
# many again of the rarest words in its definition and example.
CUES = 7
_WORD = re.compile(r"[^\W\d]+")
_EDGES = [EDGE] * NEAR
_NO_CUES = [MISSING] * CUES
_LEAST_WEIGHT = 0.005


class Senses(NamedTuple):
    ids: tuple[str, ...]
    examples: tuple[str | None, ...]
    weights: Floats
    priors: Floats  # (senses, 3): the log weight, its log size, and whether it is described
    bags: Floats  # (senses, 3, dimensions): of the definition, the example and the topic words
    cues: Floats  # (senses, 2 * CUES, dimensions), padded with zeros
    # Of the word's place in each example, as an `Occurrence` has them. Zeros if there is none.
    expectations: Floats  # (senses, dimensions): the direction of each
    neighbours: Floats  # (senses, 2, dimensions): the tokens before and after it
    codes: Ints  # (senses, 3): of the token before it, its own form, and the token after it

    def part(self, span: slice) -> "Senses":
        arrays: Any = (array[span].copy() for array in self[2:])
        return Senses(self.ids[span], self.examples[span], *arrays)


def describe_senses(entries: Sequence[Selection], sizes: Ints) -> Senses:
    """The senses of all the entries, end to end. `sizes` are their numbers of members."""
    table, row_of = load_vectors(), load_vectors().row_of.get
    rows = [row for one in entries for row in one.senses]
    ids, weights, _, _, examples, topics, _ = zip(*rows, strict=True)
    texts = [
        [row_of(word, MISSING) for word in _WORD.findall(text.lower()) if word not in one.own_forms]
        if text
        else []
        for one in entries
        for row in one.senses
        for text in row[3:6]  # the definition, the example and the topics
    ]
    # Texts of one length are summed together, so that a long one makes no other slow.
    lengths = np.array(list(map(len, texts)))
    bags = np.zeros((len(texts), table.steps.shape[1]), np.float32)
    for length in set(lengths.tolist()) - {0}:
        places = np.flatnonzero(lengths == length)
        words = np.array([texts[place] for place in places.tolist()])
        bags[places] = (bag_weights(words)[:, None] @ table[words])[:, 0]
    cues = [
        (about + _NO_CUES)[:CUES] + sorted(definition + example + _NO_CUES)[-CUES:]
        for definition, example, about in zip(texts[::3], texts[1::3], texts[2::3], strict=True)
    ]
    priors = np.log(np.add(weights, _LEAST_WEIGHT)), np.log1p(sizes), list(map(bool, topics))
    return Senses(
        ids,
        examples,
        np.array(weights, np.float32),
        np.array(priors, np.float32).T,
        unit(bags).reshape(len(rows), 3, -1),
        table[np.array(cues)],
        *_read_examples(entries),
    )


def _read_examples(entries: Sequence[Selection]) -> tuple[Floats, Floats, Ints]:
    """What the predictor expects in the word's place in each example, and the tokens beside it."""
    model, read, windows = context_model(), [], []
    senses = [(one, row[4]) for one in entries for row in one.senses]
    for number, (one, example) in enumerate(senses):
        if example and len(one.senses) > 1:
            tokens = [*_EDGES, *TOKEN.findall(example), *_EDGES]
            if place := next((n for n, t in enumerate(tokens) if t.lower() in one.own_forms), 0):
                read.append(number)
                windows += tokens[place - NEAR : place + NEAR + 1]
    expectations = np.zeros((len(senses), len(model.predictor.biases[-1])), np.float32)
    around = np.zeros((len(senses), 3), np.int64)
    if read:
        codes = model.codes(windows).reshape(len(read), -1)
        expectations[read] = unit(model.predict(codes))
        around[read] = codes[:, NEAR - 1 : NEAR + 2]
    return expectations, model.vectors[decode(around[:, ::2])[0]], around
