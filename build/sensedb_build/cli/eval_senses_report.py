"""The tables that `sensedb eval senses` prints, from an evaluation's JSON summary."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from sensedb.cli.output import bold, print_table, printable

Row = dict[str, Any]

_METRICS = ("f", "v", "ari")
_HEADER = ("F", "V", "ARI", "clusters")
_PROTOCOLS = {"paper": "gold words", "all": "all candidates", None: None}


def print_evaluation(summary: Row) -> None:
    """Print the scores, then what `--per-word` and `--grid` added, then any cautions."""
    title = (
        f"{summary['gold']}: {summary['targets']:,} of {summary['gold_targets']:,} targets, "
        f"{summary['coverage']:.0%} of the gold words, "
        f"{summary['words'] / summary['targets']:.1f} words "
        f"in {summary['gold_clusters']:.1f} gold clusters a target"
    )
    print(bold(printable(title)))
    results = [summary, *summary.get("others", [])]
    print_table(
        ["method", "clustered", "F (95% interval)", *_HEADER[1:]],
        (
            [
                row["method"],
                _PROTOCOLS[row["protocol"]],
                *(_with_interval(row, name) for name in _METRICS),
                row["clusters"],
            ]
            for row in results
        ),
    )
    if "inventory" in summary:
        line = "senses found {found:.3f}, senses matched {matched:.3f}, first sense {first:.3f}"
        print(f"\n{line.format_map(summary['inventory'])}")
    if "per_word" in summary:
        print()
        print_table(
            ["target", *_HEADER, "gold clusters", "words"],
            (
                [f"{row['word']}.{row['pos']}", *_scores(row), row["gold_clusters"], row["words"]]
                for row in summary["per_word"]
            ),
        )
    for protocol in dict.fromkeys(cell["protocol"] for cell in summary.get("grid", [])):
        print(bold(f"\nThe grid, clustering {_PROTOCOLS[protocol]}"))
        _print_grid([cell for cell in summary["grid"] if cell["protocol"] == protocol])
    for note in summary.get("notes", []):
        print(f"\n{note}")


def _print_grid(cells: Sequence[Row]) -> None:
    judges = _group(cells, lambda cell: cell["k_similarity"])
    rows = _group(cells, lambda cell: (cell["method"], cell["similarity"], cell["entailment"]))
    print_table(
        ["F / V, with k chosen by", *judges],
        (
            [
                f"{method} {similarity}{' + entailment' if entailment else ''}",
                *(f"{cell['f']:.3f} / {cell['v']:.3f}" for cell in row),
            ]
            for (method, similarity, entailment), row in rows.items()
        ),
    )
    print()
    groups = {
        **_group(cells, lambda cell: cell["method"]),
        **_group(cells, lambda cell: f"clustered on {cell['similarity']}"),
        **_group(cells, lambda cell: f"k chosen by {cell['k_similarity']}"),
        **_group(cells, lambda cell: f"with{'' if cell['entailment'] else 'out'} entailment"),
    }
    print_table(["mean of the cells", *_HEADER], ([n, *_means(g)] for n, g in groups.items()))


def _group(cells: Sequence[Row], key: Callable[[Row], Any]) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for cell in cells:
        groups.setdefault(key(cell), []).append(cell)
    return groups


def _means(cells: Sequence[Row]) -> list[object]:
    return _scores({name: fmean(cell[name] for cell in cells) for name in (*_METRICS, "clusters")})


def _scores(row: Row) -> list[object]:
    return [*(f"{row[name]:z.3f}" for name in _METRICS), row["clusters"]]


def _with_interval(row: Row, name: str) -> str:
    low, high = row["intervals"][name]
    return f"{row[name]:z.3f} ({low:z.2f} to {high:z.2f})"
