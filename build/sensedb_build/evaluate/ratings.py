"""Scores and relations against people's judgements, beside the baselines that the data allows."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import RidgeCV

from sensedb.labels import INDEPENDENT, RELATIONS
from sensedb_build.annotate import Rater, Ratings
from sensedb_build.annotate.features import Describer
from sensedb_build.annotate.model import RatingModel, load_rating_model, sums_and_differences
from sensedb_build.annotate.rater import number_terms
from sensedb_build.evaluate import ratings_metrics as metrics
from sensedb_build.evaluate.ratings_data import Judged, read_entailments, read_ratings
from sensedb_build.evaluate.ratings_metrics import Table, fold_of
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.sources import embed
from sensedb_build.tables import UNKNOWN, Floats, Ints

OURS, NO_VECTORS = "sensedb", "sensedb, no embeddings"


class Sample:
    """Judged pairs, ready to be rated as `sensedb rate` rates them."""

    def __init__(self, pairs: Sequence[Judged], embeddings: Path | None) -> None:
        self.phrases = [pair.phrase for pair in pairs]
        self.values = np.array([pair.value for pair in pairs], np.float32)
        terms, self.ids = number_terms([pair[:2] for pair in pairs])
        self.evidence = gather_evidence(terms, *embed(terms, embeddings))
        bare = replace(self.evidence, vectors=np.zeros((len(terms), 1), np.float32))
        self.raters = {OURS: Rater(self.evidence), NO_VECTORS: Rater(bare)}

    def by_fold(self, models: Sequence[RatingModel]) -> dict[str, Ratings]:
        """Rate each pair with the model of its fold."""
        folds = fold_of(self.phrases, len(models))
        rows = [np.flatnonzero(folds == fold) for fold in range(len(models))]
        back = np.argsort(np.concatenate(rows))
        found = {}
        for name, rater in self.raters.items():
            parts = [
                rater.rate(*self.ids[:, each], model=model)
                for each, model in zip(rows, models, strict=True)
            ]
            found[name] = Ratings(
                *(np.concatenate(field)[back] for field in zip(*parts, strict=True))
            )
        return found

    def baselines(self) -> dict[str, Floats]:
        """The paper's, with the shipped dictionaries in place of its bitexts."""
        (left, right), evidence = self.ids, self.evidence
        pivoted = evidence.forward[left].multiply(evidence.backward[right]).sum(axis=1)
        return {
            "embedding cosine": (evidence.vectors[left] * evidence.vectors[right]).sum(axis=1),
            "p(e2|e1)": pivoted / np.maximum(evidence.forward.sum(axis=1)[left], 1),
            "random": np.random.default_rng(0).random(len(left), np.float32),
        }

    def features(self) -> Floats:
        pos = np.full(len(self.values), UNKNOWN, np.int8)
        features = Describer(self.evidence)(self.ids, pos).features
        return np.concatenate(sums_and_differences(features, list(features))).T


def evaluate_pairs(
    data: Path, embeddings: Path | None, folds: int, models: Sequence[RatingModel] = ()
) -> dict[str, Table]:
    """Test the shipped model. `folds` are those of the ridge regression beside it.

    With a model for each fold, those are tested instead, except on `wiki-sample`.
    """
    judged = read_ratings(data, "ppdb"), read_ratings(data, "wiki"), read_entailments(data)
    ppdb, wiki, entailment = (Sample(pairs, embeddings) for pairs in judged)
    models = models or [load_rating_model()]

    ridge_scores, ridge_wiki = _ridge(ppdb, wiki, folds)
    scores = {name: ratings.score for name, ratings in ppdb.by_fold(models).items()}
    scores |= {"ridge regression": ridge_scores} | ppdb.baselines()
    ranked = {name: rater.rate(*wiki.ids).score for name, rater in wiki.raters.items()}
    ranked |= {"ridge regression": ridge_wiki} | wiki.baselines()

    labelled = entailment.values.astype(np.int8)
    related = entailment.by_fold(models)
    relations = {name: ratings.relation for name, ratings in related.items()}
    relations["always independent"] = np.full_like(labelled, INDEPENDENT)
    return {
        "score": {
            name: {"spearman": metrics.spearman(score, ppdb.values)}
            for name, score in scores.items()
        },
        "ranking": {
            name: metrics.ranking_measures(wiki.phrases, score, wiki.values)
            for name, score in ranked.items()
        },
        "entailment": {
            name: metrics.relation_measures(relation, labelled)
            for name, relation in relations.items()
        },
        "calibration": _calibration(related[OURS].probabilities, labelled),
    }


def _ridge(ppdb: Sample, wiki: Sample, folds: int) -> tuple[Floats, Floats]:
    """The paper's model on our features: held-out scores for `ppdb`, and scores for `wiki`."""
    features, fold = ppdb.features().astype(np.float64), fold_of(ppdb.phrases, folds)
    ridge, scores = RidgeCV(alphas=(0.1, 1, 10, 100)), np.empty_like(ppdb.values)
    for tested in (fold == number for number in np.unique(fold)):
        scores[tested] = ridge.fit(features[~tested], ppdb.values[~tested]).predict(
            features[tested]
        )
    return scores, ridge.fit(features, ppdb.values).predict(wiki.features())


def _calibration(probabilities: Floats, labelled: Ints) -> Table:
    return {
        name: {
            "predicted": float(probabilities[:, relation].mean()),
            "observed": float(np.mean(labelled == relation)),
            "error": metrics.calibration_error(probabilities[:, relation], labelled == relation),
        }
        for relation, name in enumerate(RELATIONS)
    }
