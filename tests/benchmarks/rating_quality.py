"""Held-out figures for the score, the relation and the style: a model is trained for each fold.

python tests/benchmarks/rating_quality.py DATA [pairs] [style] [sheet] [rescoring]
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from sensedb.labels import EQUIVALENCE, EXCLUSION, PARTS_OF_SPEECH
from sensedb_build.annotate.features import Describer
from sensedb_build.annotate.known import without_own_rows
from sensedb_build.annotate.model import load_rating_model
from sensedb_build.annotate.rater import number_terms
from sensedb_build.evaluate.ratings import evaluate_pairs
from sensedb_build.evaluate.ratings_metrics import fold_of, ranking_measures
from sensedb_build.evaluate.ratings_style import evaluate_style
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.run.workers import limit_cores
from sensedb_build.select.rescore import rescore
from sensedb_build.sources import embed
from training import ratings, style, usage
from training.known_senses import english_sheet
from training.senses_data import is_reserved
from training.sheet_examples import sheet_pairs

FOLDS = 5


def pairs(data):
    examples = ratings.gather_examples(data)
    rows = (ratings.rows_without_fold(examples.pairs, fold, FOLDS) for fold in range(FOLDS))
    return evaluate_pairs(data, None, FOLDS, [ratings.fit(examples, each) for each in rows])


def styles(data):
    examples = style.gather_examples(data)
    fold = fold_of(examples.texts, FOLDS)
    return evaluate_style(data, [style.fit(examples, fold != n) for n in range(FOLDS)])


def reserved_pairs():
    """The reserved lemmas' pairs, less those that training saw the other way round."""
    sheet = english_sheet()
    seen = {(pair.other, pair.word) for pair in sheet_pairs(sheet, reserved=False)}
    return [p for p in sheet_pairs(sheet, reserved=True) if (p.word, p.other) not in seen]


def sheet(data):
    """The shipped model on the reserved lemmas, with each one's own rows withheld."""
    tested = reserved_pairs()
    terms, ids = number_terms([(pair.word, pair.other) for pair in tested])
    pos = np.array([PARTS_OF_SPEECH.index(pair.pos) for pair in tested], np.int8)
    described = Describer(gather_evidence(terms, *embed(terms, None)))(ids, pos)
    every = np.ones(len(tested), bool)
    described = described._replace(features=without_own_rows(described.features, every))
    rated = load_rating_model()(described, np.zeros_like(pos), np.flatnonzero(every))
    return {"sheet": by_kind([pair.kind for pair in tested], rated.score, rated.relation)}


def rescoring(data):
    """The edition's candidates for the reserved lemmas whose rows are withheld."""
    withheld, known = usage.withheld_senses()
    graph, evidence = usage.english_candidates(known)
    listed, removed = usage.sheet_lists(key for key in withheld if is_reserved(key[0]))
    table = {}
    for name, each in ("rated", graph), ("rescored", rescore(graph, evidence, known)):
        rows, is_listed = usage.labelled_rows(each, listed)
        wrong = each.score[usage.labelled_rows(each, removed, removed)[0]]
        right = each.score[rows[is_listed]]
        found = ranking_measures(each.row_entry[rows], each.score[rows], 5 * is_listed)
        table[name] = {
            "entries": len(np.unique(each.row_entry[rows])),
            **{measure: found[measure] for measure in ("ap@3", "p@1", "p@5")},
            "listed at 3 or more": np.mean(right >= 3),
            "removed at 3 or more": np.mean(wrong >= 3),
        }
    return {"rescoring": table}


def by_kind(kinds, score, relation):
    """`auc` is the chance that a synonym or a near word outscores a word of the kind."""
    kinds = np.array(kinds)
    is_listed = np.isin(kinds, ["synonym", "near"])
    table = {}
    for kind in np.unique(kinds):
        chosen = kinds == kind
        table[kind] = {
            "pairs": chosen.sum(),
            "score": score[chosen].mean(),
            "equivalence": np.mean(relation[chosen] == EQUIVALENCE),
            "exclusion": np.mean(relation[chosen] == EXCLUSION),
        }
        if not is_listed[chosen].any():
            table[kind]["auc"] = roc_auc_score(
                is_listed[is_listed | chosen], score[is_listed | chosen]
            )
    return table


if __name__ == "__main__":
    parts = {"pairs": pairs, "style": styles, "sheet": sheet, "rescoring": rescoring}
    with limit_cores(None):
        for part in sys.argv[2:] or parts:
            for title, table in parts[part](Path(sys.argv[1])).items():
                print(title)
                for row, measures in table.items():
                    print(f"  {row}:", *(f"{k} {v:.3f}" for k, v in measures.items()), flush=True)
