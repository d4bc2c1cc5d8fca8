"""`sensedb synonyms`."""

import typer

from sensedb.cli.options import Context, Db, Json, Offset, Pos, Word, open_database
from sensedb.cli.output import print_json, printable, report_unknown, warn


def synonyms(
    word: Word,
    pos: Pos = None,
    context: Context = None,
    offset: Offset = None,
    db: Db = None,
    json: Json = False,
) -> None:
    """List the words that mean just the same as a word, one a line.

    They are those of its commonest sense, or of its sense in the context. Many senses have none,
    and the exit status is then 1.

    Example: sensedb synonyms buy --pos v
    """
    with open_database(db) as database:
        found = database.synonyms(word, pos, context=context, offset=offset)
        if not found:
            if database.senses(word, pos):
                warn(f"No exact synonym for {word!r}. `sensedb lookup` shows looser paraphrases.")
            else:
                report_unknown(database, word, pos)
            raise typer.Exit(1)
    for text in found:
        if json:
            print_json(text)
        else:
            print(printable(text))
