"""A gene subset under the four classifiers of the FLD-NRS paper's Figure 1."""

import numpy as np

from genesieve.evaluation.estimators import realise
from genesieve.evaluation.folds import derive_seed
from genesieve.evaluation.tasks import LINEAR_SVM, cross_validate_columns
from genesieve.report.papers.reproduction import Reproduction
from genesieve.report.tables.biology import Unavailable

ROWS = ("FLD-NRS", "FLD-NRS_knn", "FLD-NRS_tree", "FLD-NRS_bayes")
"""The study's methods that hold the four classifiers."""
SHORT_NAMES = {
    "SVC": "SVM",
    "LinearSVC": "SVM",
    "KNeighborsClassifier": "k-NN",
    "DecisionTreeClassifier": "decision tree",
    "GaussianNB": "naive Bayes",
}


def classifier_name(paper: Reproduction, row: str) -> str:
    """Read from the study, where a user may have set another classifier."""
    settings = (
        experiment.classifier for (_, method), experiment in paper.spec.experiments.items() if method == row
    )
    name = str((next(settings, None) or LINEAR_SVM)["class"]).rpartition(".")[2]
    return SHORT_NAMES.get(name, name)


def published_subset(paper: Reproduction, dataset: str) -> list[str]:
    """The ids of the paper's genes, which are column numbers; none for a dataset that it did not use."""
    return [gene for entry in paper.published("genes", dataset=dataset) for gene in entry["genes"].split()]


def our_subset(paper: Reproduction, dataset: str, method: str = "FLD-NRS") -> list[str]:
    genes = paper.result(dataset, method).genes
    return [paper.study.datasets[dataset].genes[gene] for gene in genes]


def right_in_sample(paper: Reproduction, dataset: str, genes: list[str], row: str) -> np.ndarray:
    """Whether a row's classifier, cross-validated on these genes alone, gets each sample right."""
    paper.result(dataset, row)
    matrix, kept = paper.preprocessed(dataset)
    ids = np.array(paper.study.datasets[dataset].genes)[kept]
    if missing := sorted(set(genes).difference(ids.tolist())):
        raise Unavailable(f"It has no gene {missing[0]}, which the subset needs.")
    experiment, design = paper.spec.experiments[dataset, row], paper.study.designs[dataset]
    seed = derive_seed(experiment.seed, "refit")
    classifier = realise(experiment.classifier or LINEAR_SVM, design.n_classes, experiment.runs, seed)
    return (
        cross_validate_columns(matrix[:, np.flatnonzero(np.isin(ids, genes))], design, classifier) == design.y
    )


def right(paper: Reproduction, dataset: str, row: str, protocol: str) -> np.ndarray:
    """In sample, every classifier gets the SVM's subset. Held out, each tunes and selects for itself."""
    if protocol == "held_out":
        return paper.result(dataset, row).held_out_right
    return right_in_sample(paper, dataset, our_subset(paper, dataset), row)
