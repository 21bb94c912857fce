"""What each task's jobs call. It is named and not imported, so that planning loads no NumPy."""

from typing import NamedTuple

from genesieve.config.settings import Study


class Parts(NamedTuple):
    check: str
    """Raises if a dataset does not suit the task. Returns the size of its smallest training set."""
    fit: str
    folder: str
    """The class of a method's stored fits."""
    score: str
    refit: str | None
    results: str
    """The class that loads a study's results for the report."""
    build: str


LABELLED = Parts(
    check="genesieve.tasks.checks.check_labelled",
    fit="genesieve.tasks.labelled.fitting.fit_and_store",
    folder="genesieve.evaluation.predictions.FitFolder",
    score="genesieve.tasks.labelled.scoring.score",
    refit="genesieve.tasks.labelled.refit.refit_and_store",
    results="genesieve.report.study.StudyResults",
    build="genesieve.report.build.build_study",
)
DISCOVERY = Parts(
    check="genesieve.tasks.discovery.jobs.check",
    fit="genesieve.tasks.discovery.fitting.fit_and_store",
    folder="genesieve.tasks.discovery.stored.ClusterFolder",
    score="genesieve.tasks.discovery.jobs.score",
    refit=None,
    results="genesieve.report.discovery.study.DiscoveryResults",
    build="genesieve.report.discovery.build.build_study",
)
BY_TASK = {"classification": LABELLED, "clustering": LABELLED, "discovery": DISCOVERY}
BUILD_PAPER = "genesieve.papers.findings.build_paper"


def parts_of(study: Study) -> Parts:
    parts = BY_TASK[study.task.name]
    return parts._replace(build=BUILD_PAPER) if study.paper else parts
