"""The whole collection beside the theory: finite classes, in the usual protocol."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from registry.analysis.compare import KEYS, compare
from registry.analysis.plots import style
from registry.analysis.worst_cases import Measurements
from registry.games.bounds import TOLERANCE

_CELLS = 120
"""Marks closer than about one part in this many of an axis are drawn as one, which keeps figures small."""


def beside_theory(measured: Measurements) -> pd.DataFrame:
    """The rows of `compare`, with two more columns.

    `sequence_ratio` is the largest ratio of mistakes to B(C, s) in any one game. `root` is sqrt(TD), where
    D is exact and at most T.
    """
    rows = compare(measured)
    largest = measured.games.groupby(["contest_id", "learner_id"])["ratio"].max().reset_index()
    largest = largest.join(measured.contests[[key for key in KEYS if key != "learner"]], on="contest_id")
    largest["learner"] = largest["learner_id"].map(measured.specs)
    ratios = largest.groupby(KEYS)["ratio"].max().reindex(pd.MultiIndex.from_frame(rows[KEYS]))
    level, horizon = rows["level_littlestone"].astype(float), rows["horizon"].astype(float)
    return rows.assign(
        sequence_ratio=np.where(rows["setting"] == "realizable", ratios, np.nan),
        root=((horizon * level) ** 0.5).where((level <= horizon) & (rows["setting"] == "agnostic")),
    )


def ratio_strips(rows: pd.DataFrame, column: str, title: str, order: list[str]) -> Figure:
    """A strip for each learner in `order`, with a dot for the ratio in `column` of each class and horizon."""
    rows = rows[rows[column].notna()]
    names = [name for name in order if name in set(rows["learner"].unique())]
    labels = [style.name_text(name, 22) for name in names]
    lines = max(label.count("\n") + 1 for label in labels)
    figure, [axes] = style.panels(size=(4.2, 1 + len(names) * (0.12 + 0.15 * lines)))
    dots = pd.DataFrame({"x": rows[column], "y": rows["learner"].map({n: i for i, n in enumerate(names)})})
    dots["over"] = dots["x"] > 1 + TOLERANCE
    cells = [dots["y"], dots["over"], _cells(dots["x"], 40)]
    dots = dots.groupby(cells).agg(x=("x", "max"), y=("y", "max"), over=("over", "max"), n=("x", "size"))
    area = 9 + 130 * (dots["n"] - 1) / max(dots["n"].max(), 12)
    colours = np.where(dots["over"], style.RED, style.BLUE).tolist()
    axes.scatter(dots["x"], dots["y"], area, colours, alpha=0.6, linewidths=0, zorder=3, clip_on=False)
    axes.axvline(1, color=style.INK, linewidth=1)
    if dots["x"].abs().max() > 4:
        style.squeeze(axes, "x")
    axes.set_xlim(min(0, 1.1 * dots["x"].min()), 1.15 * max(1, dots["x"].max()))
    axes.set_yticks(range(len(names)), labels)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    style.caption(axes, x=title)
    return style.finish(figure)


def mistakes_against_branching(rows: pd.DataFrame) -> Figure:
    """Each learner's worst mistakes against B(C, s) of the sequence on which it made them."""
    rows = rows[rows["setting"] == "realizable"]
    names = "B(C, s) of the sequence", "expected mistakes", "mistakes = B(C, s)"
    # B(C, s) is whole, so each learner can have a lane of its own beside it.
    lane = rows["learner"].rank(method="dense")
    across = rows["minimax"] + 0.6 * ((lane - 0.5) / lane.max() - 0.5)
    return _scatter(across, rows["worst_loss"], rows["learner"], np.round, names)


def regret_against_root(rows: pd.DataFrame) -> Figure:
    """Each learner's worst regret against sqrt(TD), with the lower reference sqrt(TD/8)."""
    names = "√(TD)", "regret", "√(TD/8)"
    return _scatter(rows["root"], rows["worst_regret"], rows["learner"], lambda root: root / 8**0.5, names)


def _scatter(
    x: "pd.Series[float]",
    y: "pd.Series[float]",
    learners: "pd.Series[str]",
    reference: Callable[[Any], Any],
    names: tuple[str, str, str],
) -> Figure:
    marks = pd.DataFrame({"x": x, "y": y, "learner": learners}).dropna()
    cells = marks.assign(x=_cells(marks["x"]), y=_cells(marks["y"], _CELLS // 2))
    marks = marks[~cells.duplicated()]
    figure, [axes] = style.panels(size=(4.2, 3.1))
    looks = {
        name: {**look, "linestyle": "none", "markeredgewidth": 0.8}
        for name, look in style.learner_styles(marks["learner"]).items()
    }
    for learner, own in marks.groupby("learner"):
        axes.plot(own["x"], own["y"], rasterized=len(marks) > 1500, **looks[str(learner)])
    reach = np.linspace(0, max(1, marks["x"].max()) * 1.02, 400)
    [line] = axes.plot(reach, reference(reach), color=style.INK, linewidth=1)
    if marks["y"].max() > 6 * max(1, reference(reach[-1])):
        style.squeeze(axes, "y")
    axes.autoscale_view()
    axes.set_xlim(left=0)
    axes.set_ylim(bottom=0 if marks["y"].min() >= 0 else None)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    style.caption(axes, x=names[0], y=names[1])
    legend = [(name, Line2D([], [], **look)) for name, look in looks.items()]
    return style.finish(figure, [*legend, (names[2], line)])


def _cells(values: "pd.Series[float]", number: int = _CELLS) -> "pd.Series[float]":
    spread = pd.Series(np.arcsinh(values.to_numpy(dtype=float)), values.index)
    return (spread * number / max(1, spread.abs().max())).round()
