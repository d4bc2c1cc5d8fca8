"""What the file stores for ranking substitutes: vectors, facts about terms, and cues about pairs.

Common English words have their vectors in a table that ships with the builder, which
`training.context` makes. Any other word's is mapped from the build's embeddings.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensedb.labels import PARTS_OF_SPEECH
from sensedb.substitution.vectors import (
    SIZE,
    STEP,
    TOPIC_SIZE,
    UNKNOWN_ROW,
    TermFacts,
    WordVectors,
    pack_vectors,
)
from sensedb_build.annotate.tokens import tokenize
from sensedb_build.context_cues import pair_cues
from sensedb_build.resources.lexicon import FUNCTION_WORDS, load_lexicon
from sensedb_build.tables import Evidence, Floats, Graph, Ints

WORD_TABLE_FILE = Path(__file__).with_name("data") / "context_words.npz"

_MAX_NEW_WORDS = 100_000
_MAX_EXAMPLES = 20_000
_FUNCTION_WORD_USES = 1000  # The tagged corpus does not count them.
_BLOCK = 20_000


class ContextVectors(NamedTuple):
    vectors: bytes
    cues: NDArray[np.uint8]  # a row for each row of the graph


def context_vectors(graph: Graph, evidence: Evidence) -> ContextVectors:
    """`graph` is the annotated and pruned one that will be stored."""
    is_used = np.zeros(len(graph.terms), bool)
    is_used[graph.term] = is_used[graph.entry_term] = True
    tokens = tokenize(graph.terms)
    is_phrase = np.diff(tokens.starts) > 1
    words = _with_new_words(np.flatnonzero(is_used & ~is_phrase), evidence)

    token_rows = np.array([words.row_of.get(word, UNKNOWN_ROW) for word in tokens.words], np.int32)
    rarest_first = np.argsort(words.zipf, kind="stable")
    rarity = np.argsort(rarest_first).astype(np.int32)
    rows = rarest_first[np.minimum.reduceat(rarity[token_rows][tokens.ids], tokens.starts[:-1])]
    facts = TermFacts(
        rows.astype(np.int32), evidence.zipf.astype(np.float16), is_phrase, _uses(graph.terms)
    )
    return ContextVectors(pack_vectors(words, facts), pair_cues(graph, evidence))


def to_steps(vectors: Floats) -> NDArray[np.int8]:
    return np.asarray(np.clip(np.rint(vectors / STEP), -127, 127), np.int8)


def ridge(inputs: Floats, outputs: Floats) -> Floats:
    """The linear map from unit vectors to `outputs`, shrunk towards zero."""
    gram = inputs.T @ inputs + np.eye(inputs.shape[1])
    return np.linalg.solve(gram, inputs.T @ outputs).astype(np.float32)


@cache
def _word_table() -> tuple[WordVectors, Floats]:
    """The table, and the map into it from the default encoder's space."""
    with np.load(WORD_TABLE_FILE) as arrays:
        return WordVectors.from_arrays(arrays), arrays["from_encoder"].astype(np.float32)


def _with_new_words(single_words: Ints, evidence: Evidence) -> WordVectors:
    """The table, with a row for each of these terms that it lacks."""
    table, mapping = _word_table()
    terms = single_words[np.argsort(-evidence.zipf[single_words], kind="stable")]
    rows = np.array([table.row_of.get(evidence.terms[term], 0) for term in terms], np.int32)
    if not evidence.default_encoder:
        known = np.flatnonzero(rows)[:_MAX_EXAMPLES]
        mapping = _learn_mapping(evidence.vectors[terms[known]], table[rows[known]])
    new = terms[rows == 0][:_MAX_NEW_WORDS]
    blocks = np.array_split(new, len(new) // _BLOCK + 1)
    vectors = np.vstack([evidence.vectors[block] @ mapping for block in blocks])
    topics = vectors[:, :TOPIC_SIZE]
    topics /= np.linalg.norm(topics, axis=1, keepdims=True) + 1e-9
    return replace(
        table,
        words=table.words + [evidence.terms[term] for term in new],
        steps=np.vstack([table.steps, to_steps(vectors)]),
        zipf=np.concatenate([table.zipf, evidence.zipf[new].astype(np.float16)]),
        inflected=np.pad(table.inflected, ((0, 0), (0, len(new)))),
    )


def _learn_mapping(embedded: Floats, wanted: Floats) -> Floats:
    """Correct a random projection, which alone keeps similar words close, by the shared words."""
    start = np.zeros((embedded.shape[1], SIZE), np.float32)
    start[:, :TOPIC_SIZE] = np.random.default_rng(0).normal(0, 0.05, (len(start), TOPIC_SIZE))
    return start + ridge(embedded, wanted - embedded @ start)


def _uses(terms: list[str]) -> NDArray[np.float16]:
    """Tagged occurrences in each part of speech, and half of one for each sense."""
    lexicon = load_lexicon()
    uses = np.zeros((len(terms), len(PARTS_OF_SPEECH)), np.float16)
    for term, text in enumerate(terms):
        for pos in (
            lexicon.parts_of_speech(text) if text in lexicon or text in FUNCTION_WORDS else ()
        ):
            count = lexicon.uses(text, pos) + len(lexicon.synsets(text, pos)) / 2
            uses[term, PARTS_OF_SPEECH.index(pos)] = _FUNCTION_WORD_USES if pos == "x" else count
    return uses
