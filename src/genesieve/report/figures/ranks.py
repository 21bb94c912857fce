"""Figures of the methods over many datasets."""

import numpy as np
from matplotlib.axes import Axes

from genesieve.evaluation.statistics import stability
from genesieve.report.figures.style import (
    PAGE_WIDTH,
    ROW_HEIGHT,
    add_legend,
    colour_of,
    label,
    line_of,
    log_axis,
    new_figure,
    stripe,
)
from genesieve.report.model import Picture
from genesieve.report.overall import Overall
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import dataset_title
from genesieve.report.words import METRIC_NAMES, capitalised


def ranks_figure(study: StudyResults, overall: Overall) -> Picture:
    ranking, front = overall.tuned, overall.tuned.front
    methods, rows = list(ranking.mean_ranks), np.arange(len(ranking.methods))
    figure, ((left, right),) = new_figure(1, 2, height=0.6 + 1.1 * ROW_HEIGHT * len(methods), sharey=True)
    colours = [colour_of(study, method) for method in methods]
    fills = [colour if method in front else "white" for method, colour in zip(methods, colours, strict=True)]
    left.scatter(
        ranking.mean_ranks.values(), rows, s=18, c=fills, edgecolors=colours, linewidths=0.9, zorder=3
    )
    gain, low, high = 100 * np.array([ranking.gain(method, overall.plain) for method in methods]).T
    right.hlines(rows, low, high, colors=colours)
    right.scatter(gain, rows, s=18, c=fills, edgecolors=colours, linewidths=0.9, zorder=3)
    right.axvline(0, color="black", linewidth=0.6)
    left.set_yticks(rows, [label(method, 24) for method in methods])
    left.set(xlabel="Mean rank (1 is best)", xlim=(0.5, len(methods) + 0.5), ylim=(len(methods) - 0.4, -0.6))
    right.set_xlabel(_gain_label(study, overall))
    for panel in (left, right):
        stripe(panel, len(methods))
    caption = (
        f"Over {ranking.n_blocks} independent datasets, with 95% intervals of the mean gain. A hollow mark "
        "is a method that another clearly beats. The order of the others is not settled."
    )
    return Picture("ranks", "Ranks and gains", caption, figure)


def trade_offs_figure(study: StudyResults, overall: Overall) -> Picture:
    ranking, marks = overall.tuned, {}
    figure, ((by_size, by_stability, by_time),) = new_figure(1, 3, height=2.9)
    by_time.sharey(by_stability)
    for method in ranking.mean_ranks:
        look, gain = line_of(study, method), 100 * ranking.gain(method, overall.plain)[0]
        sized = {
            size: ranking
            for size, ranking in overall.at_size.items()
            if method in ranking.methods and method != overall.plain
        }
        gains = [100 * ranking.gain(method, overall.plain)[0] for ranking in sized.values()]
        by_size.plot(np.log10(list(sized)), gains, **look, linewidth=0.8, markersize=2.5)
        results = [
            study.results[key] for name in overall.datasets if (key := (name, method)) in study.results
        ]
        agreements = [
            stability(result.fold_genes, len(result.candidates)) for result in results if result.selects
        ]
        if known := [agreement for agreement in agreements if agreement is not None]:
            by_stability.plot(np.mean(known), gain, **look, markersize=4.5)
        seconds = np.log10([max(result.fit_seconds, 1e-4) for result in results]).mean()
        (marks[method],) = by_time.plot(seconds, gain, **look, markersize=4.5)
    log_axis(by_size, list(overall.at_size))
    log_axis(by_time, [tick for tick in (0.001, 0.01, 0.1, 1, 10) if _is_shown(by_time, tick)])
    by_size.set(xlabel="Genes", ylabel=_gain_label(study, overall).replace(" over", "\nover"))
    by_stability.set(xlabel="Stability of the gene list", xlim=(-0.05, 1.05))
    by_time.set_xlabel("Seconds for one fit")
    for panel in (by_size, by_stability, by_time):
        panel.axhline(0, color="black", linewidth=0.6, zorder=1)
        panel.grid()
    add_legend(figure, marks)
    caption = (
        "Means over the datasets; time is a geometric mean. The second and third panels have each method "
        "at its tuned size. Stability is 1 where all folds list the same genes, and 0 for random lists."
    )
    return Picture("trade_offs", "Accuracy against size, stability and time", caption, figure)


def _is_shown(panel: Axes, value: float) -> bool:
    low, high = panel.get_xlim()
    return bool(low - 0.5 <= np.log10(value) <= high + 0.5)


def _gain_label(study: StudyResults, overall: Overall) -> str:
    return label(f"Gain in {METRIC_NAMES[study.spec.metric]} over {overall.plain}, points", 70)


def score_map(study: StudyResults, overall: Overall | None) -> Picture:
    """In place of a panel for each dataset, where those would be too many to read."""
    metric, datasets = study.spec.metric, [name for name in study.datasets if study.results_on(name)]
    ran = [
        method for method in study.spec.methods if any((name, method) in study.results for name in datasets)
    ]
    methods = list(dict.fromkeys([*(overall.tuned.mean_ranks if overall else ()), *ran]))
    scores = [[study.score(name, method, "held_out", metric) for method in methods] for name in datasets]
    values = 100 * np.array([[score.value if score else np.nan for score in row] for row in scores])
    order = np.argsort(-np.nanmean(values, axis=1), kind="stable")
    figure, ((panel,),) = new_figure(width=PAGE_WIDTH, height=1 + ROW_HEIGHT * len(datasets))
    image = panel.imshow(values[order], cmap="viridis", vmin=30, vmax=100, aspect="auto")
    panel.set_yticks(range(len(datasets)), [label(dataset_title(study, datasets[row]), 24) for row in order])
    panel.set_xticks(range(len(methods)), [label(method, 20) for method in methods], rotation=90)
    panel.tick_params(length=0, labeltop=True, labelbottom=False)
    panel.set_frame_on(False)
    figure.colorbar(
        image, label=f"{capitalised(METRIC_NAMES[metric])}, %", extend="min", fraction=0.025, pad=0.01
    )
    caption = "The easiest dataset is at the top, and the method with the best mean rank on the left."
    return Picture("accuracy", f"Held-out {METRIC_NAMES[metric]}", caption, figure)
