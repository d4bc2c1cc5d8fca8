"""The paper's Figure 6, methods beside baselines, and Figure 7, the effect of entailment."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensedb.errors import UsageError
from sensedb_build.evaluate.grid import entailment_changes
from sensedb_build.evaluate.results import METRICS, Evaluation

FORMATS = (".png", ".svg", ".pdf")
BIN_WIDTH = 0.02
NAMES = {"f": "Paired F", "v": "V-measure", "ari": "ARI"}
COLOURS = {"f": "#0072b2", "v": "#e69f00", "ari": "#009e73"}


def check_figure_path(path: Path) -> None:
    """Refuse, before the work, a figure that could not be saved."""
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"{path}: a figure's name ends in {', '.join(FORMATS)}")
    if not path.parent.is_dir():
        raise UsageError(f"{path}: there is no folder {path.parent}")


def draw(evaluations: Sequence[Evaluation], path: Path) -> None:
    """Save a column for each gold set, under the protocol of its first result."""
    heights = [3, 2] if evaluations[0].grid else [3]
    figure = Figure((6.5 * len(evaluations), 1.4 * sum(heights)), layout="constrained")
    panels = figure.subplots(
        len(heights), len(evaluations), squeeze=False, sharey="row", height_ratios=heights
    )
    for column, evaluation in zip(panels.T, evaluations, strict=True):
        _draw_methods(column[0], evaluation)
        if evaluation.grid:
            _draw_entailment(column[1], evaluation)
    for panel in panels.flat:
        panel.spines[["top", "right"]].set_visible(False)
    figure.legend(
        *panels[0, 0].get_legend_handles_labels(),
        loc="outside upper center",
        ncols=3,
        frameon=False,
    )
    figure.savefig(path, dpi=110)


def _draw_methods(panel: Axes, evaluation: Evaluation) -> None:
    protocol = evaluation.results[0].protocol
    rows = [
        result.summary() for result in evaluation.results if result.protocol in (protocol, None)
    ]
    for offset, metric in enumerate(METRICS, start=-1):
        places = np.arange(len(rows)) + 0.28 * offset
        values = [row[metric] for row in rows]
        low, high = np.transpose([row["intervals"][metric] for row in rows])
        panel.bar(places, values, 0.28, color=COLOURS[metric], label=NAMES[metric])
        panel.vlines(places, low, high, color="#333333", linewidth=0.8)
        for place, value, top in zip(places, values, high, strict=True):
            text = f"{max(value, 0) if abs(value) < 0.005 else value:.2f}".replace("0.", ".")
            panel.text(place, max(top, 0) + 0.01, text, ha="center", fontsize=7.5)
    names = [textwrap.fill(row["method"], 11) for row in rows]
    panel.set_xticks(range(len(rows)), names, fontsize=9, parse_math=False)
    panel.set_ylabel("Score, with its 95% interval")
    title = f"{evaluation.gold_name}, {len(evaluation.words)} targets"
    if evaluation.trained_targets:
        title += f" ({evaluation.trained_targets} seen in training)"
    panel.set_title(title, parse_math=False)


def _draw_entailment(panel: Axes, evaluation: Evaluation) -> None:
    changes = entailment_changes(next(iter(evaluation.grid.values())))
    # Zero is an edge, so that no bar mixes gains with losses.
    steps = np.floor(np.array([changes["f"], changes["v"]]) / BIN_WIDTH)
    bins = (np.arange(steps.min(), steps.max() + 2) * BIN_WIDTH).tolist()
    panel.hist([changes["f"], changes["v"]], bins, color=[COLOURS["f"], COLOURS["v"]])
    panel.axvline(0, color="#333333", linewidth=0.8)
    means = ", ".join(f"{name.upper()} {np.mean(changes[name]):+.3f}" for name in ("f", "v"))
    panel.set_xlabel(f"Change from adding entailment (mean {means})")
    panel.set_ylabel("Configurations")
