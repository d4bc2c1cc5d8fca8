"""Style against people's choices of the more formal or the simpler of two phrases."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from sensedb.network import Network
from sensedb_build.annotate.styles import COMPLEXITY, FORMALITY, STYLE_FILE, StyleFeatures
from sensedb_build.evaluate.ratings_data import read_complexity_pairs, read_formality_pairs
from sensedb_build.evaluate.ratings_metrics import Table, fold_of, pairwise_accuracy
from sensedb_build.resources.frequencies import zipf


def evaluate_style(data: Path, networks: Sequence[Network] = ()) -> dict[str, Table]:
    """The pairwise accuracy of the shipped network, or of one for each fold of the phrases."""
    tests = {
        "formality": (FORMALITY, read_formality_pairs(data)),
        "complexity": (COMPLEXITY, read_complexity_pairs(data, "evaluation")),
    }
    networks = networks or [Network.load(STYLE_FILE)]
    texts = sorted(set(chain(*chain(*(pairs for _, pairs in tests.values())))))
    features = StyleFeatures(texts)(0, len(texts))
    outputs = np.array([network(features) for network in networks])
    predicted = outputs[fold_of(texts, len(networks)), np.arange(len(texts))]

    methods = {
        "sensedb": predicted,
        "length": np.array([[len(text)] * 2 for text in texts], np.float32),
        "frequency": np.column_stack([-zipf(texts)] * 2),
    }
    table = {
        method: {
            name: pairwise_accuracy(*scores[np.searchsorted(texts, pairs).T, column])
            for name, (column, pairs) in tests.items()
        }
        for method, scores in methods.items()
    }
    return {"style": table}
