"""`sensedb eval senses`: clusters, a method or a database against gold clusters."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sensedb.cli.options import Db, Json
from sensedb.cli.output import print_json, warn
from sensedb_build.cli.cluster import (
    Alignments,
    Embeddings,
    Entailment,
    KSimilarity,
    Method,
    Preset,
    Similarity,
    cluster_settings,
)
from sensedb_build.cli.eval_senses_report import print_evaluation


class Protocol(StrEnum):
    PAPER = "paper"
    ALL = "all"
    BOTH = "both"


Gold = Annotated[
    list[Path],
    typer.Argument(
        metavar="GOLD...",
        help="Gold clusters, one `word.pos :: a b c_d` line each; an inventory like TWSI's; "
        "or `wordnet` to generate WordNet+ from NLTK's WordNet.",
    ),
]
Clusters = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Score these ready clusters. One file for each GOLD."),
]
Sets = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Cluster these candidate sets. One file for each GOLD."),
]
Protocols = Annotated[
    Protocol,
    typer.Option(
        help="With --sets: cluster only the gold's words, as the paper does, "
        "or all candidates, as a user must."
    ),
]
Baselines = Annotated[
    bool,
    typer.Option("--baselines", help="Add one cluster, one cluster a word, random and SEMCLUST."),
]
Grid = Annotated[
    bool,
    typer.Option(
        "--grid",
        help="Add the baselines and the paper's 100 configurations. Needs --sets and --alignments.",
    ),
]
PerWord = Annotated[bool, typer.Option("--per-word", help="Add each target's scores.")]
Figure = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw the results, as PNG, SVG or PDF.")
]
Sample = Annotated[
    int, typer.Option(min=1, help="How many entries of a database to score against `wordnet`.")
]
SaveGold = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Save the gold that `wordnet` generates.")
]
Jobs = Annotated[int | None, typer.Option(min=1, help="How many cores to use; by default all.")]


def senses(
    gold: Gold,
    clusters: Clusters = None,
    sets: Sets = None,
    db: Db = None,
    preset: Preset = "default",
    method: Method = None,
    similarity: Similarity = None,
    k_similarity: KSimilarity = None,
    entailment: Entailment = None,
    embeddings: Embeddings = None,
    alignments: Alignments = None,
    protocol: Protocols = Protocol.BOTH,
    baselines: Baselines = False,
    grid: Grid = False,
    per_word: PerWord = False,
    figure: Figure = None,
    sample: Sample = 500,
    save_gold: SaveGold = None,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Score clusters, a method on candidate sets, or a database against gold clusters.

    Reports paired F, V-measure, the adjusted Rand index and the number of clusters. Only words
    that both sides have are scored, so read the coverage with them.

    Example: sensedb eval senses crowd.gold --sets crowd.sets --baselines
    """
    from sensedb_build.evaluate.senses_request import Request
    from sensedb_build.run.workers import limit_cores

    request = Request(
        gold=gold,
        clusters=clusters or (),
        sets=sets or (),
        db=db,
        settings=cluster_settings(preset, method, similarity, k_similarity, entailment),
        embeddings=embeddings,
        alignments=alignments or (),
        protocols=[Protocol.PAPER, Protocol.ALL] if protocol == Protocol.BOTH else [protocol],
        baselines=baselines,
        grid=grid,
        sample=sample,
        save_gold=save_gold,
    )
    if figure:
        from sensedb_build.evaluate.figures import check_figure_path, draw

        check_figure_path(figure)
    with limit_cores(jobs):
        evaluations = list(request.run())
    for number, evaluation in enumerate(evaluations):
        summary = evaluation.summary(per_word=per_word)
        if json:
            print_json(summary)
            for note in evaluation.notes:
                warn(note)
        else:
            print(end="\n" if number else "")
            print_evaluation(summary)
    if figure:
        draw(evaluations, figure)
