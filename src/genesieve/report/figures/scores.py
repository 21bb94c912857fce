"""Figures that compare the methods' accuracies."""

import numpy as np
from matplotlib.lines import Line2D

from genesieve.report.figures.style import add_legend, colour_of, label, new_panels, panel_title
from genesieve.report.model import Picture
from genesieve.report.standings import Overall
from genesieve.report.study import StudyResults
from genesieve.report.tables.answer import ranking_words
from genesieve.report.tables.cells import METRIC_NAMES

ROW_HEIGHT = 0.125  # inches


def accuracy_figure(study: StudyResults) -> Picture:
    metric = study.spec.metric
    datasets = [dataset for dataset in study.datasets if study.results_on(dataset)]
    methods = [m for m in study.spec.methods if any((dataset, m) in study.results for dataset in datasets)]
    figure, panels = new_panels(len(datasets), 4, 0.5 + ROW_HEIGHT * len(methods), extra_height=0.35)
    lowest = min(result.scores[p][metric].low for result in study.results.values() for p in result.scores)
    any_paper = False
    for panel, dataset in zip(panels, datasets, strict=True):
        results = study.results_on(dataset)
        rows = np.array([methods.index(method) for method in results])
        colours = [colour_of(study, method) for method in results]
        held_out = [result.scores["held_out"][metric] for result in results.values()]
        value, low, high = 100 * np.array([(score.value, score.low, score.high) for score in held_out]).T
        in_sample = [100 * result.scores["in_sample"][metric].value for result in results.values()]
        paper = 100 * np.array(
            [study.paper_value(dataset, method, metric) for method in results], dtype=float
        )
        any_paper |= bool(np.isfinite(paper).any())
        for row in range(0, len(methods), 2):  # stripes lead the eye from the names to the far panels
            panel.axhspan(row - 0.5, row + 0.5, color="#EEEEEE", linewidth=0, zorder=0)
        panel.hlines(rows, low, high, colors=colours, linewidth=1.2)
        panel.scatter(value, rows, s=13, c=colours, linewidths=0, zorder=3)
        panel.plot(
            in_sample, rows, "o", color="black", markerfacecolor="none", markersize=5, markeredgewidth=0.6
        )
        panel.plot(paper, rows, "x", color="black", markersize=4, markeredgewidth=0.8)
        panel.set(xlim=(100 * lowest - 3, 103), ylim=(len(methods) - 0.4, -0.6), yticks=[])
        panel.locator_params(axis="x", nbins=5, steps=[1, 2, 5, 10])
        panel.set_title(panel_title(study, dataset))
        panel.grid(axis="x", color="#D8D8D8")
        if panel.get_subplotspec().is_first_col():
            panel.set_yticks(range(len(methods)), [label(method, 24) for method in methods])
            panel.tick_params(axis="y", length=0)
    figure.supxlabel(f"{METRIC_NAMES[metric].capitalize()}, %")
    marks = {
        "Held out, 95% interval": Line2D([], [], color="#555555", marker="o"),
        "In sample": Line2D(
            [],
            [],
            color="black",
            marker="o",
            linestyle="",
            markerfacecolor="none",
            markersize=5,
            markeredgewidth=0.6,
        ),
    }
    if any_paper:
        marks["Paper"] = Line2D([], [], color="black", marker="x", linestyle="")
    add_legend(figure, marks)
    caption = (
        "The dot is what to expect on new samples. The ring scores the samples that also chose the "
        "parameters and genes: the further it lies to the right of the dot, the more it flatters the "
        "method."
    )
    return Picture("accuracy", "In-sample against held-out accuracy", caption, figure)


def ranks_figure(study: StudyResults, overall: Overall) -> Picture:
    """A critical-difference diagram with a row per method, which stays legible with twenty of them."""
    methods, ranks = list(overall.ranks), list(overall.ranks.values())
    figure, (panel,) = new_panels(1, 1, 0.8 + 1.1 * ROW_HEIGHT * len(methods))
    rows, reach = range(len(methods)), overall.test.critical_difference
    panel.scatter(
        ranks, rows, s=18, c=[colour_of(study, method) for method in methods], linewidths=0, zorder=3
    )
    panel.set_yticks(rows, [label(method, 24) for method in methods])
    panel.grid(axis="y")

    groups: dict[int, int] = {}  # the first row of each longest run that ends on a given row
    for row, method in enumerate(methods):
        groups.setdefault(methods.index(overall.within_reach(method)[-1]), row)
    spans = [(first, last) for last, first in groups.items() if last > first]
    right, step = max(len(methods), 1 + reach), max(len(methods), 1 + reach) / 35
    for number, (first, last) in enumerate(spans, 1):
        panel.plot([right + step * number] * 2, [first, last], color="black", linewidth=1.6)
    panel.plot([1, 1 + reach], [-1.1, -1.1], color="black", marker="|", linewidth=0.8)
    panel.annotate(f"Critical difference, {reach:.1f}", (1, -1.1), (0, 4), textcoords="offset points")
    panel.set(xlim=(1 - step, right + step * (len(spans) + 1)), ylim=(len(methods) - 0.4, -2.6))
    panel.set_xticks(range(1, len(methods) + 1, 1 + len(methods) // 11))
    panel.set_xlabel("Mean rank (1 is best)")
    caption = f"{ranking_words(overall)} A bar at the right joins methods that cannot be told apart."
    return Picture("ranks", "Critical-difference diagram", caption, figure)
