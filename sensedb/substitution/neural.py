"""The neural ranker: the static ranker's opinion, revised by a masked language model's.

The model looks at the slot three times: masked, for what fits there; and with the word in place,
and as `word (or <mask>)`, for what also means the same.
"""

import os
import re
from collections.abc import Callable
from functools import cache, partial
from threading import Lock

import numpy as np

from sensedb.network import Floats, Network
from sensedb.substitution.masked_model import MaskedModel
from sensedb.substitution.reader import Occurrence, Reader
from sensedb.substitution.readings import Reading
from sensedb.substitution.slots import Slot
from sensedb.substitution.static import FEATURES, softmax
from sensedb.substitution.vectors import MODELS

DEFAULT_MODEL = "distilbert/distilroberta-base"
NEURAL_FILE = MODELS / "neural.npz"

_REACH = 24  # tokens on each side
_FLOOR = -12  # Below this log probability, a word is simply unlikely.
_IMPOSSIBLE = -50
_STATIC_COLUMNS = [
    FEATURES.index(name)
    for name in ("frequency", "form frequency", "phrase", "topics", "slots", "sense fit")
]
_SPLIT_OFF = re.compile(r" (?=[,.;:?!)]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=\() ")
_ARTICLE = re.compile(r"\ban?$", re.IGNORECASE)
_ARTICLE_SHARES = {"a": 0.8, "an": 0.2}
_loading = Lock()


def neural_ranker(name_or_folder: str) -> Callable[[Reader, Occurrence, Reading], Floats]:
    with _loading:  # Many threads loading at once would run out of memory.
        return partial(_logits, _load_model(name_or_folder or DEFAULT_MODEL, os.getpid()))


@cache
def _load_model(name_or_folder: str, process: int) -> MaskedModel:
    """A forked process loads its own, as ONNX Runtime's threads do not survive a fork."""
    return MaskedModel(name_or_folder)


@cache
def neural_network() -> Network:
    return Network.load(NEURAL_FILE)


def _logits(model: MaskedModel, reader: Reader, occurrence: Occurrence, reading: Reading) -> Floats:
    if occurrence.surroundings is None:
        return reader.logits(reading, None)
    return neural_network()(neural_features(model, reader, occurrence, reading))[:, 0]


def neural_features(
    model: MaskedModel, reader: Reader, occurrence: Occurrence, reading: Reading
) -> Floats:
    """(candidates, features). The model judges a candidate by its first token."""
    first_words = [(form.text or form.lemma).split()[0] for form in reader.forms(reading)]
    tokens = [model.word_tokens(word) or [model.mask] for word in first_words]
    is_whole = np.array([len(ids) == 1 for ids in tokens])[:, None]
    chances = _predictions(model, occurrence.slot)[:, [ids[0] for ids in tokens]].T

    static = reader.logits(reading, occurrence.surroundings)
    prior = softmax(static)
    weights = prior * is_whole[:, 0] + 1e-9
    relative = chances - weights @ chances / weights.sum()
    above_floor = np.maximum(chances - _FLOOR, 0)
    columns = [
        np.log(prior + 1e-9),
        reader.features(reading, occurrence.surroundings)[:, _STATIC_COLUMNS],
        is_whole,
        relative * is_whole,
        above_floor * is_whole,
        relative * ~is_whole,
    ]
    return np.column_stack(columns).astype(np.float32)


def _predictions(model: MaskedModel, slot: Slot) -> Floats:
    """(views, vocabulary) log probabilities, among the words other than the slot's."""
    left, right = (_SPLIT_OFF.sub("", side) for side in (slot.left.rstrip(), slot.right))
    word = model.word_tokens(slot.text.lower()) or [model.mask]
    after = model.tokens(right)[:_REACH]
    fillings = [
        ([], [model.mask]),
        ([], word),
        (word + model.tokens(" (or"), [model.mask, *model.tokens(")")]),
    ]
    # The article follows the substitute, so it must not choose one.
    lefts = {_ARTICLE.sub(article, left): share for article, share in _ARTICLE_SHARES.items()}
    chances = np.zeros((1, 1), np.float32)
    for text, share in lefts.items():
        before = model.tokens(text[:1].upper() + text[1:])[-_REACH:]
        views = np.stack(
            [model.predict(before + lead, middle + after) for lead, middle in fillings]
        )
        views[:, word[0]] = _IMPOSSIBLE
        weights = np.exp(np.maximum(views, _IMPOSSIBLE))
        chances = chances + share * weights / weights.sum(axis=1, keepdims=True)
    return np.asarray(np.log(chances / sum(lefts.values())), np.float32)
