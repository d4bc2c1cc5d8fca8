"""Fits `sensedb.substitution.context`, and lists how words are written. No labels go into it.

It needs the NLTK corpora that `corpus` names, and the package symspellpy for its bigram counts.
"""

from collections import Counter
from importlib.metadata import distribution
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer

from sensedb.substitution.context import (
    CONTEXT_FILE,
    COUNT_STEPS,
    NEAR,
    TAGS,
    UNKNOWN,
    Ints,
    context_model,
    decode,
    token_code,
)
from sensedb.substitution.masked_model import model_files
from sensedb.substitution.neural import DEFAULT_MODEL
from sensedb.substitution.tokens import EDGE, key
from sensedb.vectors import load_vectors
from sensedb_build.resources.lexicon import FUNCTION_WORDS, load_lexicon
from sensedb_build.tables import Floats
from training.context.corpus import Sentence, sentences
from training.context.networks import Examples, fit
from training.context.spelling import save_spelling

_FROM_CORPUS, _FROM_TABLE = 12_000, 16_000  # The commonest words of each make the vocabulary.
_EMBEDDING_SIZE = 256
_LOWER_CASED = 0.15  # of the sentences, as people often write so
_THINNED_FROM = 1e-4  # A lemma that is commoner than this is a target less often, as in word2vec.
_STEPS_PER_DEVIATION = {"corrections": 2.5, "other": 8}
_BOOK_BIGRAMS = "symspellpy/frequency_bigramdictionary_en_243_342.txt"
_BOOK_COUNTS_PER_COUNT = 2e6  # The rarest pair of that list then counts as seen three times.
_LEAST_PAIR_COUNT = 3


def train(data: Path) -> None:
    corpus = sentences(data)
    save_spelling(corpus)
    words = vocabulary(corpus)
    id_of = {word: number for number, word in enumerate(words)}
    lemmas = np.array([id_of.get(lemma_of(word), id_of[word]) for word in words], np.uint16)
    found = examples(corpus, id_of)
    arrays: dict[str, Any] = {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "lemmas": lemmas,
    }
    arrays |= pair_counts(decode(found.codes)[1], id_of, lemmas.astype(np.int64))
    for name, values in fit(found, embeddings(words)).items():
        steps = _STEPS_PER_DEVIATION.get(name, _STEPS_PER_DEVIATION["other"])
        step = max(values.std() / steps, np.abs(values).max() / 127)
        arrays |= {name: np.rint(values / step).astype(np.int8), f"{name} step": np.float32(step)}
    np.savez_compressed(CONTEXT_FILE, allow_pickle=False, **arrays)
    context_model.cache_clear()


def vocabulary(corpus: list[Sentence]) -> list[str]:
    counts = Counter[str]()
    for token, count in Counter(chain.from_iterable(s.tokens for s in corpus)).items():
        counts[key(token)] += count
    common = [word for word, _ in counts.most_common(_FROM_CORPUS)]
    return list(dict.fromkeys(["<unknown>", EDGE, *common, *load_vectors().words[:_FROM_TABLE]]))


def lemma_of(word: str) -> str:
    """The commonest lemma that a word can be read as."""
    lexicon = load_lexicon()
    readings = [] if word in FUNCTION_WORDS else lexicon.lemmas(word)
    return max(readings, key=lambda reading: lexicon.uses(*reading), default=(word,))[0]


def examples(corpus: list[Sentence], id_of: dict[str, int]) -> Examples:
    random = np.random.default_rng(0)
    tokens, tags = [EDGE] * NEAR, [-1] * NEAR
    for sentence in corpus:
        # A sentence may stand alone or among others, so only some are followed by an edge.
        edge = NEAR * (random.random() < 0.5 or sentence is corpus[-1])
        lower = random.random() < _LOWER_CASED
        tokens += [*(map(str.lower, sentence.tokens) if lower else sentence.tokens), *[EDGE] * edge]
        tags += [TAGS.index(tag) if tag else -1 for tag in sentence.tags or ()]
        tags += [-1] * (len(tokens) - len(tags))
    number_of = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
    numbers = np.fromiter(map(number_of.__getitem__, tokens), np.int32)
    lemmas = [lemma_of(key(token)) for token in number_of]
    lexicon = load_lexicon()
    is_target = np.array([w in lexicon and w not in FUNCTION_WORDS and w != "0" for w in lemmas])
    codes = np.array([token_code(id_of, token) for token in number_of])[numbers]
    lemma_codes = np.array([token_code(id_of, lemma) for lemma in lemmas])[numbers]
    rows = decode(lemma_codes)[0]
    chances = np.sqrt(_THINNED_FROM * len(rows) / np.bincount(rows)[rows])
    gaps = np.flatnonzero(is_target[numbers] & (rows > 0) & (random.random(len(rows)) < chances))
    tagged = np.flatnonzero(np.array(tags) >= 0)
    print(f"{len(codes):,} tokens, {len(gaps):,} gaps, {len(tagged):,} tagged")
    return Examples(codes, gaps, lemma_codes[gaps], tagged, np.array(tags)[tagged])


def embeddings(words: list[str]) -> Floats:
    """The main axes of the masked language model's input embeddings, summed over word pieces."""
    _, tokenizer_file, weights_file = model_files(DEFAULT_MODEL)
    table = load_file(weights_file)["roberta.embeddings.word_embeddings.weight"]
    encode = Tokenizer.from_file(str(tokenizer_file)).compile().encode
    sums = normalize([table[encode(f" {w}", add_special_tokens=False).ids].sum(0) for w in words])
    axes = PCA(_EMBEDDING_SIZE, svd_solver="covariance_eigh").fit_transform(sums)
    axes[UNKNOWN] = 0
    return np.asarray(normalize(axes), np.float32)


def pair_counts(ids: Ints, id_of: dict[str, int], lemmas: Ints) -> dict[str, Any]:
    """How often each lemma follows each other, in the corpus and in Google Books."""
    lines = Path(str(distribution("symspellpy").locate_file(_BOOK_BIGRAMS))).read_text("utf-8")
    rows = [line.split() for line in lines.splitlines()]
    books = np.array([[id_of.get(key(word), UNKNOWN) for word in row[:2]] for row in rows])
    firsts, seconds = lemmas[np.r_[ids[:-1], books[:, 0]]], lemmas[np.r_[ids[1:], books[:, 1]]]
    weights = np.r_[np.ones(len(ids) - 1), [int(row[2]) / _BOOK_COUNTS_PER_COUNT for row in rows]]
    known = (firsts != UNKNOWN) & (seconds != UNKNOWN)
    pairs, where = np.unique((firsts * len(lemmas) + seconds)[known], return_inverse=True)
    counts = np.bincount(where, weights[known])
    kept = counts >= _LEAST_PAIR_COUNT
    firsts, seconds = np.divmod(pairs[kept], len(lemmas))
    return {
        "pairs of first": np.bincount(firsts, minlength=len(lemmas)).astype(np.uint16),
        "second gaps": np.diff(seconds, prepend=0).astype(np.uint16),
        "pair counts": np.rint(COUNT_STEPS * np.log(counts[kept])).astype(np.uint8),
    }
