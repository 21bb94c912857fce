"""A gene subset under the four classifiers of the FLD-NRS paper's Figure 1."""

import numpy as np

from genesieve.evaluation.tasks.task import LINEAR_SVM
from genesieve.report.papers.reproduction import Reproduction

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


def our_subset(paper: Reproduction, dataset: str, method: str = "FLD-NRS") -> list[str]:
    genes = paper.result(dataset, method).genes
    return [paper.study.datasets[dataset].genes[gene] for gene in genes]


def right_in_sample(paper: Reproduction, dataset: str, subset: str, row: str) -> np.ndarray:
    """Per sample, how often a row's classifier is right on "ours" or "the paper's" genes alone."""
    paper.result(dataset, row)
    if subset == "ours":
        paper.result(dataset, "FLD-NRS")
    classes = paper.side_fit(dataset, f"{subset}, {row}").in_sample_classes
    return (classes == paper.study.datasets[dataset].y).mean(axis=0)


def right(paper: Reproduction, dataset: str, row: str, protocol: str) -> np.ndarray:
    """In sample, every classifier gets the SVM's subset. Held out, each tunes and selects for itself."""
    if protocol == "held_out":
        return paper.result(dataset, row).held_out_right
    return right_in_sample(paper, dataset, "ours", row)
