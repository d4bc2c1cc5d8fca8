"""The features of senses and of candidates, for a batch of occurrences laid end to end."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensedb.network import Floats
from sensedb.substitution.candidates import PAIR_FEATURES, ROLES, WORD_FEATURES, Candidates
from sensedb.substitution.context import Ints, context_model
from sensedb.substitution.reader import WIDE, Occurrence, Reader
from sensedb.substitution.senses import CUES
from sensedb.vectors import unit

# How well a candidate suits the context: by the predictor, by topic, and beside its neighbours.
FITS = ("fit", "topic", "left pmi", "right pmi", "left count", "right count")
# How well a sense's own texts suit the context. They are 0 for an induced sense, which has none.
DESCRIPTION_FEATURES = (
    *("described", "definition", "example", "topics"),
    *("most related to topics", "related to topics", "nearby related to topics"),
    *("like topics", "like description", "nearby like topics", "nearby like description"),
    *("like example's slot", "like example's left", "like example's right"),
    *("example's left", "example's form", "example's right"),
)
SENSE_FEATURES = (
    *("log weight", "log size"),
    *DESCRIPTION_FEATURES,
    *(f"members' {name}" for name in FITS),
    *WORD_FEATURES,
)
CANDIDATE_FEATURES = (
    *PAIR_FEATURES,
    *ROLES,
    "log share",
    *(f"relative {name}" for name in FITS),
    *(f"word's {name}" for name in FITS),
    "context",
)
# The cosines from which a word of the context is related to one of a sense's, and much like it.
_RELATED, _ALIKE = 0.3, 0.6
_LEAST_SHARE = 0.005
_ROLE_COLUMNS = slice(len(PAIR_FEATURES), CANDIDATE_FEATURES.index("log share") + 1)
_NEARBY = slice(WIDE - 3, WIDE + 4)

# More fits for each candidate, and more features for each sense, from a language model.
Evidence = Callable[[Reader, Sequence[Occurrence]], tuple[Floats, Floats]]


class Runs(NamedTuple):
    """Consecutive runs of rows, one for each occurrence."""

    sizes: Ints
    starts: Ints

    @classmethod
    def of(cls, sizes: Sequence[int]) -> "Runs":
        return cls(np.array(sizes), np.cumsum([0, *sizes[:-1]]))

    def split(self, values: Any) -> list[Any]:
        starts = self.starts.tolist()
        return [values[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """Repeat each run's value for each of its rows."""
        return values.repeat(self.sizes, axis=0)

    def log_softmax(self, logits: Floats) -> Floats:
        logits = logits - self.spread(np.maximum.reduceat(logits, self.starts))
        totals = np.add.reduceat(np.exp(logits), self.starts)
        return np.asarray(logits - self.spread(np.log(totals)))


class Options(NamedTuple):
    """The candidates of each sense in a batch. A candidate may be an option in several senses."""

    runs: Runs  # one for each sense, which starts with the word itself
    rows: Ints  # among the batch's candidates
    features: Floats  # the candidate's, with its roles in this sense alone


class Batch:
    """Occurrences, with the fits of their candidates."""

    def __init__(
        self, reader: Reader, occurrences: Sequence[Occurrence], evidence: Evidence | None = None
    ) -> None:
        self.occurrences = occurrences
        self.entries: list[Candidates] = [reader.candidates(o.reading.entry) for o in occurrences]
        self.candidates = Runs.of([len(entry.texts) for entry in self.entries])
        self.senses = Runs.of([len(entry.members) for entry in self.entries])
        self._has_context = np.array([[o.target.has_context] for o in occurrences], np.float32)
        self._expectations = np.array([o.expectation for o in occurrences])
        self._topics = np.array([o.topic for o in occurrences])
        self._fits = self._static_fits() * self.candidates.spread(self._has_context)
        self._sense_evidence = []
        if evidence:
            fits, of_senses = evidence(reader, occurrences)
            self._fits = np.hstack([self._fits, fits])
            self._sense_evidence.append(of_senses)

    def _static_fits(self) -> Floats:
        model = context_model()
        probes = np.zeros((*self._expectations.shape, 2), np.float32)
        probes[:, :, 0], probes[:, model.slot_size :, 1] = self._expectations, self._topics
        products = [entry.targets @ one for entry, one in zip(self.entries, probes, strict=True)]
        firsts, lasts = np.concatenate([entry.ends for entry in self.entries], axis=1)
        before, after = self.candidates.spread(
            np.array([o.neighbours for o in self.occurrences], np.int32)
        ).T
        left, right = model.association(before, firsts), model.association(lasts, after)
        return np.column_stack([np.concatenate(products), left[0], right[0], left[1], right[1]])

    def sense_features(self) -> Floats:
        """(senses, SENSE_FEATURES and any evidence)."""
        senses = [entry.senses for entry in self.entries]
        spread = self.senses.spread
        bags = np.concatenate([one.bags for one in senses])
        pairs = zip(senses, self.occurrences, strict=True)
        cosines = np.concatenate([one.cues @ o.vectors.T for one, o in pairs])
        best = cosines.reshape(len(bags), 2, CUES, -1).max(axis=2)  # (senses, 2, tokens)
        related = (best[:, 0] - _RELATED).clip(0)
        alike = (best - _ALIKE).clip(0) * spread(np.array([o.weights for o in self.occurrences]))[
            :, None
        ]
        in_context = np.column_stack(
            [
                np.vecdot(bags, spread(self._topics)[:, None]),
                related.max(axis=1),
                related.sum(axis=1),
                related[:, _NEARBY].sum(axis=1),
                alike.sum(axis=2),
                alike[:, :, _NEARBY].sum(axis=2),
                self._like_examples(),
            ]
        )
        fits = zip(self.entries, self.candidates.split(self._fits), strict=True)
        return np.hstack(
            [
                np.concatenate([one.priors for one in senses]),
                in_context * spread(self._has_context),
                np.concatenate([entry.members @ values for entry, values in fits]),
                spread(np.array([one.features[0, -len(WORD_FEATURES) :] for one in self.entries])),
                *self._sense_evidence,
            ]
        )

    def _like_examples(self) -> Floats:
        """(senses, 6): how like the word's place in each sense's example its place here is.

        The first is the cosine of what the predictor expects in the two, less its mean over the
        entry's examples. Then come the cosines of the tokens before them and after them, and
        whether the token before, the word's form and the token after are the same.
        """
        runs, senses = self.senses, [entry.senses for entry in self.entries]
        expectations = np.concatenate([one.expectations for one in senses])
        cosines = np.vecdot(expectations, runs.spread(unit(self._expectations.copy())))
        is_read = (cosines != 0).astype(np.float32)
        totals, counts = (np.add.reduceat(values, runs.starts) for values in (cosines, is_read))
        beside = np.array([one.vectors[WIDE - 1 : WIDE + 2 : 2] for one in self.occurrences])
        tokens = [token for one in self.occurrences for token in one.tokens[WIDE - 1 : WIDE + 2]]
        codes = context_model().codes(tokens).reshape(-1, 3)
        return np.column_stack(
            [
                cosines - is_read * runs.spread(totals / counts.clip(1)),
                np.vecdot(np.concatenate([one.neighbours for one in senses]), runs.spread(beside)),
                np.concatenate([one.codes for one in senses]) == runs.spread(codes),
            ]
        )

    def candidate_features(self, sense_probabilities: Floats) -> Floats:
        """(candidates, CANDIDATE_FEATURES and any evidence), with the means of their roles."""
        probabilities = zip(self.entries, self.senses.split(sense_probabilities), strict=True)
        roles = [p @ entry.roles.reshape(len(p), -1) for entry, p in probabilities]
        expected = np.concatenate(roles).reshape(-1, len(ROLES))
        own = self.candidates.spread(self._fits[self.candidates.starts])
        relative = self._fits - own
        return np.hstack(
            [
                np.concatenate([entry.features for entry in self.entries]),
                _with_log_share(expected),
                relative[:, : len(FITS)],
                own[:, : len(FITS)],
                self.candidates.spread(self._has_context),
                relative[:, len(FITS) :],
                own[:, len(FITS) :],
            ]
        )

    def options(self, candidate_features: Floats) -> Options:
        counts = [entry.options.shape[1] for entry in self.entries]
        own_rows = np.concatenate([entry.options[1] for entry in self.entries])
        rows = own_rows + self.candidates.starts.repeat(counts)
        features = candidate_features[rows]
        roles = np.concatenate([entry.roles[tuple(entry.options)] for entry in self.entries])
        features[:, _ROLE_COLUMNS] = _with_log_share(roles)
        starts = np.flatnonzero(own_rows == 0)
        return Options(Runs(np.diff(starts, append=len(rows)), starts), rows, features)


def _with_log_share(roles: Floats) -> Floats:
    return np.hstack([roles, np.log(roles[:, [ROLES.index("share")]] + _LEAST_SHARE)])
