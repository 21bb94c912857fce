"""What the papers' figures share."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genesieve.report.model import Picture
from genesieve.report.papers.reproduction import Reproduction
from genesieve.report.style import label, new_figure


def panels(paper: Reproduction, datasets: Sequence[str], height: float) -> tuple[Figure, dict[str, Axes]]:
    """A titled panel for each dataset, on one y axis. `height` is that of a row, in inches."""
    columns = 2 if len(datasets) == 4 else min(len(datasets), 3)
    rows = math.ceil(len(datasets) / columns)
    figure, axes = new_figure(rows, columns, height=0.6 + height * rows, sharey=True)
    for axis in axes.flat[len(datasets) :]:
        axis.remove()
    by_dataset = dict(zip(datasets, axes.flat, strict=False))
    for dataset, axis in by_dataset.items():
        axis.set_title(label(paper.title(dataset), 36))
    return figure, by_dataset


def legend_below(figure: Figure) -> None:
    """One legend for all panels, with each label once."""
    handles = {
        text: handle
        for axis in figure.axes
        for handle, text in zip(*axis.get_legend_handles_labels(), strict=True)
    }
    columns = 2 if len(figure.axes) == 1 else 6
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=columns)


def blank_picture(name: str, title: str, reason: str) -> Picture:
    figure, axes = new_figure(height=0.8)
    axes[0, 0].text(0.5, 0.5, "not run", ha="center", va="center")
    axes[0, 0].set_axis_off()
    return Picture(name, title, f"Not run. {reason}", figure)
