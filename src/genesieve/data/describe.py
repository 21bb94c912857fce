"""What a dataset holds, in words, and the preprocessing that suits it."""

import textwrap
from collections import Counter, defaultdict
from typing import get_args

import numpy as np

from genesieve.data.columns import Column, Role
from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix, stored
from genesieve.data.scale import format_steps, suggest_preprocessing
from genesieve.errors import counted, first_few


def describe(dataset: Dataset) -> str:
    """The text that `genesieve inspect` prints."""
    low, high = _value_range(dataset.matrix)
    form = "" if isinstance(dataset.matrix, np.ndarray) else ", stored sparse"
    steps, reason = suggest_preprocessing(dataset)
    fields = {
        "Samples": f"{len(dataset.samples):,} ({first_few(dataset.samples, 3)})",
        "Genes": f"{len(dataset.genes):,} ({first_few(dataset.genes, 3)})",
        "Classes": _classes(dataset.classes),
        "Groups": _groups(dataset.groups),
        "Batches": _batches(dataset.batches),
        "Values": f"{_number(low)} to {_number(high)}{form}",
        "Preprocess": f"{format_steps(steps)}\n{reason}",
        "Columns": _roles(dataset.columns),
    }
    lines = []
    for name, text in fields.items():
        for index, part in enumerate(text.splitlines()):
            lines.append(_wrapped(f"{'' if index else name:<12}", part))
    if dataset.notes:
        lines += ["", "Notes", *(_wrapped("  - ", note) for note in dataset.notes)]
    return "\n".join(lines)


def _value_range(matrix: Matrix) -> tuple[float, float]:
    values = stored(matrix)
    start = 0.0 if values.size < matrix.shape[0] * matrix.shape[1] else np.nan
    low, high = (extreme.reduce(values, axis=None, initial=start) for extreme in (np.fmin, np.fmax))
    return float(low), float(high)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _classes(classes: list[str] | None) -> str:
    if classes is None:
        return "none"
    return first_few([f"{name} ({size:,})" for name, size in sorted(Counter(classes).items())], 30)


def _groups(groups: list[str] | None) -> str:
    if groups is None:
        return ""
    sizes = Counter(groups).values()
    least = f"{min(sizes)} to " if min(sizes) < max(sizes) else ""
    return f"{len(sizes):,}, of {least}{counted(max(sizes), 'sample')} each"


def _batches(batches: dict[str, list[str]]) -> str:
    sizes = {name: len(set(cells)) for name, cells in batches.items()}
    return ", ".join(f"{size:,} by '{name}'" for name, size in sizes.items() if size > 1)


def _roles(columns: dict[str, Column]) -> str:
    """A line for the columns that have the same role for the same reason."""
    names = defaultdict(list)
    for name, column in sorted(columns.items(), key=lambda item: get_args(Role).index(item[1].role)):
        names[column.role, column.why].append(name)
    return "\n".join(f"{role} ({why}): {first_few(alike, 30)}" for (role, why), alike in names.items())


def _wrapped(lead: str, text: str) -> str:
    return textwrap.fill(
        text,
        100,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
        break_long_words=False,
    )
