"""`sensedb page`."""

import typer

from sensedb.cli.destination import Output, destination
from sensedb.cli.options import Db, Exact, Pos, Word, open_database
from sensedb.cli.output import report_unknown
from sensedb.page.word import word_page


def page(
    word: Word, output: Output = None, pos: Pos = None, exact: Exact = False, db: Db = None
) -> None:
    """Write an HTML page of a word's senses.

    The page stands alone. It has the senses as a thesaurus entry, a slider from coarse to fine,
    their tree, and a heat map of how alike their members are.

    Example: sensedb page bug -o bug.html
    """
    with open_database(db) as database:
        senses = database.senses(word, pos, exact=exact)
        if not senses:
            report_unknown(database, word, pos)
            raise typer.Exit(1)
        with destination(output) as stream:
            stream.write(word_page(database, senses))
