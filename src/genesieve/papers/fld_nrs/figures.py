"""Figure 1 of the FLD-NRS paper."""

from collections.abc import Iterator
from contextlib import suppress

from genesieve.config.published import AS_PRINTED, CLASSIFIER_ROWS, published_subset
from genesieve.papers.drawing import blank_picture, panels, shared_legend
from genesieve.papers.fld_nrs.classifiers import accuracy, classifier_name
from genesieve.papers.reproduction import Reproduction
from genesieve.report.figures.style import colour_of, label
from genesieve.report.model import Picture
from genesieve.report.tables.biology import Unavailable
from genesieve.report.words import listed

TITLE = "The genes of FLD-NRS, as printed, under four classifiers"


def figures(paper: Reproduction) -> Iterator[Picture]:
    study = paper.study
    datasets = [name for name in paper.datasets if (name, AS_PRINTED) in study.results]
    if not datasets:
        yield blank_picture("figure1", TITLE, f"{AS_PRINTED} ran on no dataset.")
        return
    rows, colour = [row for row in CLASSIFIER_ROWS if row in paper.spec.methods], colour_of(study, AS_PRINTED)
    figure, axes = panels(paper, datasets, 1.7)
    for dataset, axis in axes.items():
        for place, row in enumerate(rows):
            with suppress(Unavailable):
                value = 100 * accuracy(paper, dataset, row, "in_sample")
                axis.plot(place, value, "o", color=colour, markerfacecolor="white", label="ours, in sample")
            if score := study.score(dataset, row, "held_out"):
                axis.plot([place + 0.18] * 2, [100 * score.low, 100 * score.high], color=colour, lw=0.8)
                axis.plot(place + 0.18, 100 * score.value, "o", color=colour, label="ours, held out")
            with suppress(Unavailable):
                if published_subset(dataset):
                    value = 100 * accuracy(paper, dataset, row, "in_sample", "the paper's")
                    axis.plot(
                        place - 0.18, value, "s", color="black", mfc="white", label="paper's genes, in sample"
                    )
        if reported := study.paper_value(dataset, "FLD-NRS"):
            axis.plot(-0.36, 100 * reported, "*", color="black", markersize=5, label="as the paper reports")
        if score := study.score(dataset, "majority", "held_out"):
            axis.axhline(100 * score.value, color=colour_of(study, "majority"), ls=":", label="majority")
        axis.set_xticks(range(len(rows)), [label(classifier_name(paper, row), 16) for row in rows])
        axis.set_xlim(-0.6, len(rows) - 0.5)
        axis.grid(axis="y")
    figure.supylabel("Accuracy (%)")
    shared_legend(figure)
    caption = (
        "In sample, each classifier is cross-validated on the same genes, which were chosen from all samples "
        "and tuned for the first classifier. Held out, with 95% intervals, the genes are chosen again in "
        "every fold."
    )
    if absent := [name for name in paper.datasets if name not in datasets]:
        caption += f" Not run: {listed(absent)}."
    yield Picture("figure1", TITLE, caption, figure)
