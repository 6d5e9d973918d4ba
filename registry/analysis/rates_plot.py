"""The picture of a table of rates."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from registry.analysis.rates import ERROR, MEASURED

_MARKERS = "s^vDPX<>"


def plot_rates(frame: pd.DataFrame) -> Figure:
    """The minimax value, its references and the learners' measurements against T, from `rates`.

    The axes are those on which the rate shows as a straight line.
    """
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    horizons, rate, agnostic = frame["horizon"], frame["rate"].iloc[0], frame["setting"].iloc[0] == "agnostic"
    lower, upper = frame["minimax_lower"], frame["minimax_upper"]
    axes.plot(horizons, frame["reference_upper"], "--", color="grey", label="upper reference")
    if frame["exact"].all():
        axes.plot(horizons, lower, "o-", color="black", linewidth=2, label="minimax")
    else:
        axes.fill_between(horizons, lower, upper, color="black", alpha=0.12, linewidth=0)
        axes.plot(horizons, lower, "_-", horizons, upper, "_-", color="black")[0].set_label(
            "minimax lies between"
        )
    axes.plot(horizons, frame["reference_lower"], ":", color="grey", label="lower reference")
    learners = [column.removeprefix(MEASURED) for column in frame.columns if column.startswith(MEASURED)]
    for number, learner in enumerate(learners):
        axes.errorbar(
            horizons,
            frame[MEASURED + learner],
            frame.get(ERROR + learner),
            marker=_MARKERS[number % len(_MARKERS)],
            markersize=9,
            fillstyle="none",
            linewidth=1,
            label=_plain(learner),
        )
    if rate != "linear":
        axes.set_xscale("log", base=2)
        axes.xaxis.set_minor_locator(NullLocator())
    if rate == "square-root":
        axes.set_yscale("log", base=2)
        axes.yaxis.set_major_formatter("{x:g}")
    else:
        axes.set_ylim(bottom=0)
    ticks = horizons[:: -(-len(horizons) // 12)]
    axes.set_xticks(ticks, [str(horizon) for horizon in ticks])
    family = _plain(frame["member"].iloc[0].partition(":")[0])
    axes.set(
        xlabel="horizon T",
        ylabel="regret" if agnostic else "mistakes",
        title=family if rate == "undecided" else f"{family}: evidence of a {rate} rate",
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def _plain(text: str) -> str:
    """A user's name as it is, and not as matplotlib's mathematics."""
    return text.replace("$", r"\$")
