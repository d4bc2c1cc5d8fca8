"""`sensedb eval ratings`: the score, entailment, style and MVLSA against people's judgements."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sensedb.cli.options import Json
from sensedb.cli.output import bold, print_json, print_table
from sensedb_build.cli.rate import Embeddings

_TITLES = {
    "score": "Spearman's rho on ppdb-sample, which sensedb learned from; the ridge's is held out",
    "ranking": "Ranking on wiki-sample, never trained on; @3 is a rating of 3 or more, p@5 a depth",
    "entailment": "Entailment F1, on pairs that sensedb learned from",
    "calibration": "Each relation's mean probability, its share of the labels, and the binned gap",
    "style": "Pairwise accuracy of style; sensedb learned the ratings of many of these phrases",
    "mvlsa": "SimLex-999: MVLSA, then each view alone",
}


class Part(StrEnum):
    PAIRS = "pairs"
    STYLE = "style"
    MVLSA = "mvlsa"


def ratings(
    data: Annotated[
        Path,
        typer.Argument(
            metavar="DATA", help="A folder of research data, laid out as docs/training.md says."
        ),
    ],
    only: Annotated[
        list[Part] | None,
        typer.Option(
            help="Evaluate only this; pairs is the score and entailment. May be repeated."
        ),
    ] = None,
    folds: Annotated[
        int, typer.Option(min=2, max=20, help="Folds of cross-validation for the ridge baseline.")
    ] = 5,
    embeddings: Embeddings = None,
    alignments: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="A language for MVLSA, in place of the folder's own."),
    ] = None,
    json: Json = False,
) -> None:
    """Score the predicted annotations against people's judgements, beside baselines.

    This tests the shipped models, which learned from most of the public data. For held-out
    figures, give it other judgements in the same layout, or see docs/quality.md.

    Example: sensedb eval ratings data --only style
    """
    from sensedb_build.evaluate.ratings import evaluate_pairs
    from sensedb_build.evaluate.ratings_mvlsa import evaluate_mvlsa
    from sensedb_build.evaluate.ratings_style import evaluate_style
    from sensedb_build.run.workers import limit_cores

    folder = data.resolve().parent if (data / "ppdb-sample.tsv").exists() else data
    evaluations = {
        Part.PAIRS: lambda: evaluate_pairs(folder, embeddings, folds),
        Part.STYLE: lambda: evaluate_style(folder),
        Part.MVLSA: lambda: evaluate_mvlsa(folder, embeddings, alignments or ()),
    }
    tables: dict[str, object] = {}
    with limit_cores(None):
        for part in dict.fromkeys(only or Part):
            found = evaluations[part]()
            tables |= found
            for name, table in () if json else found.items():
                print(bold(_TITLES[name]))
                rows = [[row, *(f"{n:.3f}" for n in table[row].values())] for row in table]
                print_table(["", *next(iter(table.values()))], rows)
                print(flush=True)
    if json:
        print_json(tables)
