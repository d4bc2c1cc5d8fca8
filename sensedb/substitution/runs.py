"""Rows of many things laid end to end, so that one array operation serves a whole batch."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensedb.network import Floats
from sensedb.substitution.context import Ints


class Runs(NamedTuple):
    """Consecutive runs of rows."""

    sizes: Ints
    starts: Ints

    @classmethod
    def of(cls, sizes: Sequence[int] | Ints) -> "Runs":
        counts = np.array(sizes)
        return cls(counts, counts.cumsum() - counts)

    @property
    def spans(self) -> list[slice]:
        return list(map(slice, self.starts.tolist(), (self.starts + self.sizes).tolist()))

    def split(self, values: Any) -> list[Any]:
        return [values[span] for span in self.spans]

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """Repeat each run's value for each of its rows."""
        return values.repeat(self.sizes, axis=0)

    def log_softmax(self, logits: Floats) -> Floats:
        logits = logits - self.spread(np.maximum.reduceat(logits, self.starts))
        totals = np.add.reduceat(np.exp(logits), self.starts)
        return np.asarray(logits - self.spread(np.log(totals)))
