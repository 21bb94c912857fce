"""Figures of one dataset's samples. Each uses a single pair of axes, which is far quicker than many."""

import math

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch

from genesieve.report.figures.style import PAGE_WIDTH, add_legend, class_colour, label, new_figure
from genesieve.report.model import Picture
from genesieve.report.standings import Standing
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import dataset_title
from genesieve.report.tables.gene_lists import GeneLists

MOST_TILES_IN_A_ROW = 6
TILE_PITCH = np.array([1.06, -1.24])


def embedding_figure(study: StudyResults, dataset: str) -> Picture | None:
    planes = {
        m: r.embedding for m, r in study.results_on(dataset).items() if np.ptp(r.embedding, axis=0).any()
    }
    if not planes:
        return None
    rows = math.ceil(len(planes) / MOST_TILES_IN_A_ROW)
    columns = math.ceil(len(planes) / rows)
    tile = min(PAGE_WIDTH / columns, 1.7)
    figure, ((panel,),) = new_figure(width=max(tile * columns, 2.4), height=1.17 * tile * rows)
    corners = np.array([divmod(at, columns)[::-1] for at in range(len(planes))]) * TILE_PITCH
    points = np.array([0.06 + 0.88 * _unit_square(plane) for plane in planes.values()]) + corners[:, None]
    frames = corners[:, None] + np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    panel.add_collection(
        PolyCollection(list(frames), facecolors="none", edgecolors="#BBBBBB", linewidths=0.5)
    )
    for (left, bottom), method in zip(corners, planes, strict=True):
        panel.text(left + 0.5, bottom + 1.04, label(method, 18), ha="center")

    data, marks = study.datasets[dataset], {}
    size = float(np.clip(26 / len(data.y) ** 0.5, 0.8, 3))
    for code, name in enumerate(data.class_names):
        (marks[str(name)],) = panel.plot(
            *points[:, data.y == code].reshape(-1, 2).T,
            "o^sDvP"[code % 6],
            color=class_colour(code),
            markersize=size,
            markeredgewidth=0,
            alpha=0.85,
            rasterized=points.size > 20_000,
        )
    panel.set(xlim=(-0.02, corners[:, 0].max() + 1.02), ylim=(corners[:, 1].min() - 0.02, 1.18))
    panel.set_axis_off()
    add_legend(figure, marks, markerscale=4 / size)
    caption = (
        "The first two principal components of each method's output, each stretched to fill its frame, by "
        "true class. The fit saw these samples, so a method that uses labels separates them better than it "
        "would new ones."
    )
    return Picture(f"embedding_{dataset}", f"The samples of {dataset_title(study, dataset)}", caption, figure)


def _unit_square(plane: np.ndarray) -> np.ndarray:
    spans = np.ptp(plane, axis=0)
    return np.where(spans > 0, (plane - plane.min(axis=0)) / np.where(spans > 0, spans, 1), 0.5)


def genes_figure(lists: GeneLists, standing: Standing) -> Picture | None:
    """Of the recommended method, else the best that lists genes. A baseline comes last."""
    study, dataset = lists.study, lists.dataset
    candidates = [method for method in standing.values if method in lists.results]
    if not candidates:
        return None
    method = min(candidates, key=lambda name: (name in standing.baselines, name != standing.answer.method))
    values, data = lists.results[method].top_values, study.datasets[dataset]
    genes = lists.results[method].genes[: values.shape[1]]
    values = values / np.abs(values).max(axis=0)  # or the squares of extreme values leave the floats' range
    scores = (values - values.mean(axis=0)) / values.std(axis=0)
    highest_in = np.argmax([scores[data.y == code].mean(axis=0) for code in range(data.n_classes)], axis=0)
    by_class, samples = np.argsort(highest_in, kind="stable"), np.argsort(data.y, kind="stable")

    figure, ((panel,),) = new_figure(width=PAGE_WIDTH, height=max(0.5 + 0.11 * len(genes), 1.1))
    image = panel.imshow(scores[samples][:, by_class].T, cmap="RdBu_r", vmin=-3, vmax=3, aspect="auto")
    strip = np.array([[to_rgb(class_colour(code)) for code in data.y[samples]]])
    panel.imshow(strip, extent=(-0.5, len(samples) - 0.5, -0.8, -1.6), aspect="auto")
    panel.vlines(
        np.cumsum(np.bincount(data.y))[:-1] - 0.5, -1.6, len(genes) - 0.5, color="black", linewidth=0.6
    )
    ids, symbols = study.datasets[dataset].genes, study.symbols(dataset)
    panel.set_yticks(
        range(len(genes)), [label(symbols[gene] or ids[gene], 28) for gene in genes[by_class]], fontsize=6.5
    )
    panel.set(
        xticks=[],
        xlabel="Samples, by class in the legend's order",
        ylim=(len(genes) - 0.5, -1.6),
        frame_on=False,
    )
    panel.tick_params(length=0)
    figure.colorbar(image, label="z-score", ticks=[-3, 0, 3], fraction=0.02, pad=0.01)
    add_legend(
        figure, {str(name): Patch(color=class_colour(code)) for code, name in enumerate(data.class_names)}
    )
    caption = (
        f"The top {len(genes)} of {method}'s genes after preprocessing, each standardised over the samples "
        "and grouped by the class in which it is highest."
    )
    return Picture(
        f"genes_{dataset}", f"{method}'s genes on {dataset_title(study, dataset)}", caption, figure
    )
