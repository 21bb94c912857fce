"""What sets one task apart from another. The parts are named and not imported, so planning loads no NumPy."""

from dataclasses import dataclass
from typing import Any

from genesieve.config.experiment import N_CLASSES, Experiment

LINEAR_SVM = {"class": "sklearn.svm.SVC", "params": {"kernel": "linear"}}


@dataclass(frozen=True)
class Task:
    name: str
    splitter: str
    predictor: str
    classifier: dict[str, Any] | None
    """The predictor's default classifier; None if it takes none."""
    metrics: tuple[str, ...]
    """Those in scores.tsv."""
    shown_metrics: tuple[str, ...]
    """Those in the report."""
    summary: str
    """How a sample gets its class, for a methods section. It may name the `{classifiers}`."""
    in_sample_summary: str
    """What follows the refit on all samples. It may name the `{runs}`."""
    plain_method: str
    """What one would do without any method, and so what a gain is measured against."""
    saves_models: bool
    """Whether it recommends a panel, and saves models for `predict`."""

    def experiment(
        self, estimator: dict[str, Any], classifier: dict[str, Any] | None = None, **settings: Any
    ) -> Experiment:
        params: dict[str, Any] = {"n_classes": N_CLASSES}
        if self.classifier:
            params["classifier"] = classifier or self.classifier
        return Experiment(self.splitter, {"class": self.predictor, "params": params}, estimator, **settings)


CLASSIFICATION = Task(
    "classification",
    splitter="genesieve.evaluation.splits.stratified_folds",
    predictor="genesieve.evaluation.tasks.classification.Classifier",
    classifier=LINEAR_SVM,
    metrics=("accuracy", "balanced_accuracy", "nmi", "ari", "auc", "sensitivity", "specificity", "mcc"),
    shown_metrics=("accuracy", "balanced_accuracy", "auc", "mcc"),
    summary="Each method's output was standardised and classified by {classifiers}. "
    "A method that is itself a classifier made its own predictions.",
    in_sample_summary="and the classifier was cross-validated on its output.",
    plain_method="all_genes",
    saves_models=True,
)
CLUSTERING = Task(
    "clustering",
    splitter="genesieve.evaluation.splits.stratified_folds",
    predictor="genesieve.evaluation.tasks.clustering.ClusterMatcher",
    classifier=None,
    metrics=("accuracy", "balanced_accuracy", "nmi", "ari"),
    shown_metrics=("accuracy", "balanced_accuracy", "nmi", "ari"),
    summary="Each method's output, computed without labels, was clustered by k-means with as many clusters "
    "as classes, unless the method is itself a clusterer. Clusters were matched one-to-one to classes on "
    "the training samples, and each test sample took the class of the nearest cluster centre.",
    in_sample_summary="which were then clustered and scored in {runs}.",
    plain_method="kmeans",
    saves_models=False,
)
TASKS = {task.name: task for task in (CLUSTERING, CLASSIFICATION)}
