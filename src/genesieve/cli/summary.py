"""The accuracy tables that a run prints when it ends."""

import csv
from pathlib import Path

from tabulate import tabulate

from genesieve.config.settings import StudyInputs
from genesieve.planning.plan import Plan
from genesieve.report.formats.text import spreadsheet_text

DATASETS_PER_TABLE = 4


def accuracy_tables(plan: Plan) -> str:
    return "\n".join(_study_tables(name, inputs, plan.outdir / name) for name, inputs in plan.studies.items())


def _study_tables(name: str, inputs: StudyInputs, folder: Path) -> str:
    with (folder / "scores.tsv").open(encoding="utf-8", newline="") as stream:
        rows = [row for row in csv.DictReader(stream, delimiter="\t") if row["metric"] == "accuracy"]
    scores = {(row["dataset"], row["method"], row["protocol"]): row for row in rows}

    def cell(dataset: str, method: str) -> str:
        if (dataset, method) not in inputs.results:
            return ""
        key = spreadsheet_text(dataset), spreadsheet_text(method)
        if (*key, "held_out") not in scores:
            return "not applicable"
        in_sample, held_out = scores[*key, "in_sample"], scores[*key, "held_out"]
        paper = f" [{100 * float(in_sample['paper']):.1f}]" if in_sample["paper"] else ""
        return f"{100 * float(held_out['value']):.1f} / {100 * float(in_sample['value']):.1f}{paper}"

    legend = " [paper]" if any(row["paper"] for row in rows) else ""
    parts = [f"\n{name}: {inputs.study.task} accuracy in %, held out / in sample{legend}"]
    datasets = list(inputs.datasets)
    for start in range(0, len(datasets), DATASETS_PER_TABLE):
        shown = datasets[start : start + DATASETS_PER_TABLE]
        table = [[method, *(cell(dataset, method) for dataset in shown)] for method in inputs.study.methods]
        parts.append(
            tabulate([row for row in table if any(row[1:])], ["", *shown], disable_numparse=True) + "\n"
        )
    return "\n".join(
        [*parts, *(f"{dataset}: not run. {reason}" for dataset, reason in inputs.not_run.items())]
    )
