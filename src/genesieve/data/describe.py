"""What a dataset holds, in words, and the preprocessing that suits it."""

import textwrap
from collections import Counter

import numpy as np

from genesieve.config.experiment import Step
from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix, dense, stored
from genesieve.errors import counted, first_few

# A log2 value above this would stand for more than a billion.
LARGEST_LOG = 30
MANY_SAMPLES = 200
MANY_GENES = 5000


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
        "Values": f"{_number(low)} to {_number(high)}{form}",
        "Preprocess": f"{format_steps(steps)}\n{reason}",
    }
    lines = []
    for name, text in fields.items():
        for index, part in enumerate(text.splitlines()):
            lines.append(_wrapped(f"{'' if index else name:<12}", part))
    if dataset.notes:
        lines += ["", "Notes", *(_wrapped("  - ", note) for note in dataset.notes)]
    return "\n".join(lines)


def format_steps(steps: list[Step]) -> str:
    """The steps as they are written in a config."""
    return str(steps).replace("'", "")


def suggest_preprocessing(dataset: Dataset) -> tuple[list[Step], str]:
    """The steps that suit the values, and one sentence that says why."""
    steps, reason = _for_scale(dataset.matrix)
    n_samples, n_genes = dataset.matrix.shape
    if n_samples > MANY_SAMPLES and n_genes > MANY_GENES:
        steps.append({"top_variance": MANY_GENES})
        reason += f"; with {n_samples:,} samples, keeping the {MANY_GENES:,} most variable genes saves time"
    return steps, f"{reason}."


def _for_scale(matrix: Matrix) -> tuple[list[Step], str]:
    low, high = _value_range(matrix)
    values = stored(matrix).ravel()
    values = values[:: len(values) // 1_000_000 | 1]
    values = values[~np.isnan(values)]
    if low < 0 and _is_standardised(matrix):
        return [], "The values are already standardised, so they are used as they are"
    # Estimated counts, as from RSEM or Salmon, are whole for many genes. Rounded array intensities are
    # whole too, but they start at a background level.
    nonzero = values[values != 0]
    whole = np.mean(nonzero == nonzero.round()) if nonzero.size else 0
    if 0 <= low < 10 and ((whole == 1 and high > 2) or (whole > 0.4 and high > 1000)):
        return ["cpm", "log2"], "The values look like raw counts, so they become log counts per million"
    span = f"The values, from {_number(low)} to {_number(high)},"
    if high <= LARGEST_LOG:
        return [], f"{span} look logged or scaled already, so they are used as they are"
    if low >= 0:
        return ["log2"], f"{span} look unlogged, so they are logged"
    if np.quantile(values, 0.98) <= -2 * np.quantile(values, 0.02):
        return [], f"{span} lie evenly around zero, so they are used as they are"
    # Negative intensities are background noise, and 20 is the customary floor for such arrays.
    floor = 20 if high > 2000 else 0
    reason = f"{span} look like unlogged intensities with background noise"
    return [{"floor": floor}, "log2"], f"{reason}, so they are floored at {floor} and logged"


def _is_standardised(matrix: Matrix) -> bool:
    for lines in (dense(matrix[:50]), dense(matrix[:, :200]).T):
        lines = np.nan_to_num(lines)
        spreads = lines.std(axis=1)
        if np.median(np.abs(lines.mean(axis=1))) < 0.05 and abs(np.median(spreads) - 1) < 0.15:
            return True
    return False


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


def _wrapped(lead: str, text: str) -> str:
    return textwrap.fill(
        text,
        100,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
        break_long_words=False,
    )
