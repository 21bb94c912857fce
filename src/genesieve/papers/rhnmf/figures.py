"""Figure 3 of the RHNMF paper, and how its comparison depends on the data's scale."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from genesieve.papers.drawing import blank_picture, panels, shared_legend
from genesieve.papers.reproduction import Reproduction
from genesieve.papers.rhnmf.groups import (
    BEST_ALPHA,
    GRAPH_METHODS,
    RELATIVE,
    alpha_curve,
    log2_copies,
    originals,
)
from genesieve.report.figures.style import CLASS_COLOURS, colour_of, line_of
from genesieve.report.model import Picture
from genesieve.report.tables.biology import Unavailable
from genesieve.report.words import listed

TITLE = "RHNMF's accuracy against α"


def figures(paper: Reproduction) -> Iterator[Picture]:
    datasets = [*originals(paper, single_cell=False), *originals(paper, single_cell=True)]
    yield _accuracy_against_alpha(paper, datasets)
    copies = log2_copies(paper)
    varied = [
        name
        for name in datasets
        if {(name, RELATIVE["RHNMF"]), (copies.get(name), "RHNMF")} & paper.study.results.keys()
    ]
    if varied:
        yield _scales(paper, varied)


def _accuracy_against_alpha(paper: Reproduction, datasets: list[str]) -> Picture:
    study, copies, curves = paper.study, log2_copies(paper), {}
    for dataset in paper.datasets:
        with suppress(Unavailable):
            curves[dataset] = alpha_curve(paper, dataset)
    shown = [name for name in datasets if name in curves]
    if not shown:
        return blank_picture("figure3", TITLE, "RHNMF's α was tuned in the paper's units on no dataset.")

    figure, axes = panels(paper, shown, 1.8)
    for dataset, axis in axes.items():
        raw: dict[str, Any] = line_of(study, "RHNMF") | {"label": "RHNMF"}
        logged = raw | {"label": "RHNMF after log2", "linestyle": "--", "markerfacecolor": "white"}
        for name, look in ((dataset, raw), (copies.get(dataset, ""), logged)):
            if curve := curves.get(name):
                axis.plot(list(curve), [100 * point.score for point in curve.values()], **look)
        for method in ("NMF", "graph_only", "majority"):
            if score := study.score(dataset, method, "held_out"):
                dashes = {"NMF": "-", "graph_only": "-.", "majority": ":"}[method]
                axis.axhline(
                    100 * score.value, color=colour_of(study, method), ls=dashes, lw=0.9, label=method
                )
        if dataset in BEST_ALPHA:
            axis.axvline(BEST_ALPHA[dataset], color="black", lw=0.6, label="the paper's best α")
        axis.set(xscale="log", xlabel="α")
        if min(curves[dataset]) <= 0:
            axis.set_xscale("symlog", linthresh=min(filter(None, curves[dataset]), default=1))
        axis.minorticks_off()
    figure.supylabel("Cross-validated accuracy (%)")
    shared_legend(figure)
    caption = (
        "Each point pools the folds' predictions at one α. The level lines are methods with no α to tune."
    )
    if absent := [name for name in datasets if name not in curves]:
        caption += f" Not run: {listed(absent)}."
    return Picture("figure3", TITLE, caption, figure)


def _scales(paper: Reproduction, datasets: list[str]) -> Picture:
    copies = log2_copies(paper)
    methods = [name for name in ("NMF", "L21NMF", *GRAPH_METHODS, "graph_only") if name in paper.spec.methods]
    figure, axes = panels(paper, datasets, 2.2)
    for dataset, axis in axes.items():
        settings = {
            "raw values, published α": [(dataset, method) for method in methods],
            "raw values, relative α": [(dataset, RELATIVE.get(method, "")) for method in methods],
            "log2 values, published α": [(copies.get(dataset, ""), method) for method in methods],
        }
        for number, (setting, keys) in enumerate(settings.items()):
            for row, key in enumerate(keys):
                if score := paper.study.score(*key, "held_out"):
                    y, colour = row + 0.25 * (number - 1), CLASS_COLOURS[number]
                    axis.plot([100 * score.low, 100 * score.high], [y, y], color=colour, lw=0.7)
                    axis.plot(100 * score.value, y, "os^"[number], color=colour, label=setting)
        if score := paper.study.score(dataset, "majority", "held_out"):
            axis.axvline(
                100 * score.value, color=colour_of(paper.study, "majority"), ls=":", label="majority"
            )
        axis.set(yticks=range(len(methods)), yticklabels=methods, ylim=(len(methods) - 0.5, -0.5))
        axis.set_xlabel("Held-out accuracy (%)")
        axis.set_xlim(right=101)
        for row in range(0, len(methods), 2):
            axis.axhspan(row - 0.5, row + 0.5, color="#F2F2F2", lw=0, zorder=0)
    shared_legend(figure)
    caption = (
        "Held-out accuracy with 95% intervals. A lead that vanishes once α is relative to each loss, or once "
        "the values are logged, belongs to the scale and not to the method."
    )
    return Picture("figure3_scale", "The same methods on other scales", caption, figure)
