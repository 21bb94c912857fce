"""Each task's keys, defaults and metrics. Plain data, so that planning loads no NumPy."""

from dataclasses import dataclass, field
from typing import Any

from genesieve.config import discovery
from genesieve.config.experiment import N_CLASSES, Experiment
from genesieve.data.step_names import Step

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
    needs_labels: bool = True
    tsv_files: tuple[str, ...] = (
        *("scores", "genes", "samples", "timings", "not_run", "answer", "comparisons"),
        *("panel", "reference_genes", "sizes", "validation", "pairs"),
    )
    refused_keys: tuple[str, ...] = ("k",)
    """The keys of a study that mean nothing in this task."""
    study_defaults: dict[str, Any] = field(default_factory=dict)
    method_changes: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What it lays over the catalogue's entries."""
    fewest_repeats: int = 1

    def usual_steps(self, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        """What becomes of a dataset's steps, where the config gives it none of its own."""
        return steps

    def rounds(self, experiment: Experiment) -> int:
        """How often the method may run in one fit."""
        return 1

    def experiment(
        self, estimator: dict[str, Any], classifier: dict[str, Any] | None = None, **settings: Any
    ) -> Experiment:
        params: dict[str, Any] = {"n_classes": N_CLASSES}
        if self.classifier:
            params["classifier"] = classifier or self.classifier
        return Experiment(self.splitter, {"class": self.predictor, "params": params}, estimator, **settings)


class DiscoveryTask(Task):
    def usual_steps(self, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        return discovery.with_gene_filter(steps) if steps else discovery.STEPS

    def rounds(self, experiment: Experiment) -> int:
        return len(experiment.predictor["params"]["ks"] or discovery.KS)

    def experiment(
        self, estimator: dict[str, Any], classifier: dict[str, Any] | None = None, **settings: Any
    ) -> Experiment:
        return discovery.discovery_experiment(estimator, **settings)


CLASSIFICATION = Task(
    "classification",
    splitter="genesieve.evaluation.splits.stratified_folds",
    predictor="genesieve.evaluation.predictors.classification.Classifier",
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
    predictor="genesieve.evaluation.predictors.clustering.ClusterMatcher",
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
DISCOVERY = DiscoveryTask(
    "discovery",
    splitter=discovery.SPLITTER,
    predictor=discovery.PREDICTOR,
    classifier=None,
    metrics=("silhouette",),
    shown_metrics=("silhouette",),
    summary="Each method's output was clustered by k-means, unless the method is itself a clusterer.",
    in_sample_summary="",
    plain_method="kmeans",
    saves_models=False,
    needs_labels=False,
    tsv_files=(
        *("answer", "subtypes", "markers", "evidence", "stability", "agreement", "terms"),
        *("sample_factors", "gene_factors", "associations", "survival", "not_run"),
    ),
    refused_keys=(
        "paper",
        "folds",
        "metric",
        "max_genes",
        "reference_genes",
        "runs",
        "classifier",
        "disease_pool",
    ),
    study_defaults={
        "repeats": discovery.RESAMPLES,
        "methods": {name: {} for name in discovery.QUICK_METHODS},
    },
    method_changes={"NMF": discovery.QUICK_METHODS["NMF"] | {"cost": discovery.NMF_COST}},
    fewest_repeats=discovery.FEWEST_RESAMPLES,
)
TASKS = {task.name: task for task in (CLUSTERING, CLASSIFICATION)}
"""Those that score methods against labels."""
ALL_TASKS = TASKS | {DISCOVERY.name: DISCOVERY}
