"""MVLSA on SimLex-999, beside each of its views alone."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sensedb_build.annotate.mvlsa import graph_view, mvlsa, reduce_view, translation_views
from sensedb_build.evaluate.ratings_data import read_simlex
from sensedb_build.evaluate.ratings_metrics import Measures, Table, spearman
from sensedb_build.run.workers import in_threads
from sensedb_build.sources import embed, input_files, read_alignments, read_pairs
from sensedb_build.tables import Tally

_ALIGNMENTS = ("europarl", "moses-de.lex.f2e")


def evaluate_mvlsa(
    data: Path, embeddings: Path | None, alignments: Sequence[str] = ()
) -> dict[str, Table]:
    """The views are PPDB's lexical pairs, each language, and the embeddings.

    A SimLex pair that a view does not cover counts, with a cosine of 0.
    """
    simlex = read_simlex(data)
    pairs = read_pairs([data / "ppdb" / "xxxl-lexical-pairs.tsv"], Tally())
    terms = sorted({*pairs.terms, *(word for pair in simlex for word in pair[:2])})
    index = {term: number for number, term in enumerate(terms)}
    ids = np.array([index[term] for term in pairs.terms])

    views = {"paraphrase graph": graph_view(ids[pairs.left], ids[pairs.right], len(terms))}
    for spec in alignments or [str(data / "alignments" / name) for name in _ALIGNMENTS]:
        [view] = translation_views(terms, read_alignments([spec], Tally()))
        views[input_files(spec)[0].name] = view
    views["embeddings"] = embed(terms, embeddings)[0]
    reduced = dict(zip(views, in_threads(reduce_view, views.values()), strict=True))

    tested = np.array([[index[word] for word in pair[:2]] for pair in simlex]).T
    rated = np.array([pair.value for pair in simlex], np.float32)

    def measure(*names: str) -> Measures:
        left, right = mvlsa([reduced[name] for name in names], len(terms))[tested]
        return {
            "spearman": spearman((left * right).sum(axis=1), rated),
            "coverage": float(np.mean(left.any(axis=1) & right.any(axis=1))),
        }

    table = {"MVLSA": measure(*list(views)[:-1]), "MVLSA with embeddings": measure(*views)}
    return {"mvlsa": table | {name: measure(name) for name in views}}
