"""Cells and names that many tables share."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from genesieve.config.experiment import Point
from genesieve.data.step_names import Step
from genesieve.report.model import Cell, Table
from genesieve.report.study import StudyResults

CHANCE_NOTE = "† No better than chance."


def score_cell(
    study: StudyResults, dataset: str, method: str, protocol: str, metric: str = "accuracy"
) -> Cell:
    """A score in percent: `held_out` with its interval, `in_sample` with its spread over runs, if any."""
    score = study.score(dataset, method, protocol, metric)
    if score is None:
        return Cell(study.absence(dataset, method)[0])
    if metric == "n_genes":
        return Cell(f"{score.value:.1f}".removesuffix(".0"), score.value)
    if protocol == "held_out":
        mark = (
            "" if study.results[dataset, method].above_chance or study.spec.methods[method].control else " †"
        )
        return Cell(interval_text(score.value, score.low, score.high) + mark, 100 * score.value)
    spread = "" if score.sd is None else f" ± {percent(score.sd)}"
    return Cell(percent(score.value) + spread, 100 * score.value)


def interval_text(value: float, low: float, high: float) -> str:
    return f"{percent(value)} ({percent(low)}{' to ' if low < 0 else '–'}{percent(high)})"


def percent(share: float) -> str:
    return f"{100 * share:z.1f}"


def is_stand_in(study: StudyResults, name: str) -> bool:
    """Only a paper's study has stand-ins: elsewhere a dataset stands for itself."""
    return bool(study.spec.paper and study.spec.datasets[name].stands_in_for)


def dataset_title(study: StudyResults, name: str) -> str:
    if study.spec.datasets[name].subset_of:
        return f"{name} (subset)"
    return f"{name} (stand-in)" if is_stand_in(study, name) else name


def value_text(value: object) -> str:
    """A parameter's value, as short as it can be written: 0.05, 100, 1e-3, 1e5."""
    if not isinstance(value, float):
        return str(value)
    scientific = np.format_float_scientific(value, precision=5, trim="-", exp_digits=1).replace("+", "")
    return min(f"{value:g}", scientific.replace(".e", "e"), key=len)


def point_text(point: Point) -> str:
    return ", ".join(f"{name} = {value_text(value)}" for name, value in point.items())


def preprocessing_text(study: StudyResults, name: str) -> str:
    listed_steps: Sequence[Step] = study.spec.datasets[name].steps
    if name in study.datasets:
        listed_steps = study.datasets[name].spelt_out(listed_steps)
    steps = (
        step if isinstance(step, str) else " ".join(map(value_text, next(iter(step.items()))))
        for step in listed_steps
    )
    return ", ".join(steps) or "none"


def datasets_table(study: StudyResults, name: str) -> Table:
    rows: list[list[str | Cell]] = []
    for dataset, spec in study.spec.datasets.items():
        sizes: list[str | Cell] = ["not run", "", ""]
        if data := study.datasets.get(dataset):
            classes = ", ".join(f"{label} ({n})" for label, n in sorted(Counter(data.classes).items()))
            sizes = [*(Cell(str(size), size) for size in data.matrix.shape), classes]
        rows.append(
            [dataset_title(study, dataset), spec.description, *sizes, preprocessing_text(study, dataset)]
        )
    header = ["Dataset", "Description", "Samples", "Genes", "Classes (samples)", "Preprocessing"]
    return Table(name, "Datasets", header, rows, ["Counted from the data, before preprocessing."])


def number_cell(value: float | None, form: str = "g") -> Cell:
    return Cell("" if value is None else format(value, form), value)


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def stacked(tables: dict[str, Table]) -> Table:
    """Like tables of several datasets as one, by the dataset's title. Missing columns stay empty."""
    first = next(iter(tables.values()))
    header = list(dict.fromkeys(name for table in tables.values() for name in table.header))
    rows: list[list[str | Cell]] = [
        [dataset, *(row[table.header.index(name)] if name in table.header else "" for name in header)]
        for dataset, table in tables.items()
        for row in table.rows
    ]
    notes = list(dict.fromkeys(note for table in tables.values() for note in table.notes))
    return Table(first.name, first.title, ["Dataset", *header], rows, notes)
