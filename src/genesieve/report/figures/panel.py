"""Figures beside a recommendation: performance against panel size, and ROC curves."""

import numpy as np

from genesieve.evaluation.auc import GRID
from genesieve.evaluation.metrics import positives_of
from genesieve.evaluation.result import Answer
from genesieve.report.figures.style import add_legend, class_colour, line_of, log_axis, new_figure
from genesieve.report.model import Picture
from genesieve.report.study import StudyResults
from genesieve.report.words import METRIC_NAMES, capitalised

MOST_TICKS = 10


def sizes_figure(study: StudyResults, dataset: str, answer: Answer) -> Picture | None:
    results, metric = study.results_on(dataset), METRIC_NAMES[answer.metric]
    curves = {
        m: result.by_size
        for m, result in results.items()
        if result.by_size and not study.spec.methods[m].variant
    }
    sizes = sorted({point.size for curve in curves.values() for point in curve})
    if len(sizes) < 2:
        return None
    figure, ((panel,),) = new_figure(width=4.6, height=2.5)
    marks = {}
    # Side by side, so that the intervals do not hide one another.
    for shift, (method, curve) in zip(
        np.linspace(-0.06, 0.06, len(curves) + 2)[1:], curves.items(), strict=False
    ):
        places, look = np.log10([max(point.n_used, 1) for point in curve]) + shift, line_of(study, method)
        value, low, high = 100 * np.array([(point.value, point.low, point.high) for point in curve]).T
        panel.vlines(places, low, high, colors=look["color"], linewidth=0.6, alpha=0.45)
        (marks[method],) = panel.plot(places, value, **look, markersize=2.8, linewidth=0.9)
    if plain := results.get(study.spec.task.plain_method):
        level = 100 * plain.held_out[answer.metric].value
        marks["All genes"] = panel.axhline(level, color="black", linewidth=0.6, linestyle="--")
    if answer.recommends and (size := results[answer.method].n_final) <= sizes[-1]:
        (marks["Recommended"],) = panel.plot(
            np.log10(size),
            100 * answer.score.value,
            "*",
            color="#D55E00",
            markersize=10,
            markeredgecolor="white",
            zorder=4,
        )
    log_axis(panel, sizes[:: len(sizes) // MOST_TICKS + 1])
    panel.set(xlabel="Genes", ylabel=f"Held-out {metric}, %")
    panel.grid(axis="y")
    add_legend(figure, marks)
    caption = (
        f"{capitalised(metric)} of each selector at each size, with 95% intervals. The star can lie below "
        "the curves, since it also allows for the luck of picking one of them."
    )
    return Picture(f"sizes_{dataset}", "Performance against panel size", caption, figure)


def roc_figure(study: StudyResults, dataset: str, answer: Answer) -> Picture:
    data, marks = study.datasets[dataset], {}
    figure, ((panel,),) = new_figure(width=2.7, height=2.5)
    panel.plot([0, 1], [0, 1], color="#999999", linewidth=0.6, linestyle=":")
    for code in positives_of(data):
        curve = np.r_[0, GRID], np.r_[0, answer.roc[code]]
        (marks[str(data.class_names[code])],) = panel.plot(*curve, color=class_colour(code), clip_on=False)
    panel.set(xlabel="1 − specificity", ylabel="Sensitivity", xlim=(-0.02, 1), ylim=(0, 1.02))
    panel.grid()
    add_legend(figure, marks)
    caption = "For finding the named class among the rest, on held-out samples, with the same corrections."
    return Picture(f"roc_{dataset}", "ROC curve", caption, figure)
