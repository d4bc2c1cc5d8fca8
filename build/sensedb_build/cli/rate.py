"""`sensedb rate`: PPDB 2.0's annotations for a list of pairs."""

from pathlib import Path
from typing import Annotated

import typer

from sensedb.cli.options import Json
from sensedb.cli.output import print_json, printable
from sensedb.export.text import as_text
from sensedb_build.cli.cluster import Language
from sensedb_build.cli.process import prepare_process, running_models, without_pandas

Embeddings = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="Word vectors, or a folder with an ONNX encoder, in place of the default encoder.",
    ),
]


def rate(
    pairs: Annotated[
        Path,
        typer.Argument(metavar="PAIRS", help="phrase<TAB>paraphrase lines; - for standard input."),
    ],
    embeddings: Embeddings = None,
    language: Language = None,
    json: Json = False,
) -> None:
    """Score pairs from 1 to 5, name their relation, and give the paraphrase's style.

    Prints a header, then a tab-separated line for each pair, in order. With --json, each pair
    also has the probability of every relation.

    Example: printf 'hot\\tcold\\nbuy\\tpurchase\\n' | sensedb rate -
    """
    prepare_process()
    with without_pandas():
        from sensedb_build.annotate.listed import Rated, rate_file

    with running_models():
        results = rate_file(pairs, embeddings, language)
    if not json:
        print(*Rated._fields[:-1], sep="\t")
    for result in results:
        if json:
            print_json(result)
        else:
            print("\t".join(_cell(value) for value in result[:-1]))


def _cell(value: object) -> str:
    """A tab or a line break inside a quoted cell would shift the columns after it.

    A spreadsheet drops leading quotation marks before it looks for a formula.
    """
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.3f}"
    text = printable(" ".join(str(value).replace("\t", " ").splitlines()))
    bare = text.lstrip('" ')
    return text if as_text(bare) == bare else f"'{text}"
