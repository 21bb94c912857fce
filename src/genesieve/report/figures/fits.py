"""Figures of how the fits went: accuracy over the grid, and convergence."""

import math
from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle

from genesieve.report.figures.style import add_legend, label, line_of, log_axis, new_panels, panel_title
from genesieve.report.model import Picture
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import dataset_title, value_text
from genesieve.report.words import METRIC_NAMES, capitalised, listed

MOST_TICKS = 6


def parameters_figure(study: StudyResults, dataset: str) -> Picture | None:
    """A heat map per method that tunes several parameters. Methods that tune the same one share a panel."""
    results = study.results_on(dataset)
    varied = {method: _varied_axes(study, dataset, method) for method in results}
    maps, curves = [method for method in results if len(varied[method]) > 1], defaultdict(list)
    for method in results:
        if len(varied[method]) == 1:
            curves[repr(varied[method])].append(method)
    if not maps and not curves:
        return None
    figure, panels = new_panels(len(maps) + len(curves), 3, 1.75)
    metric = METRIC_NAMES[study.spec.metric]
    unit = f"{capitalised(metric)}, %"
    # One scale for all panels, so that a point or two of noise does not look like a trend.
    values = 100 * np.concatenate([results[method].grid_scores for method in results if varied[method]])
    lowest, highest = np.nanmin(values), np.nanmax(values)
    if maps:
        scale = Normalize(lowest - 0.5, highest)
        for panel, method in zip(panels, maps, strict=False):
            grid = results[method].grid_scores
            image = _heat_map(panel, method, varied[method], grid, results[method].best, scale)
        figure.colorbar(image, cax=panel.inset_axes((1.04, 0, 0.05, 1)), label=unit)

    marks = {}
    for panel, methods in zip(panels[len(maps) :], curves.values(), strict=True):
        # Side by side, so that equal curves do not hide one another.
        for method, shift in zip(methods, np.linspace(-0.25, 0.25, len(methods) + 2)[1:], strict=False):
            accuracy, best = 100 * results[method].grid_scores, results[method].best
            places, look = np.arange(len(accuracy)) + shift, line_of(study, method)
            (marks[method],) = panel.plot(places, accuracy, **look, markersize=2.5)
            panel.plot(places[best], accuracy[best], "o", color=look["color"], fillstyle="none", markersize=7)
        _name_axis(panel.xaxis, *next(iter(varied[methods[0]].items())))
        panel.locator_params(axis="y", nbins=4, steps=[2, 5, 10], min_n_ticks=1)
        panel.set(
            ylim=(lowest - 1.9, highest + 1.9),
            ylabel=unit,
            title=label(listed(methods, 1), 34),
        )
    if shared := {m: marks[m] for methods in curves.values() if len(methods) > 1 for m in methods}:
        add_legend(figure, shared)
    caption = (
        f"Cross-validated {metric} at each grid point, over all repeats and before the correction for "
        "tuning. The chosen point is marked."
    )
    if np.isnan(values).any():
        caption += " Points that failed are blank."
    if any(len(axes) > 2 for axes in varied.values()):
        caption += " Where more than two parameters vary, a cell shows the best over the others."
    return Picture(f"parameters_{dataset}", f"Parameters on {dataset_title(study, dataset)}", caption, figure)


def _varied_axes(study: StudyResults, dataset: str, method: str) -> dict[str, list[Any]]:
    return {
        name: axis for name, axis in study.spec.experiments[dataset, method].axes.items() if len(axis) > 1
    }


def _heat_map(
    panel: Axes, method: str, axes: dict[str, list[Any]], accuracy: np.ndarray, best: int, scale: Normalize
) -> AxesImage:
    grid = 100 * accuracy.reshape([len(values) for values in axes.values()])
    # Show the two parameters that matter most: those along which the accuracy varies furthest.
    effects = [
        np.nansum(np.fmax.reduce(grid, at) - np.fmin.reduce(grid, at)) * n for at, n in enumerate(grid.shape)
    ]
    down, across = sorted(np.argsort(np.negative(effects), kind="stable")[:2])
    plane = np.fmax.reduce(grid, tuple(at for at in range(grid.ndim) if at not in (down, across)))
    image = panel.imshow(plane, cmap="cividis", norm=scale, origin="lower", aspect="auto")
    chosen = np.unravel_index(best, grid.shape)
    corner = float(chosen[across]) - 0.5, float(chosen[down]) - 0.5
    panel.add_patch(
        Rectangle(corner, 1, 1, fill=False, edgecolor="#D55E00", linewidth=1.5, clip_on=False, zorder=3)
    )
    _name_axis(panel.yaxis, *list(axes.items())[down])
    _name_axis(panel.xaxis, *list(axes.items())[across])
    panel.set_title(label(method, 24))
    return image


def _name_axis(axis: Any, name: str, values: list[Any]) -> None:
    places = range(0, len(values), math.ceil(len(values) / MOST_TICKS))
    axis.set_ticks(places, [label(value_text(values[at]), 10) for at in places], fontsize=6)
    axis.set_label_text(label(name, 28))


def convergence_figure(study: StudyResults) -> Picture | None:
    traces: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    for dataset in study.datasets:
        for method, result in study.results_on(dataset).items():
            trace = result.objective
            if len(trace) > 1 and np.ptp(trace) > 0 and not study.spec.methods[method].variant:
                traces[dataset][method] = (trace - trace.min()) / np.ptp(trace)
    if not traces:
        return None
    figure, panels = new_panels(len(traces), 4, 1.3, extra_height=0.5)
    marks = {}
    for panel, (dataset, by_method) in zip(panels, traces.items(), strict=True):
        for method, trace in by_method.items():
            steps = np.log10(np.arange(1, len(trace) + 1))
            (marks[method],) = panel.plot(
                steps, trace, **line_of(study, method), markevery=[-1], linewidth=0.9
            )
        ticks = [n for n in (1, 3, 10, 30, 100, 300, 1000, 10_000) if n <= max(map(len, by_method.values()))]
        log_axis(panel, ticks)
        panel.set(yticks=[0, 1], title=panel_title(study, dataset))
    figure.supxlabel("Iteration")
    figure.supylabel("Objective, scaled")
    add_legend(figure, marks)
    caption = (
        "The objective of the fit on all samples, scaled from its highest value (1) to its lowest (0). The "
        "marker is the last iteration. A curve that still falls there was stopped early. Equal curves "
        "overlap."
    )
    return Picture("convergence", "Convergence", caption, figure)
