"""The table's vocabulary, and what the lexicon and pretrained models know of each word."""

from collections import Counter
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer
from wordfreq import top_n_list, zipf_frequency

from sensedb.substitution.masked_model import model_files
from sensedb.substitution.tokens import tokenize
from sensedb.substitution.vectors import INFLECTIONS, WORD_CLASSES
from sensedb_build.resources.lexicon import FUNCTION_WORDS, OPEN_CLASSES, load_lexicon
from sensedb_build.tables import UNKNOWN, Bools, Floats, Ints

_FROM_CORPUS, _FROM_WORDFREQ = 1000, 44_000
_FEATURES, _MODEL_SIZE = 384, 256
_DOMINANCE = 0.9
# A model, its input embeddings, and what it expects before a word.
_BERT = "google-bert/bert-base-uncased", "bert.embeddings.word_embeddings.weight", ""
_ROBERTA = "FacebookAI/roberta-base", "roberta.embeddings.word_embeddings.weight", " "


def vocabulary(counts: Counter[str]) -> list[str]:
    """The two reserved rows, the corpus's commonest tokens, and then common English words."""
    common = [word for word in top_n_list("en", _FROM_WORDFREQ) if tokenize(word) == [word]]
    tokens = [token for token, _ in counts.most_common(_FROM_CORPUS)]
    return ["<edge>", "<unknown>", *dict.fromkeys(tokens + common)]


def frequencies(words: list[str]) -> Floats:
    """On the Zipf scale, with the top of the scale for what is not a word."""
    return np.array([zipf_frequency(w, "en") if w.isalpha() else 9 for w in words], np.float32)


def pretrained_features(words: list[str], encoded: Floats) -> Floats:
    """The encoder's vectors, joined with the embeddings of two masked language models."""
    views = [encoded, _embeddings(words, *_BERT)[0], _embeddings(words, *_ROBERTA)[0]]
    joined = np.hstack([normalize(view - view.mean(axis=0)) for view in views])
    return principal_axes(joined, _FEATURES)


def model_vectors(words: list[str]) -> tuple[list[str], Floats]:
    """The words that are one token to RoBERTa, and their embeddings in fewer dimensions."""
    vectors, is_token = _embeddings(words, *_ROBERTA)
    centred = normalize(vectors[is_token] - vectors[is_token].mean(axis=0))
    return list(compress(words, is_token)), principal_axes(centred, _MODEL_SIZE, whitening=0.3)


def principal_axes(vectors: Floats, count: int, whitening: float = 0) -> Floats:
    axes = PCA(count, svd_solver="covariance_eigh").fit(vectors)
    projected: Floats = normalize(axes.transform(vectors) / axes.explained_variance_**whitening)
    return projected


def _embeddings(words: list[str], model: str, tensor: str, prefix: str) -> tuple[Floats, Bools]:
    """The direction of each word's summed input embeddings, and whether it is one token."""
    _, tokenizer_file, weights_file = model_files(model)
    table = load_file(weights_file)[tensor]
    tokenizer = Tokenizer.from_file(str(tokenizer_file)).compile()
    pieces = [tokenizer.encode(prefix + word, add_special_tokens=False).ids for word in words]
    sums = np.array([table[ids].sum(axis=0) for ids in pieces])
    return normalize(sums), np.array([len(ids) == 1 for ids in pieces])


def inflected_rows(words: list[str]) -> NDArray[np.uint16]:
    """For each inflection and word, the place of that form among the words, or 0."""
    lexicon = load_lexicon()
    row_of = {word: row for row, word in enumerate(words)}
    rows = np.zeros((len(INFLECTIONS), len(words)), np.uint16)
    for row, word in enumerate(words):
        for pos in set(lexicon.parts_of_speech(word)) & set(OPEN_CLASSES):
            for tag, form in reversed(lexicon.inflections(word, pos)):
                if tag in INFLECTIONS:
                    rows[INFLECTIONS.index(tag), row] = row_of.get(form, 0)
    return rows


def word_classes(words: list[str]) -> Ints:
    """The place in `WORD_CLASSES` of each word that nearly always has one class."""
    lexicon = load_lexicon()
    classes = np.full(len(words), UNKNOWN)
    for row, word in enumerate(words):
        uses = Counter[str](x=word in FUNCTION_WORDS)
        for lemma, pos in [] if word in FUNCTION_WORDS else lexicon.lemmas(word):
            tags = [tag for tag, form in lexicon.inflections(lemma, pos) if form == word]
            for tag in tags + [pos] * (lemma == word):
                uses[tag if tag in WORD_CLASSES else pos] += lexicon.uses(lemma, pos) + 1
        ((name, count),) = uses.most_common(1)
        if count > _DOMINANCE * uses.total():
            classes[row] = WORD_CLASSES.index(name)
    return classes
