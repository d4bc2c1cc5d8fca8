"""`sensedb lookup`, `tree` and `paraphrases`."""

from typing import Annotated

import typer

from sensedb import Paraphrase
from sensedb.cli.drawing import tree_lines
from sensedb.cli.lookup import show_senses
from sensedb.cli.options import (
    Db,
    Exact,
    Json,
    K,
    Level,
    Limit,
    Method,
    MinMembership,
    MinScore,
    Pos,
    Relations,
    Style,
    Word,
    open_database,
)
from sensedb.cli.output import print_json, print_table, report_unknown


def lookup(
    words: Annotated[
        list[str],
        typer.Argument(metavar="WORD", help="Words, or - to read one a line from the input."),
    ],
    pos: Pos = None,
    method: Method = None,
    k: K = None,
    level: Level = None,
    min_membership: MinMembership = 0,
    min_score: MinScore = None,
    exact: Exact = False,
    db: Db = None,
    json: Json = False,
) -> None:
    """Show the senses of words.

    Each sense has its id, its share of the word, any definition and example, and its members. In an
    induced sense, a member that stands in several has its membership beside it. The exit status is
    1 if no word has a sense.

    Example: sensedb lookup bug --pos n
    """
    show_senses(
        words,
        pos=pos,
        method=method,
        k=k,
        level=level,
        min_membership=min_membership,
        min_score=min_score,
        exact=exact,
        db=db,
        json=json,
    )


def tree(word: Word, pos: Pos = None, db: Db = None, json: Json = False) -> None:
    """Show how a word's senses divide, coarse to fine.

    This is the HGFC tree. A sense that stays whole through several levels is drawn once;
    the JSON has every level.

    Example: sensedb tree bug --pos n
    """
    with open_database(db) as database:
        entries = dict.fromkeys((sense.word, sense.pos) for sense in database.senses(word, pos))
        roots = [root for entry in entries if (root := database.tree(*entry))]
        if not roots:
            report_unknown(database, word, pos)
            raise typer.Exit(1)
    for root in roots:
        if json:
            print_json(root)
        else:
            print("\n".join(tree_lines(root)))


def paraphrases(
    word: Word,
    pos: Pos = None,
    min_score: MinScore = None,
    relations: Relations = None,
    style: Style = None,
    limit: Limit = None,
    exact: Exact = False,
    db: Db = None,
    json: Json = False,
) -> None:
    """List a word's paraphrases, best first.

    --style keeps the half that is most in that style, and sorts by it. Exclusions, such as
    opposites, come only when --relations names them.

    Example: sensedb paraphrases buy --pos v --style formal --limit 5
    """
    with open_database(db) as database:
        found = database.paraphrases(
            word,
            pos,
            min_score=min_score,
            relations=relations or None,
            style=style,
            limit=limit,
            exact=exact,
        )
        if not found:
            report_unknown(database, word, pos)
            raise typer.Exit(1)
    if json:
        for paraphrase in found:
            print_json(paraphrase)
    else:
        print_table(["word", "pos", "paraphrase", *Paraphrase._fields[3:]], found)
