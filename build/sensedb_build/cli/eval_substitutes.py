"""`sensedb eval substitutes`."""

from pathlib import Path
from typing import Annotated

import typer

from sensedb.cli.options import Db, Json, open_database
from sensedb.cli.output import print_json, print_table
from sensedb.cli.substitute import Ranker


def substitutes(
    sentences: Annotated[
        Path,
        typer.Argument(
            metavar="SENTENCES", help="Rows of word.pos, id, token index and tokenised sentence."
        ),
    ],
    gold: Annotated[
        Path | None,
        typer.Argument(
            metavar="GOLD",
            help="Lines of `word.pos id :: substitute count; ...`. "
            "By default, SENTENCES with the suffix .gold.",
        ),
    ] = None,
    ranker: Ranker = "static",
    db: Db = None,
    json: Json = False,
) -> None:
    """Score substitutes against SemEval-2007's or CoInCo's answers.

    Reports best, oot, their mode variants, P@1, GAP and the recall of all the candidates,
    as percentages.

    Example: sensedb eval substitutes semeval-trial.tsv semeval-trial.gold
    """
    from sensedb_build.evaluate.substitutes import ranked_lemmas, score_rankings
    from sensedb_build.evaluate.substitutes_data import read_items

    items = read_items(sentences, gold or sentences.parent / f"{sentences.stem}.gold")
    with open_database(db) as database:
        scores = score_rankings(items, (ranked_lemmas(database, item, ranker) for item in items))
    if json:
        print_json(scores)
    else:
        print_table(scores._fields, [scores])
