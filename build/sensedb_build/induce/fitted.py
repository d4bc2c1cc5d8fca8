"""The numbers that turn probabilities into senses. `build/training/senses.py` fits them."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensedb_build.tables import Floats

FITTED_FILE = Path(__file__).parents[1] / "data" / "sense_constants.json"
# A target's rarity grows from 0 to 1 as its Zipf frequency falls between these.
_COMMON_ZIPF, _RARE_ZIPF = 4.3, 3.7


class Granularity(NamedTuple):
    """The threshold is `base` + `slope` × a set's mean probability, and at most `highest`.

    People draw finer lines among words that are all alike, but only so fine. A rare word has few
    senses, so its threshold is lower by `rare_discount`.
    """

    base: float
    slope: float
    highest: float
    sharpness: float  # a membership's log odds, for each unit of mean gain
    rare_discount: float = 0

    def gains(self, probabilities: Floats, zipf: Floats) -> Floats:
        """(sets, n, n): each pair's probability less the threshold, and 0 on the diagonal.

        `zipf` is each target's frequency, or 0 if that is unknown.
        """
        n = probabilities.shape[1]
        means = (probabilities.sum(axis=2).sum(axis=1) - n) / max(n * (n - 1), 1)
        rarity = np.clip((_COMMON_ZIPF - zipf) / (_COMMON_ZIPF - _RARE_ZIPF), 0, 1) * (zipf > 0)
        thresholds = np.minimum(self.base + self.slope * means, self.highest)
        thresholds -= self.rare_discount * rarity
        gains: Floats = (probabilities - thresholds[:, None, None]) * (1 - np.eye(n, dtype="f4"))
        return gains


class Fitted(NamedTuple):
    granularity: Granularity
    importance: dict[str, float]  # the weight of each of `weights.importance_features`

    def save(self) -> None:
        values = {"granularity": self.granularity._asdict(), "importance": self.importance}
        FITTED_FILE.write_text(json.dumps(values, indent=2) + "\n")
        load_fitted.cache_clear()


@cache
def load_fitted() -> Fitted:
    values = json.loads(FITTED_FILE.read_text())
    return Fitted(Granularity(**values["granularity"]), values["importance"])
