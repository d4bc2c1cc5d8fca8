"""Style against people's choices of the more formal or the simpler of two phrases."""

from itertools import chain
from pathlib import Path

import numpy as np

from sensedb_build.evaluate.ratings_data import read_complexity_pairs, read_formality_pairs
from sensedb_build.evaluate.ratings_metrics import Table, fold_of, pairwise_accuracy
from sensedb_build.resources.lexicon import zipf
from training.style import COMPLEXITY, FORMALITY, fit, gather_examples


def evaluate_style(data: Path, folds: int) -> dict[str, Table]:
    """Pairwise accuracy. Each phrase is scored by a model that was trained without it."""
    tests = {
        "formality": (FORMALITY, read_formality_pairs(data)),
        "complexity": (COMPLEXITY, read_complexity_pairs(data, "evaluation")),
    }
    examples = gather_examples(data, chain(*chain(*(pairs for _, pairs in tests.values()))))
    fold = fold_of(examples.texts, folds)
    predicted = np.empty_like(examples.targets)
    for tested in (fold == number for number in range(folds)):
        predicted[tested] = fit(examples, ~tested)(examples.features[tested])

    methods = {
        "sensedb": predicted,
        "length": np.array([[len(text)] * 2 for text in examples.texts], np.float32),
        "frequency": np.column_stack([-zipf(examples.texts)] * 2),
    }
    table = {
        method: {
            name: pairwise_accuracy(*scores[examples.ids(pairs).T, column])
            for name, (column, pairs) in tests.items()
        }
        for method, scores in methods.items()
    }
    return {"style": table}
