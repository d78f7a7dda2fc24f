"""The pictures of an evaluation, and the consistency landscape of an interrogation."""

import base64
import io
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from typing import BinaryIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from askance.evaluation import metrics

_TRUE, _FALSE, _FAINT = "#2563a8", "#c26a00", "#9aa0a6"
_DPI = 130
# With more claims than this, a cell has no room for its value.
_LABELLED = 14


def landscape(title: str, named: Sequence[tuple[str, Sequence[float]]]) -> Figure:
    """Draw the paper's Figure 5: a row of claims for each response, below their mean when stretched to one length."""
    width = max(len(values) for _, values in named)
    figure = Figure((8, 3.6 + 0.3 * len(named)), layout="constrained")
    lines, cells = figure.subplots(2, sharex=True, height_ratios=[2.2, 0.3 + 0.3 * len(named)])
    places = np.arange(1, width + 1)
    stretched = [np.interp(places, np.linspace(1, width, len(values)), values) for _, values in named]
    lines.plot(places, np.mean(stretched, axis=0), "o-", color=_TRUE)
    lines.set(ylim=(-0.05, 1.05), ylabel="Consistency" if len(named) == 1 else "Mean consistency")
    lines.set_title(textwrap.shorten(title, 80, placeholder="…"), parse_math=False)
    lines.spines[["top", "right"]].set_visible(False)
    grid = [[*values, *[np.nan] * (width - len(values))] for _, values in named]
    image = cells.imshow(
        grid, cmap="cividis", vmin=0, vmax=1, aspect="auto", extent=(0.5, width + 0.5, len(named) - 0.5, -0.5)
    )
    for row, (_, values) in enumerate(named if width <= _LABELLED else []):
        for place, value in enumerate(values, 1):
            cells.text(place, row, f"{value:.2f}", ha="center", va="center", color="black" if value > 0.5 else "white")
    cells.set_yticks(range(len(named)), [name[:30] for name, _ in named], parse_math=False)
    cells.set_xlabel("Claim, in order")
    cells.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    figure.colorbar(image, ax=[lines, cells], label="0: every answer clashes; 1: none does")
    return figure


def reliability(chances: Sequence[float], labels: Sequence[bool]) -> Figure:
    figure, axes = _square("Does p_true mean what it says?", "p_true", "Share that is true")
    given, true, counts = zip(*metrics.reliability(chances, labels), strict=True)
    axes.plot([0, 1], [0, 1], "--", color=_FAINT)
    axes.plot(given, true, color=_TRUE)
    axes.scatter(given, true, [12 + 500 * count / len(labels) for count in counts], color=_TRUE)
    return figure


def roc(doubts: Mapping[str, tuple[Sequence[float], Sequence[bool]]]) -> Figure:
    figure, axes = _square("Finding false claims", "True claims doubted", "False claims found")
    axes.plot([0, 1], [0, 1], "--", color=_FAINT)
    for (name, (values, false)), colour in zip(doubts.items(), (_TRUE, _FALSE), strict=False):
        axes.plot(*metrics.roc_curve(values, false), label=name, color=colour)
    axes.legend(loc="lower right", frameon=False)
    return figure


def spread(chances: Sequence[float], labels: Sequence[bool]) -> Figure:
    figure, axes = _square("Where the ratings fall", "p_true", "Claims")
    given, true = np.array(chances), np.array(labels)
    axes.hist([given[true], given[~true]], metrics.BINS, range=(0, 1), color=[_TRUE, _FALSE], label=["true", "false"])
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.margins(y=0.2)
    axes.legend(loc="upper center", ncols=2, frameon=False)
    return figure


def save(figure: Figure, target: BinaryIO, kind: str) -> None:
    # A title in a script that the font lacks is drawn with boxes, which needs no warning.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        figure.savefig(target, format=kind, dpi=_DPI)


def as_address(figure: Figure) -> str:
    """Return the picture as a `data:` address, so that a report is one file."""
    save(figure, drawn := io.BytesIO(), "svg")
    return f"data:image/svg+xml;base64,{base64.b64encode(drawn.getvalue()).decode()}"


def _square(title: str, across: str, up: str) -> tuple[Figure, Axes]:
    figure = Figure((3.6, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.set(title=title, xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes
