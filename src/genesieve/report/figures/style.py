"""How figures look: sizes that suit a paper, and one colour per method in every study."""

import math
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from colorsys import hsv_to_rgb
from functools import cache
from itertools import cycle
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font

from genesieve.config.methods import method_catalogue
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import dataset_title

COLUMN_WIDTH, PAGE_WIDTH = 3.4, 7.0  # inches
ROW_HEIGHT = 0.125
STYLE: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 7,
    "axes.titlesize": 7.5,
    "axes.titley": 1.0,  # a fixed place spares matplotlib a pass over every tick
    "axes.titlepad": 4,
    "figure.labelsize": 7,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "grid.color": "#E4E4E4",
    "grid.linewidth": 0.5,
    "axes.axisbelow": True,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "image.interpolation": "none",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}

# Paul Tol's "muted" scheme, whose nine colours stay apart under colour blindness.
PALETTE = ("#882255", "#332288", "#44AA99", "#999933", "#88CCEE", "#117733", "#CC6677", "#AA4499", "#DDCC77")
# Colours repeat from one family of methods to the next, and the marker and the line tell them apart.
MARKS = (("s", "--"), ("o", "-"), ("^", "-."), ("P", "-"), ("d", "--"), ("p", "-."))
BASELINE_LOOKS = (
    ("#999999", "X"),
    ("#000000", "D"),
    ("#666666", "v"),
    ("#444444", "+"),
    ("#777777", "x"),
    ("#888888", "<"),
)
# Okabe and Ito's scheme, so that a class is never taken for a method, and then some that differ from those.
CLASS_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000")
CLASS_COLOURS_BEYOND = (
    "#6A3D9A",
    "#999999",
    "#8C510A",
    "#A6D854",
    "#E7298A",
    "#F0E442",
    "#004D40",
    "#FDBFA0",
    "#1A1A8C",
)


def new_figure(
    rows: int = 1, columns: int = 1, *, width: float | None = None, height: float | None = None, **shared: Any
) -> tuple[Figure, np.ndarray]:
    """A figure and its rows × columns axes: a column wide for one panel, else a page. Sizes are in inches."""
    mpl.rcParams.update(STYLE)
    size = width or (COLUMN_WIDTH if columns == 1 else PAGE_WIDTH), height or 0.5 + 1.7 * rows
    figure = Figure(figsize=size, layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **shared)


def new_panels(
    number: int, most_columns: int, row_height: float, extra_height: float = 0
) -> tuple[Figure, list[Any]]:
    """So many panels, in rows that are as even as can be."""
    rows = math.ceil(number / most_columns)
    figure, axes = new_figure(rows, math.ceil(number / rows), height=rows * row_height + extra_height)
    for spare in axes.flat[number:]:
        spare.remove()
    return figure, list(axes.flat[:number])


def stripe(panel: Axes, n_rows: int) -> None:
    """Stripes lead the eye from the rows' names to the far panels."""
    for row in range(0, n_rows, 2):
        panel.axhspan(row - 0.5, row + 0.5, color="#EEEEEE", linewidth=0, zorder=0)
    panel.grid(axis="x", color="#D8D8D8")
    panel.tick_params(axis="y", length=0)


def log_axis(panel: Axes, ticks: Sequence[float]) -> None:
    """For logarithms on a linear axis, since a logarithmic one takes several times as long to draw."""
    panel.set_xticks(np.log10(ticks), [f"{tick:g}" for tick in ticks])


def class_colour(code: int) -> str:
    named = (*CLASS_COLOURS, *CLASS_COLOURS_BEYOND)
    # Steps of the golden ratio never come back to a hue.
    return named[code] if code < len(named) else to_hex(hsv_to_rgb(code * 0.618034 % 1, 0.6, 0.85))


def add_legend(figure: Figure, marks: Mapping[str, Artist], **options: Any) -> None:
    """Above the panels, in as many columns as fit. The figure grows to make room."""
    names = [label(name, 30) for name in marks]
    inches = [0.4 + 0.055 * len(name) for name in names]
    columns = (
        len(names)
        if sum(inches) < figure.get_figwidth()
        else max(int(figure.get_figwidth() / max(inches)), 1)
    )
    figure.set_figheight(figure.get_figheight() + 0.15 * math.ceil(len(names) / columns))
    figure.legend(
        marks.values(), names, loc="outside upper center", ncols=columns, columnspacing=1, **options
    )


@cache
def catalogue_looks() -> dict[str, tuple[str, str, str]]:
    """Each catalogue method's colour, marker and line, by its family and its place in it."""
    families: dict[str, list[str]] = defaultdict(list)
    for name, entry in method_catalogue().items():
        families["baseline" if entry.get("baseline") else entry.get("family", "")].append(name)
    looks = {name: (*look, ":") for name, look in zip(families.pop("baseline"), cycle(BASELINE_LOOKS))}
    for names, marks in zip(families.values(), cycle(MARKS)):
        looks |= {name: (colour, *marks) for name, colour in zip(names, cycle(PALETTE))}
    return looks


def colour_of(study: StudyResults, method: str) -> str:
    return line_of(study, method)["color"]


def line_of(study: StudyResults, method: str) -> dict[str, str]:
    """Keyword arguments of `plot`. A renamed catalogue method keeps its colour, under another marker."""
    base = study.spec.methods[method].base
    number = zlib.crc32(method.encode())
    colour, marker, line = catalogue_looks().get(base or "", (PALETTE[number % len(PALETTE)], "", ""))
    if method != base:
        marker, line = "P*<>ph"[number // len(PALETTE) % 6], ":"
    return {"color": colour, "marker": marker, "linestyle": line}


def panel_title(study: StudyResults, dataset: str) -> str:
    """A dataset's title that fits a quarter of the page."""
    title = dataset_title(study, dataset)
    return label(title if len(title) <= 24 else title.replace(" (", "\n("), 24)


def label(text: str, longest: int = 60) -> str:
    """Text that matplotlib draws as it is. A character that the font lacks is given by its code point."""
    drawable = "".join(
        letter if letter == "\n" or ord(letter) in _glyphs() else f"[{ord(letter):X}]" for letter in text
    )
    half = longest // 2
    lines = [
        line if len(line) <= longest else f"{line[:half]}…{line[1 - half :]}" for line in drawable.split("\n")
    ]
    escaped = "\n".join(lines).replace("$", r"\$")
    # A legend skips labels that start with an underscore.
    return "\u200b" + escaped if escaped.startswith("_") else escaped


@cache
def _glyphs() -> set[int]:
    return set(get_font(findfont(FontProperties(family=STYLE["font.family"]))).get_charmap())
