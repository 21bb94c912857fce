"""What the papers' figures share."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genesieve.papers.reproduction import Reproduction
from genesieve.report.figures.style import add_legend, label, new_figure, new_panels
from genesieve.report.model import Picture


def panels(paper: Reproduction, datasets: Sequence[str], height: float) -> tuple[Figure, dict[str, Axes]]:
    """A titled panel for each dataset, on one y axis. `height` is that of a row, in inches."""
    figure, axes = new_panels(len(datasets), 3, height, 0.2)
    for dataset, axis in zip(datasets, axes, strict=True):
        axis.set_title(label(paper.title(dataset), 36))
        if axis is not axes[0]:
            axis.sharey(axes[0])
    return figure, dict(zip(datasets, axes, strict=True))


def shared_legend(figure: Figure) -> None:
    """One legend for all panels, with each label once."""
    marks = (pair for axis in figure.axes for pair in zip(*axis.get_legend_handles_labels(), strict=True))
    add_legend(figure, {text: mark for mark, text in marks})


def blank_picture(name: str, title: str, reason: str) -> Picture:
    figure, axes = new_figure(height=0.8)
    axes[0, 0].text(0.5, 0.5, "not run", ha="center", va="center")
    axes[0, 0].set_axis_off()
    return Picture(name, title, f"Not run. {reason}", figure)
