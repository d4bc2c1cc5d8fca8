"""`sensedb eval substitutes`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from sensedb import Database, UsageError
from sensedb.cli.options import Db, Json, open_database
from sensedb.cli.output import print_json, print_table
from sensedb.cli.substitute import Ranker


def substitutes(
    sentences: Annotated[
        Path,
        typer.Argument(
            metavar="SENTENCES",
            help="Rows in SemEval's or TWSI's format, or SWORDS's .json.gz file.",
        ),
    ],
    gold: Annotated[
        Path | None,
        typer.Argument(
            metavar="GOLD",
            help="SemEval's answers or TWSI's inventory. By default, SENTENCES with the suffix "
            ".gold; or for NAME-contexts.tsv, NAME-inventory.tsv.",
        ),
    ] = None,
    ranker: Ranker = "static",
    db: Db = None,
    json: Json = False,
) -> None:
    """Score substitutes against SemEval-2007, CoInCo or SWORDS, or senses against TWSI.

    For SemEval and CoInCo it reports best, oot, their mode variants, P@1, GAP and recall. For
    SWORDS, F at 10 and how well confidence holds. For TWSI, how often the sense is right.

    Example: sensedb eval substitutes semeval-trial.tsv semeval-trial.gold
    """
    with open_database(db) as database:
        scores = _score(database, sentences, gold, ranker)
    if json:
        print_json(scores)
    else:
        print_table(scores._fields, [scores])


def _score(db: Database, sentences: Path, gold: Path | None, ranker: str) -> Any:
    from sensedb_build.evaluate.inventory import is_inventory, read_inventory
    from sensedb_build.evaluate.substitutes import ranked, score_rankings
    from sensedb_build.evaluate.substitutes_data import read_items
    from sensedb_build.evaluate.substitutes_senses import read_contexts, score_senses
    from sensedb_build.evaluate.substitutes_swords import read_swords, score_swords

    if sentences.name.endswith((".json", ".json.gz")):
        if gold:
            raise UsageError("SWORDS's file holds its own answers: give no GOLD")
        judged = read_swords(sentences)
        return score_swords(judged, ranked(db, [one.item for one in judged], ranker))
    if not gold and sentences.stem.endswith("contexts"):
        gold = sentences.with_stem(sentences.stem.removesuffix("contexts") + "inventory")
    gold = gold or sentences.parent / f"{sentences.stem}.gold"
    if is_inventory(gold):
        inventory = read_inventory(gold)
        return score_senses(db, read_contexts(sentences, inventory), inventory, ranker)
    items = read_items(sentences, gold)
    rankings = ranked(db, items, ranker)
    return score_rankings(items, ([one.lemma for one in found] for found in rankings))
