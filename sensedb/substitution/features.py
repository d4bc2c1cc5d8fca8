"""The features of senses and of candidates, for a batch of occurrences laid end to end."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from sensedb.network import Floats
from sensedb.substitution.candidates import PAIR_FEATURES, ROLES, WORD_FEATURES
from sensedb.substitution.context import NEAR, Ints, bag_weights, context_model, decode
from sensedb.substitution.reader import WIDE, Occurrence, Reader
from sensedb.substitution.runs import Runs
from sensedb.substitution.senses import CUES
from sensedb.vectors import MISSING, unit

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
_NEARBY, _BESIDE = slice(WIDE - 3, WIDE + 4), slice(WIDE - 1, WIDE + 2, 2)
# A token's weight in the topic of a gap halves at this distance from it.
_NEARNESS = np.array([d and 6 / (6 + abs(d)) for d in range(-WIDE, WIDE + 1)], np.float32)

# More fits for each candidate, and more features for each sense, from a language model.
Evidence = Callable[[Reader, Sequence[Occurrence]], tuple[Floats, Floats]]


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
        self.entries = reader.all_candidates([one.reading.entry for one in occurrences])
        self.candidates = Runs.of([len(entry.texts) for entry in self.entries])
        self.senses = Runs.of([len(entry.members) for entry in self.entries])
        self._has_context = np.array([[o.target.has_context] for o in occurrences], np.float32)
        model, self._codes = context_model(), np.array([one.codes for one in occurrences])
        self._expectations = model.predict(self._codes[:, WIDE - NEAR : WIDE + NEAR + 1])
        rows = decode(self._codes)[0]
        rows[:, WIDE] = MISSING
        distinct, places = np.unique(rows, return_inverse=True)
        self._vectors = model.vectors[distinct].take(places, axis=0)  # of each one's tokens
        self._weights = bag_weights(rows)
        self._topics = unit(((self._weights * _NEARNESS)[:, None] @ self._vectors)[:, 0])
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
        firsts, lasts = np.concatenate([entry.ends for entry in self.entries]).T
        before, after = self.candidates.spread(
            model.lemma_ids[decode(self._codes[:, _BESIDE])[1]]
        ).T
        left, right = model.association(before, firsts), model.association(lasts, after)
        return np.column_stack([np.concatenate(products), left[0], right[0], left[1], right[1]])

    def sense_features(self) -> Floats:
        """(senses, SENSE_FEATURES and any evidence)."""
        senses = [entry.senses for entry in self.entries]
        spread = self.senses.spread
        bags = np.concatenate([one.bags for one in senses])
        pairs = zip(senses, self._vectors, strict=True)
        cosines = np.concatenate(
            [one.cues.reshape(-1, bags.shape[2]) @ vectors.T for one, vectors in pairs]
        ).reshape(len(bags), 2, CUES, -1)
        best = reduce(np.maximum, cosines.transpose(2, 0, 1, 3))  # (senses, 2, tokens)
        related = (best[:, 0] - _RELATED).clip(0)
        alike = (best - _ALIKE).clip(0) * spread(self._weights)[:, None]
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
        beside, codes = self._vectors[:, _BESIDE], self._codes[:, WIDE - 1 : WIDE + 2]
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
        by_sense = Runs.of(self.senses.spread(self.candidates.sizes))
        is_option = np.concatenate([entry.memberships.ravel() for entry in self.entries]) > 0
        is_option[by_sense.starts] = True
        cells = np.flatnonzero(is_option)
        rows = (
            cells
            + by_sense.spread(self.senses.spread(self.candidates.starts) - by_sense.starts)[cells]
        )
        roles = np.concatenate([entry.roles.reshape(-1, len(ROLES)) for entry in self.entries])
        features = candidate_features.take(rows, axis=0)
        features[:, _ROLE_COLUMNS] = _with_log_share(roles.take(cells, axis=0))
        return Options(
            Runs.of(np.add.reduceat(is_option, by_sense.starts, dtype=int)), rows, features
        )


def _with_log_share(roles: Floats) -> Floats:
    return np.hstack([roles, np.log(roles[:, [ROLES.index("share")]] + _LEAST_SHARE)])
