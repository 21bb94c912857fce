"""The RHNMF paper's methods, and which of its tables each dataset of a study belongs in."""

import math
from typing import NamedTuple

from genesieve.papers.reproduction import Reproduction
from genesieve.report.tables.biology import Unavailable

GRAPH_METHODS = ("GNMF", "HNMF", "SHNMF", "RGNMF", "RHNMF")
GENE_METHODS = ("PCA", "NMF", "L21NMF", *GRAPH_METHODS)
METHODS = ("kmeans", *GENE_METHODS)
RELATIVE = {method: f"{method}_relative" for method in GRAPH_METHODS}

BEST_ALPHA = {"paad_hnsc_chol": 1e5, "paad_esca_chol": 1e5, "paad_hnsc_esca": 1e0, "hnsc_esca_chol": 1e4}
"""By three-cohort set, as the paper reports it."""
CELLS, GENE_DATASET = "lung_epithelium", "paad_esca_chol"


def is_single_cell(paper: Reproduction, dataset: str) -> bool:
    spec = paper.spec.datasets[dataset]
    return CELLS in (dataset, spec.derived_from, *spec.stands_in_for)


def log2_copies(paper: Reproduction) -> dict[str, str]:
    """For each dataset that the study also has after log2, that copy."""
    specs = paper.spec.datasets
    return {
        spec.derived_from: name
        for name, spec in specs.items()
        if spec.derived_from in specs and spec.steps == (*specs[spec.derived_from].steps, "log2")
    }


def originals(paper: Reproduction, single_cell: bool) -> list[str]:
    """The datasets of Table 3, or else those of Table 2."""
    copies = log2_copies(paper).values()
    return [
        name for name in paper.datasets if is_single_cell(paper, name) == single_cell and name not in copies
    ]


class AtAlpha(NamedTuple):
    score: float
    """Cross-validated."""
    point: int


def alpha_curve(paper: Reproduction, dataset: str) -> dict[float, AtAlpha]:
    """RHNMF by ascending α; its best point, where the grid has other axes."""
    result, curve = paper.result(dataset, "RHNMF"), dict[float, AtAlpha]()
    params = paper.spec.experiments[dataset, "RHNMF"].estimator["params"]
    for at, (point, score) in enumerate(zip(result.points, result.grid_scores.tolist(), strict=True)):
        if "alpha" in point and not (params | point).get("relative") and not math.isnan(score):
            curve[float(point["alpha"])] = max(AtAlpha(score, at), curve.get(point["alpha"], AtAlpha(0, at)))
    if not curve:
        raise Unavailable("The study does not tune RHNMF's α in the paper's units.")
    return dict(sorted(curve.items()))
