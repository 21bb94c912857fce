"""A gene subset under the four classifiers of the FLD-NRS paper's Figure 1."""

import numpy as np

from genesieve.config.published import AS_PRINTED
from genesieve.config.tasks import LINEAR_SVM
from genesieve.evaluation.differences import Tally
from genesieve.evaluation.in_sample import in_sample_tally
from genesieve.papers.reproduction import Reproduction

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


def our_subset(paper: Reproduction, dataset: str, method: str) -> list[str]:
    genes = paper.result(dataset, method).genes
    return [paper.study.datasets[dataset].genes[gene] for gene in genes]


def tally(paper: Reproduction, dataset: str, row: str, protocol: str, subset: str = "ours") -> Tally:
    """In sample, a row's classifier gets "ours" or "the paper's" genes. Held out, it selects for itself."""
    if protocol == "held_out":
        return paper.tally(dataset, row, protocol)
    paper.result(dataset, row)
    if subset == "ours":
        paper.result(dataset, AS_PRINTED)
    return in_sample_tally(
        paper.side_fit(dataset, f"{subset}, {row}"), paper.study.datasets[dataset].n_classes
    )


def accuracy(paper: Reproduction, dataset: str, row: str, protocol: str, subset: str = "ours") -> float:
    shares, y = tally(paper, dataset, row, protocol, subset).shares, paper.study.datasets[dataset].y
    return float(shares[:, np.arange(len(y)), y].mean())
