"""Word links for sentence pairs that have none, from Thot's implementation of eflomal.

The model is Östling and Tiedemann's (2016). It learns from the text alone, in any two languages.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from sensedb.errors import UsageError

MAX_SENTENCE_TOKENS = 200  # Longer ones are mostly misaligned paragraphs, and slow.

Tokens = list[str]
WordLinks = list[tuple[int, int]]

_CHINESE = re.compile("[\u3400-\u9fff]{2}")
_SEED = 1


def check_installed(path: Path) -> None:
    try:
        import rjieba  # noqa: F401
        import thot  # noqa: F401
    except ImportError:
        raise UsageError(
            f"{path}: holds sentences without word links; to have them aligned, "
            "install the extra: pip install 'sensedb[align]'"
        ) from None


def tokenize(sentence: str) -> Tokens:
    """Words and punctuation in lower case, by Unicode's rules, and by jieba's for Chinese."""
    import rjieba
    from wordfreq import simple_tokenize

    tokens = simple_tokenize(sentence.replace("’", "'"), include_punctuation=True)
    return [
        word
        for token in tokens
        for word in (rjieba.cut(token) if _CHINESE.search(token) else [token])
    ]


def align(pairs: list[tuple[Tokens, Tokens]]) -> Iterator[WordLinks]:
    """For each pair, the links on which the models of the two directions agree."""
    import thot.alignment as thot

    both = thot.SymmetrizedAlignmentModel(_trained(pairs), _trained((b, a) for a, b in pairs))
    both.heuristic = thot.SymmetrizationHeuristic.INTERSECTION
    for index in range(len(pairs)):
        _, matrix = both.get_training_alignment(index)
        yield [(first, second) for first, second in np.argwhere(matrix.to_numpy()).tolist()]


def _trained(pairs: Iterable[tuple[Tokens, Tokens]]) -> Any:
    import thot.alignment as thot

    model = thot.EflomalAlignmentModel()
    model.seed, model.deterministic, model.num_samplers = _SEED, True, 1
    model.emit_training_alignments = True
    for source, target in pairs:
        model.add_sentence_pair(source, target)
    model.start_training()
    for _ in range(model.scheduled_iterations):
        model.train()
    model.end_training()
    return model
