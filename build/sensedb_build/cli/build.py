"""The `build` command."""

from pathlib import Path
from typing import Annotated, Any

import typer

from sensedb.cli.options import MinScore
from sensedb.cli.output import print_json, printable
from sensedb_build.cli.cluster import Alignments, KSimilarity, Language, Similarity
from sensedb_build.cli.process import prepare_process, without_pandas


def _option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text)


def build(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[INPUT]...", help="PPDB files and pair lists, plain or gzipped."),
    ] = None,
    output: Annotated[
        Path | None, _option("FILE", "The database to write.", "--output", "-o")
    ] = None,
    recipe: Annotated[
        Path | None, _option("FILE", "A TOML file of settings. Flags replace its values.")
    ] = None,
    senses: Annotated[
        list[Path] | None, _option("SHEET", "A table of senses to take as given. May be repeated.")
    ] = None,
    base: Annotated[
        Path | None, _option("FILE", "A finished database to lay the sense sheets over.")
    ] = None,
    language: Language = None,
    embeddings: Annotated[
        str | None,
        _option("FILE", "Word vectors, an ONNX encoder's folder, or mvlsa. Needs no network."),
    ] = None,
    alignments: Alignments = None,
    entailments: Annotated[
        list[Path] | None, _option("FILE", "Relations for the pairs. May be repeated.")
    ] = None,
    preset: Annotated[str | None, _option("NAME", "default, 'spectral*' or 'hgfc*'.")] = None,
    method: Annotated[
        str | None, _option("NAME", "The default clustering: hgfc or spectral.")
    ] = None,
    similarity: Similarity = None,
    k_similarity: KSimilarity = None,
    min_score: MinScore = None,
    skip_bad_lines: Annotated[
        bool, typer.Option("--skip-bad-lines", help="Count a malformed line and go on.")
    ] = False,
    others: Annotated[
        list[str] | None, _option("KEY=VALUE", "Any other key of a recipe.", "--set")
    ] = None,
    jobs: Annotated[
        int | None, _option("N", "How many cores to use; by default all.", "--jobs", "-j")
    ] = None,
    scheduler: Annotated[
        str | None, _option("ADDRESS", "Cluster on the workers of this Dask scheduler.")
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")] = False,
    json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Build a database from paraphrase pairs, sense sheets or alignments.

    A build that is stopped resumes when the same command runs again.

    Example: sensedb build ppdb-2.0-s-lexical.gz -o senses.db
    """
    prepare_process()
    from sensedb_build.recipe import load_settings, parse_assignments

    flags = {
        "inputs": inputs or None,
        "output": output,
        "base": base,
        "senses": senses or None,
        "language": language,
        "embeddings": embeddings,
        "alignments": alignments or None,
        "entailments": entailments or None,
        "preset": preset,
        "method": method,
        "similarity": similarity,
        "k_similarity": k_similarity,
        "min_score": min_score,
        "skip_bad_lines": skip_bad_lines or None,
        "jobs": jobs,
        "scheduler": scheduler,
    }
    given = {key: value for key, value in flags.items() if value is not None}
    settings = load_settings(recipe, **parse_assignments(others or ()) | given)

    with without_pandas():
        from sensedb_build import pipeline

    report = pipeline.build(settings, quiet=quiet)
    if json:
        print_json(report)
    else:
        print(printable(str(report)))
