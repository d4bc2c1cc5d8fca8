"""The neural ranker's evidence, from one pass of a masked language model over the sentence.

The sentence is read with the word in place. Masks are added to it as *probes*, which attend to
the sentence while it does not attend to them. So each costs a few tokens, and not another pass.
"""

import os
import re
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from threading import Lock

import numpy as np

from sensedb.network import Floats
from sensedb.substitution.features import Evidence
from sensedb.substitution.masked_model import MaskedModel
from sensedb.substitution.reader import Occurrence, Reader
from sensedb.substitution.tokens import TOKEN, detokenize
from sensedb.vectors import unit

DEFAULT_MODEL = "distilbert/distilroberta-base"
EXAMPLE_FEATURES = 3  # of each sense: two cosines, and whether it has an example

# The text before and after the mask of each probe that follows the word: `bug or <mask>`.
_PATTERNS = ((" or", ""), (" (", ")"))
_REACH = 16  # tokens on each side
_LONGEST_WORD = 6  # tokens
_MOST_EXAMPLES = 10  # Of an entry with more senses, only the commonest have their examples read.
_LOG_SHARES = -12, 6  # Beyond these, a word is simply unlikely, or likely.
_ARTICLE = re.compile(r"\ban?$", re.IGNORECASE)  # It follows a substitute, so must not choose one.
_CACHED_ENTRIES = 4096
_loading = Lock()


def neural_evidence(name_or_folder: str) -> Evidence:
    with _loading:  # Many threads loading at once would run out of memory.
        return partial(_evidence, _load_model(name_or_folder or DEFAULT_MODEL, os.getpid()))


@cache
def _load_model(name_or_folder: str, process: int) -> MaskedModel:
    """A forked process loads its own, as ONNX Runtime's threads do not survive a fork."""
    return MaskedModel(name_or_folder)


def _evidence(
    model: MaskedModel, reader: Reader, occurrences: Sequence[Occurrence]
) -> tuple[Floats, Floats]:
    fits, senses = zip(*(_read(model, reader, one) for one in occurrences), strict=True)
    return np.vstack(fits, dtype=np.float32), np.vstack(senses, dtype=np.float32)


def _read(model: MaskedModel, reader: Reader, occurrence: Occurrence) -> tuple[Floats, Floats]:
    """Features of the candidates, and of the senses.

    A candidate has the log of its first token's share among the candidates', in the word's place
    and at each probe; in one set of columns if that token is all of it, and in another if not.
    A sense has the cosines of the word's state in its example with the states in the word's place.
    """
    entry, tag, *_ = occurrence.reading
    candidates, slot = reader.candidates(entry), occurrence.target.slot
    texts = [reader.written(text, entry.pos, tag)[0] or text for text in candidates.texts]
    texts[0] = slot.text.lower()
    tokens = [model.word_tokens(text)[:_LONGEST_WORD] or [model.mask] for text in texts]
    before, after = _sides(model, slot.left, slot.right)
    states, logits = _probe(model, before, tokens[0], after, [ids[0] for ids in tokens])

    totals = np.logaddexp.reduce(logits[:, 1:], axis=1, keepdims=True)
    shares = (logits - totals).clip(*_LOG_SHARES).T
    is_whole = np.array([[len(ids) == 1] for ids in tokens])
    fits = np.hstack([shares * is_whole, shares * ~is_whole, is_whole])

    forms = (entry.word, *reader.lemma(entry.word, entry.pos).forms.values())
    examples = _example_states(model, forms, candidates.senses.examples)
    is_read = examples.any(axis=1, keepdims=True)
    cosines = examples @ unit(states[:2]).T
    centred = cosines - cosines.sum(axis=0) / max(is_read.sum(), 1)
    return fits, np.hstack([centred * is_read, is_read])


def _sides(model: MaskedModel, left: str, right: str) -> tuple[list[int], list[int]]:
    left = _ARTICLE.sub("the", detokenize(left.rstrip()))
    before = model.tokens(left[:1].upper() + left[1:])[-_REACH:]
    return [model.first, *before], [*model.tokens(detokenize(right))[:_REACH], model.last]


def _probe(
    model: MaskedModel, before: list[int], word: list[int], after: list[int], words: list[int]
) -> tuple[Floats, Floats]:
    """States and logits: at the word, at a mask in its place that cannot see it, and by pattern."""
    start, end = len(before), len(before) + len(word)
    ids = [*before, *word, *after]
    positions, groups, rows = list(range(len(ids))), [0] * len(ids), [start]
    probes = [(start, ("", "")), *((end, pattern) for pattern in _PATTERNS)]
    for group, (position, (lead, tail)) in enumerate(probes, 1):
        probe = [*model.tokens(lead), model.mask, *model.tokens(tail)]
        rows.append(len(ids) + probe.index(model.mask))
        ids += probe
        positions += range(position, position + len(probe))
        groups += [group] * len(probe)
    group_of = np.array(groups)
    sees = (group_of[:, None] == group_of) | (group_of == 0)
    sees[rows[1], start:end] = False
    return model.run(ids, positions, sees, rows, words)


@lru_cache(_CACHED_ENTRIES)
def _example_states(
    model: MaskedModel, forms: tuple[str, ...], examples: tuple[str | None, ...]
) -> Floats:
    """The direction of the word's state in each sense's example, or zeros. One pass reads all."""
    ids: list[int] = []
    positions: list[int] = []
    groups: list[int] = []
    firsts, row_of = {form.partition(" ")[0] for form in forms}, {}
    for number, example in enumerate(examples[:_MOST_EXAMPLES] if len(examples) > 1 else ()):
        tokens = TOKEN.finditer(example or "")
        if word := next((token for token in tokens if token[0].lower() in firsts), None):
            left, right = word.string[: word.start()], word.string[word.start() :]
            before, rest = _sides(model, left, f" {right}")
            row_of[number] = len(ids) + len(before)
            ids += before + rest
            positions += range(len(before + rest))
            groups += [number] * len(before + rest)
    states = np.zeros((len(examples), model.width), np.float32)
    if row_of:
        sees = np.equal.outer(groups, groups)
        states[list(row_of)] = unit(model.run(ids, positions, sees, list(row_of.values()), [0])[0])
    return states
