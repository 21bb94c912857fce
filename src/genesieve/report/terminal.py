"""What a run prints when it ends."""

from tabulate import tabulate

from genesieve.report.overall import Overall
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import dataset_title, interval_text, percent
from genesieve.report.tables.ranks import gain_text
from genesieve.report.words import METRIC_NAMES, wrapped

DATASETS_PER_TABLE = 4


def terminal_summary(study: StudyResults, overall: Overall | None, headlines: list[str]) -> str:
    parts = _ranks(study, overall) if overall and study.is_large else _scores(study)
    absent = [f"{dataset}: not run. {reason}" for dataset, reason in study.sources.not_run.items()]
    return "\n".join([*parts, *absent, wrapped(headlines)])


def _title(study: StudyResults) -> str:
    return ": ".join(dict.fromkeys([study.spec.name, study.spec.task.name]))


def _ranks(study: StudyResults, overall: Overall) -> list[str]:
    ranking, spec = overall.tuned, study.spec
    rows = [
        [name, f"{rank:.1f}", gain_text(ranking, name, overall.plain)]
        for name, rank in ranking.mean_ranks.items()
    ]
    table = tabulate(rows, ["", "Mean rank", f"Gain over {overall.plain}, points"], disable_numparse=True)
    return [f"\n{_title(study)}, held-out {METRIC_NAMES[spec.metric]}", table + "\n"]


def _scores(study: StudyResults) -> list[str]:
    spec = study.spec
    legend = " [paper]" if any(study.paper_value(*key, spec.metric) for key in study.results) else ""
    parts = [f"\n{_title(study)}, {METRIC_NAMES[spec.metric]} in %, held out / in sample{legend}"]
    datasets = list(study.datasets)
    for start in range(0, len(datasets), DATASETS_PER_TABLE):
        shown = datasets[start : start + DATASETS_PER_TABLE]
        rows = [[method, *(_cell(study, dataset, method) for dataset in shown)] for method in spec.methods]
        answers = [study.scores[dataset].answer if dataset in study.scores else None for dataset in shown]
        rows.append(["Finding", *(answer.finding if answer else "" for answer in answers)])
        rows.append(["Expect", *(interval_text(*answer.score[:3]) if answer else "" for answer in answers)])
        header = ["", *(dataset_title(study, dataset) for dataset in shown)]
        parts.append(tabulate([row for row in rows if any(row[1:])], header, disable_numparse=True) + "\n")
    return parts


def _cell(study: StudyResults, dataset: str, method: str) -> str:
    if (dataset, method) not in study.spec.experiments:
        return ""
    if not (result := study.results.get((dataset, method))):
        return "not applicable"
    metric = study.spec.metric
    text = f"{percent(result.held_out[metric].value)} / {percent(result.in_sample[metric].value)}"
    reported = study.paper_value(dataset, method, metric)
    return f"{text} [{percent(reported)}]" if reported else text
