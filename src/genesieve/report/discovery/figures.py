"""The figures of one dataset's subtypes."""

import math

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.patches import Patch
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from genesieve.data.matrices import dense
from genesieve.evaluation.cluster_limits import SMALLEST_SUBTYPE
from genesieve.report.discovery.study import Subtyped
from genesieve.report.figures.style import (
    PAGE_WIDTH,
    PALETTE,
    add_legend,
    class_colour,
    label,
    new_figure,
    new_panels,
)
from genesieve.report.model import Picture
from genesieve.report.tables.cells import p_text
from genesieve.tasks.discovery.markers import logged

MOST_DRAWN = 600
"""Samples in a heat map, which has no pixels for more."""
MOST_MARKERS, MOST_TRACKS, MOST_ENDPOINTS = 40, 5, 6
GREY, MISSING = "#555555", "#FFFFFF"


def _colour(subtype: int) -> str:
    return class_colour(subtype - 1)


def _strip(subtypes: np.ndarray) -> np.ndarray:
    return np.array([to_rgb(_colour(subtype)) for subtype in subtypes])


def _subtype_marks(subtyped: Subtyped) -> dict[str, Patch]:
    return {f"Subtype {subtype}": Patch(color=_colour(subtype)) for subtype in subtyped.markers}


def _drawn(order: np.ndarray) -> tuple[np.ndarray, str]:
    """Evenly spaced samples, and a caption's words if they are not all."""
    rows = order[np.linspace(0, len(order) - 1, min(len(order), MOST_DRAWN)).round().astype(int)]
    return rows, f" It shows {len(rows):,} evenly spaced samples." if len(rows) < len(order) else ""


def evidence_figure(subtyped: Subtyped) -> Picture:
    found, evidence = subtyped.found, subtyped.found.evidence
    figure, (panels,) = new_figure(1, 5, height=1.75)
    is_small, ks = evidence.smallest < SMALLEST_SUBTYPE, np.array(evidence.ks)
    for panel, values in zip(panels, (evidence.z, evidence.score), strict=False):
        panel.plot(ks, values, "o-", color="black")
        panel.plot(ks[is_small], values[is_small], "o", color="black", markerfacecolor="white")
    panels[0].axhline(evidence.needed_z, color=PALETTE[0], linestyle="--", linewidth=0.8)
    for panel, values in zip(panels[2:], found.measures.T, strict=True):
        panel.plot(found.ks, values, "o-", color=GREY)
    titles = "Any subtypes? (z)", "How many? (gap / k)", "PAC", "Cophenetic", "Silhouette"
    for panel, title in zip(panels, titles, strict=True):
        panel.set(title=title, xlabel="k", xticks=ks[:: math.ceil(len(ks) / 8)], xlim=(1.5, ks[-1] + 0.5))
        if subtyped.has_subtypes:
            panel.axvspan(found.k - 0.4, found.k + 0.4, color="#FBECCB", linewidth=0, zorder=0)
    caption = (
        "The first two panels compare the samples with references that have no clusters. There are subtypes "
        "if z reaches the dashed line, and their number has the largest gap per cluster."
        + (" The band marks it." if subtyped.has_subtypes else "")
        + (" An open point has a cluster too small to count." if is_small.any() else "")
        + " The other panels describe the consensus; a low PAC and high values of the other two are better."
    )
    return Picture(f"evidence_{subtyped.name}", "The evidence for k", caption, figure)


def consensus_figure(subtyped: Subtyped) -> Picture:
    found, core = subtyped.found, np.flatnonzero(~subtyped.found.is_outlier)
    rows, note = _drawn(core[np.argsort(found.subtypes[core], kind="stable")])
    rows = rows[
        leaves_list(linkage(squareform(1 - found.consensus[np.ix_(rows, rows)], checks=False), "average"))
    ]
    rows, n = rows[np.argsort(found.subtypes[rows], kind="stable")], len(rows)
    figure, ((panel,),) = new_figure(height=2.8)
    image = panel.imshow(found.consensus[np.ix_(rows, rows)], cmap="Greys", vmin=0, vmax=1)
    if subtyped.has_subtypes:
        panel.imshow(
            _strip(found.subtypes[rows])[None], extent=(-0.5, n - 0.5, -0.5 - 0.01 * n, -0.5 - 0.05 * n)
        )
        panel.set_ylim(n - 0.5, -0.5 - 0.05 * n)
        add_legend(figure, _subtype_marks(subtyped))
    panel.set(xticks=[], yticks=[], xlabel="Samples", frame_on=False)
    figure.colorbar(image, label="Share of resamples together", ticks=[0, 0.5, 1], fraction=0.04)
    caption = "How often each pair of samples fell into one cluster, over all methods. Outliers are left out."
    if not subtyped.has_subtypes:
        caption += " Blocks appear in data with no subtypes too, and these did not pass the test."
    title = f"Consensus, k = {found.choice.best_tried}"
    return Picture(f"consensus_{subtyped.name}", title, caption + note, figure)


def embedding_figure(subtyped: Subtyped) -> Picture:
    found, marks = subtyped.found, {}
    figure, ((panel,),) = new_figure(height=2.8)
    size = float(np.clip(36 / len(found.subtypes) ** 0.5, 1.2, 4))
    for subtype in range(1, len(subtyped.sizes) + 1):
        (marks[f"Subtype {subtype}" if subtyped.has_subtypes else "Sample"],) = panel.plot(
            *found.embedding[(found.subtypes == subtype) & ~found.is_outlier].T,
            "o^sDvP"[(subtype - 1) % 6],
            color=_colour(subtype) if subtyped.has_subtypes else GREY,
            markersize=size,
            markeredgewidth=0,
            alpha=0.85,
        )
    if found.is_outlier.any():
        (marks["Outlier"],) = panel.plot(
            *found.embedding[found.is_outlier].T, "x", color="black", markersize=size
        )
    panel.set(xlabel="Principal component 1", ylabel="Principal component 2")
    if len(marks) > 1:
        add_legend(figure, marks, markerscale=4 / size)
    caption = "The first two principal components of the clustered genes."
    if subtyped.has_subtypes:
        caption += " Subtypes that overlap here may differ in later components."
    return Picture(f"embedding_{subtyped.name}", "The samples", caption, figure)


def markers_figure(subtyped: Subtyped) -> Picture | None:
    found, each = subtyped.found, max(MOST_MARKERS // subtyped.found.k, 1)
    if not (
        genes := [marker.gene for listed in subtyped.markers.values() for marker in listed[: min(each, 12)]]
    ):
        return None
    X, kept = logged(subtyped.data, subtyped.spec.steps)
    values = dense(X[:, np.searchsorted(kept, genes)])
    rows, note = _drawn(np.lexsort((-found.confidence, found.subtypes)))
    scores = ((values - values.mean(axis=0)) / values.std(axis=0))[rows]
    tracks = {
        test.column: _track(subtyped, test.column, test.kind) for test in subtyped.associations[:MOST_TRACKS]
    }

    heights = [1.2 * (1 + len(tracks)), len(genes)]
    figure, ((above,), (panel,)) = new_figure(
        2, width=PAGE_WIDTH, height=0.4 + 0.11 * sum(heights), height_ratios=heights
    )
    above.imshow(
        [_strip(found.subtypes[rows]), *(colours[rows] for colours, _ in tracks.values())], aspect="auto"
    )
    above.hlines(np.arange(len(tracks)) + 0.5, -0.5, len(rows) - 0.5, color="white", linewidth=1)
    image = panel.imshow(scores.T, cmap="RdBu_r", vmin=-3, vmax=3, aspect="auto")
    borders = np.flatnonzero(np.diff(found.subtypes[rows])) + 0.5
    panel.vlines(borders, -0.5, len(genes) - 0.5, color="black", linewidth=0.6)
    _name_rows(above, ["Subtype", *tracks])
    _name_rows(panel, [subtyped.gene_name(gene) for gene in genes])
    panel.set_xlabel("Samples, by subtype and then by falling confidence")
    figure.colorbar(image, ax=panel, label="z-score", ticks=[-3, 0, 3], fraction=0.02, pad=0.01)
    add_legend(figure, _subtype_marks(subtyped))
    if keys := [
        (f"{label(name, 18)}: {label(level, 18)}", colour)
        for name, (_, key) in tracks.items()
        for level, colour in key.items()
    ]:
        figure.set_figheight(figure.get_figheight() + 0.13 * math.ceil(len(keys) / 4))
        patches = [Patch(color=colour) for _, colour in keys]
        figure.legend(patches, [name for name, _ in keys], loc="outside lower center", ncols=4, fontsize=6)
    caption = "Each subtype's top markers on a log scale, each standardised over the samples."
    if tracks:
        caption += " Above are the annotations that go most with the subtypes; white is missing."
    return Picture(f"markers_{subtyped.name}", "The markers", caption + note, figure)


def _name_rows(panel: Axes, names: list[str]) -> None:
    panel.set_yticks(range(len(names)), [label(name, 28) for name in names], fontsize=6.5)
    panel.set(xticks=[], frame_on=False)
    panel.tick_params(length=0)


def _track(subtyped: Subtyped, column: str, kind: str) -> tuple[np.ndarray, dict[str, str]]:
    """Each sample's colour, and what the colours stand for."""
    cells = np.array(subtyped.columns[column].cells)
    if kind == "numeric":
        numbers = subtyped.columns[column].numbers
        low, high, shades = np.nanmin(numbers), np.nanmax(numbers), colormaps["viridis"]
        colours = np.where(
            np.isnan(numbers)[:, None], to_rgb(MISSING), shades((numbers - low) / (high - low))[:, :3]
        )
        return colours, {f"{low:.4g}": to_hex(shades(0.0)), f"{high:.4g}": to_hex(shades(1.0))}
    levels, counts = np.unique(cells[cells != ""], return_counts=True)
    commonest = sorted(levels[np.argsort(-counts, kind="stable")[: len(PALETTE)]].tolist())
    # Each track starts elsewhere in the palette, so that neighbours do not look alike.
    start = 2 * [test.column for test in subtyped.associations].index(column)
    key = {level: PALETTE[(start + at) % len(PALETTE)] for at, level in enumerate(commonest)}
    colours = np.array([to_rgb(key.get(cell, "#BBBBBB" if cell else MISSING)) for cell in cells])
    return colours, {**key, **({"(other)": "#BBBBBB"} if len(levels) > len(key) else {})}


def survival_figure(subtyped: Subtyped) -> Picture | None:
    if not (tests := subtyped.survival[:MOST_ENDPOINTS]):
        return None
    figure, panels = new_panels(len(tests), 3, 2.3)
    for panel, test in zip(panels, tests, strict=True):
        for curve in test.curves:
            times, surviving, colour = (
                np.r_[0, curve.times],
                np.r_[1, curve.surviving],
                _colour(curve.subtype),
            )
            panel.step(times, surviving, where="post", color=colour)
            at_censoring = surviving[np.searchsorted(times, curve.censored, side="right") - 1]
            panel.plot(curve.censored, at_censoring, "|", color=colour, markeredgewidth=0.7)
        panel.set(title=f"Log-rank {p_text(test.p)}", xlabel=label(test.time_column, 40), ylim=(0, 1.03))
        panel.set_ylabel("Share with no event")
    add_legend(figure, _subtype_marks(subtyped))
    caption = "Kaplan–Meier curves. A tick is a patient whose follow-up ended with no event."
    return Picture(f"survival_{subtyped.name}", "Survival by subtype", caption, figure)
