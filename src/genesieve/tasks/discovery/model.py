"""The subtypes as a model for `predict`: a new sample takes the subtype whose centre is nearest."""

import numpy as np

from genesieve.data.matching import Genes
from genesieve.evaluation.calibration import fitted_sharpness
from genesieve.evaluation.model import Training
from genesieve.prediction.export import stored_form
from genesieve.prediction.final_model import FinalModel
from genesieve.tasks.discovery.cohort import Cohort
from genesieve.tasks.discovery.result import Discovery

METHOD = "consensus"


def subtype_model(name: str, found: Discovery, cohort: Cohort, genes: Genes) -> FinalModel:
    y = found.subtypes - 1
    names = np.array([str(subtype) for subtype in range(1, len(found.centroids) + 1)])
    stage = {
        "kind": "centres",
        "centres": found.centroids.tolist(),
        "classes": list(range(len(names))),
        "n_classes": len(names),
    }
    training = Training(cohort.preprocessor, cohort.X, y, names, 0)
    core = cohort.core
    return FinalModel.of(
        stored_form([stage], np.arange(cohort.X.shape[1]), training, list(genes.ids)),
        genes,
        fitted_sharpness(
            -left_out_distances(cohort.gram[np.ix_(core, core)], y[core], cohort.groups[core]), y[core]
        ),
        dataset=name,
        method=METHOD,
        finding=found.finding,
        recommended=found.finding in ("signal", "gradient"),
        class_prefix="in subtype ",
    )


def left_out_distances(gram: np.ndarray, y: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Samples × subtypes: the distance to each centre, as it would be without the sample's own patient."""
    members = (y[:, None] == np.arange(y.max() + 1)).astype(float)
    products = gram @ members
    squares, sizes = (members * products).sum(axis=0), members.sum(axis=0)
    distances = np.empty_like(members)
    for group in np.unique(groups):
        rows = np.flatnonzero(groups == group)
        # A subtype that has no other patient keeps its centre.
        gone = members[rows] * (members[rows].sum(axis=0) < sizes)
        removed_products, left = gram[np.ix_(rows, rows)] @ gone, sizes - gone.sum(axis=0)
        centres = (squares - (gone * (2 * products[rows] - removed_products)).sum(axis=0)) / left**2
        distances[rows] = gram[rows, rows][:, None] - 2 * (products[rows] - removed_products) / left + centres
    return np.sqrt(np.maximum(distances, 0))
