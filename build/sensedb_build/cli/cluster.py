"""`sensedb cluster`: given lists of candidates, grouped by sense."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sensedb.cli.options import Json
from sensedb.cli.output import print_json, printable
from sensedb.export.text import cluster_line
from sensedb_build.cli.process import prepare_process, running_models

if TYPE_CHECKING:
    from sensedb_build.induce import ClusterSettings

SIMILARITIES = "learned, ppdb, ppdb-cosine, ppdb-js, translations or distributional"

Preset = Annotated[
    str, typer.Option(metavar="NAME", help="default, or the paper's 'spectral*' or 'hgfc*'.")
]
Method = Annotated[str | None, typer.Option(metavar="NAME", help="hgfc or spectral.")]
Similarity = Annotated[str | None, typer.Option(metavar="NAME", help=f"Cluster on {SIMILARITIES}.")]
KSimilarity = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The similarity that chooses the number of senses."),
]
Entailment = Annotated[
    bool | None,
    typer.Option("--entailment/--no-entailment", help="Weight pairs by 1 - p(independent)."),
]
Embeddings = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Word vectors, or an ONNX encoder's folder. Needs no network."
    ),
]
Language = Annotated[
    str | None,
    typer.Option(metavar="CODE", help="The words' language, such as de or fr. By default en."),
]
Alignments = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILES", help="One language's table, dictionary or bitext. Repeat it for each."
    ),
]


def cluster_settings(
    preset: str,
    method: str | None,
    similarity: str | None,
    k_similarity: str | None,
    entailment: bool | None,
) -> "ClusterSettings":
    from sensedb_build.induce.settings import parse_settings

    return parse_settings(
        preset=preset,
        method=method,
        similarity=similarity,
        k_similarity=k_similarity,
        entailment=entailment,
    )


def cluster(
    sets: Annotated[
        Path,
        typer.Argument(metavar="SETS", help="`word.pos :: a b c_d` lines; - for standard input."),
    ],
    preset: Preset = "default",
    method: Method = None,
    similarity: Similarity = None,
    k_similarity: KSimilarity = None,
    entailment: Entailment = None,
    embeddings: Embeddings = None,
    alignments: Alignments = None,
    language: Language = None,
    json: Json = False,
) -> None:
    """Group each line's candidates by the senses of its word.

    Prints one cluster a line in the same form, with every candidate spelled as given.

    Example: echo 'coach.n :: trainer tutor mentor bus carriage' | sensedb cluster -
    """
    prepare_process()
    from sensedb_build.induce import cluster_sets, set_evidence
    from sensedb_build.resources.detection import in_given_language
    from sensedb_build.sources import read_word_lists

    settings = cluster_settings(preset, method, similarity, k_similarity, entailment)
    lists = read_word_lists(sets)
    texts = (text for word, _, words in lists for text in (word, *words))
    with running_models(), in_given_language(language, texts):
        clusters = cluster_sets(lists, settings, set_evidence(lists, embeddings, alignments or ()))
    for line in clusters:
        if json:
            print_json(line)
        else:
            sys.stdout.write(printable(cluster_line(*line)))
