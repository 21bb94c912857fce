"""Figure 1 of the LJELSR paper, from real fits where the paper has a sketch."""

from collections.abc import Iterator

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import LogNorm

from genesieve.config.published import PENALTY, SPARSITY_FITS
from genesieve.evaluation.traces import NEGLIGIBLE, non_zero
from genesieve.papers.drawing import blank_picture
from genesieve.papers.ljelsr.measures import relative_sizes
from genesieve.papers.reproduction import Reproduction
from genesieve.report.figures.style import label, new_figure
from genesieve.report.model import Picture
from genesieve.report.tables.biology import Unavailable

TITLE = "The sparsity of P under the L1 penalty, the L2,1 penalty and both"
N_GENES = 30


def figures(paper: Reproduction) -> Iterator[Picture]:
    dataset = next((name for name in paper.datasets if (name, "LJELSR") in paper.study.results), None)
    if dataset is None:
        yield blank_picture("figure1", TITLE, "LJELSR ran on no dataset.")
        return
    try:
        fits = {name: paper.side_fit(dataset, name) for name in SPARSITY_FITS}
    except Unavailable as gap:
        yield blank_picture("figure1", TITLE, str(gap))
        return
    coefs, kept = {name: fit.coef for name, fit in fits.items()}, fits["L1"].candidates
    k = len(coefs["L1"])
    sizes = {name: relative_sizes(coef) for name, coef in coefs.items()}
    genes = np.argsort(-sum(size.sum(axis=0) for size in sizes.values()), kind="stable")[:N_GENES]

    figure, axes = new_figure(1, len(coefs), width=4.6, height=4.4, sharey=True)
    colours = colormaps["viridis_r"].with_extremes(under="white", bad="white")
    for axis, (name, coef) in zip(axes.flat, coefs.items(), strict=True):
        image = axis.imshow(sizes[name][:, genes].T, cmap=colours, norm=LogNorm(NEGLIGIBLE, 1), aspect="auto")
        entries = non_zero(coef)
        axis.set_title(f"{name}\n{entries.sum():,} entries\nin {entries.any(axis=0).sum():,} genes")
        axis.set(xticks=range(k), xticklabels=range(1, k + 1), xlabel="Column of P")
    ids, symbols = paper.study.datasets[dataset].genes, paper.study.symbols(dataset)
    axes[0, 0].set_yticks(range(len(genes)), [label(symbols[gene] or ids[gene], 20) for gene in kept[genes]])
    figure.colorbar(image, ax=axes, label="Size, as a share of the largest entry", extend="min", shrink=0.6)
    caption = (
        f"Three LJELSR fits on {len(paper.study.datasets[dataset].samples)} samples of "
        f"{paper.title(dataset)}, with α₁ = {PENALTY} and α₂ = {PENALTY} relative to the data's scale. "
        f"The rows are the {len(genes)} genes that weigh most over the "
        f"three. White is below {NEGLIGIBLE:.2%} of the largest entry, and the titles count the rest in all "
        "of P. The paper sketches L1 as scattered zeros, but its algorithm gives each gene one weight for "
        "all columns, so either penalty removes whole rows."
    )
    yield Picture("figure1", TITLE, caption, figure)
