"""The accuracy tables that a run prints when it ends."""

from tabulate import tabulate

from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import percent

DATASETS_PER_TABLE = 4


def terminal_summary(study: StudyResults) -> str:
    has_paper = any(study.paper_value(*key) for key in study.results)
    legend = " [paper]" if has_paper else ""
    parts = [f"\n{study.spec.name}: {study.spec.task.name} accuracy in %, held out / in sample{legend}"]
    datasets = list(study.datasets)
    for start in range(0, len(datasets), DATASETS_PER_TABLE):
        shown = datasets[start : start + DATASETS_PER_TABLE]
        rows = [
            [method, *(_cell(study, dataset, method) for dataset in shown)] for method in study.spec.methods
        ]
        parts.append(
            tabulate([row for row in rows if any(row[1:])], ["", *shown], disable_numparse=True) + "\n"
        )
    parts += [f"{dataset}: not run. {reason}" for dataset, reason in study.sources.not_run.items()]
    return "\n".join(parts)


def _cell(study: StudyResults, dataset: str, method: str) -> str:
    if (dataset, method) not in study.spec.experiments:
        return ""
    held_out, in_sample = (study.score(dataset, method, protocol) for protocol in ("held_out", "in_sample"))
    if not held_out or not in_sample:
        return "not applicable"
    text = f"{percent(held_out.value)} / {percent(in_sample.value)}"
    reported = study.paper_value(dataset, method)
    return f"{text} [{percent(reported)}]" if reported else text
