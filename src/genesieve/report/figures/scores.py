"""Figures that compare the methods' accuracies."""

import numpy as np
from matplotlib.lines import Line2D

from genesieve.report.figures.style import (
    ROW_HEIGHT,
    add_legend,
    colour_of,
    label,
    new_panels,
    panel_title,
    stripe,
)
from genesieve.report.model import Picture
from genesieve.report.study import StudyResults
from genesieve.report.words import METRIC_NAMES, capitalised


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
        stripe(panel, len(methods))
        panel.hlines(rows, low, high, colors=colours, linewidth=1.2)
        panel.scatter(value, rows, s=13, c=colours, linewidths=0, zorder=3)
        panel.plot(
            in_sample, rows, "o", color="black", markerfacecolor="none", markersize=5, markeredgewidth=0.6
        )
        panel.plot(paper, rows, "x", color="black", markersize=4, markeredgewidth=0.8)
        panel.set(xlim=(100 * lowest - 3, 103), ylim=(len(methods) - 0.4, -0.6), yticks=[])
        panel.locator_params(axis="x", nbins=5, steps=[1, 2, 5, 10])
        panel.set_title(panel_title(study, dataset))
        if panel.get_subplotspec().is_first_col():
            panel.set_yticks(range(len(methods)), [label(method, 24) for method in methods])
    figure.supxlabel(f"{capitalised(METRIC_NAMES[metric])}, %")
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
