"""What a dataset holds, in words, and the preprocessing that suits it."""

import textwrap
from collections import Counter

import numpy as np

from genesieve.data.dataset import Dataset, Matrix, dense
from genesieve.data.preprocess import Step, stored
from genesieve.data.readers.cells import counted, listed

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
        "Samples": f"{len(dataset.samples):,} ({listed(dataset.samples, 3)})",
        "Genes": f"{len(dataset.genes):,} ({listed(dataset.genes, 3)})",
        "Classes": _classes(dataset.classes),
        "Groups": _groups(dataset.groups),
        "Values": f"{low:,.10g} to {high:,.10g}{form}",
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
    if low >= 0 and high > 2 and (values == values.round()).all() and _has_counts_near_zero(values):
        return [
            "cpm",
            "log2",
        ], "The values look like raw counts, so they are scaled to counts per million and logged"
    # Logs and scores are nearly symmetric, whereas unlogged values have a long upper tail.
    if high <= LARGEST_LOG or (
        high <= -2 * low and np.median(values) <= 0.02 * values.std() and _is_symmetric(values)
    ):
        scale = "look logged or scaled already" if high <= LARGEST_LOG else "lie evenly around zero"
        return [], f"The values, from {low:.3g} to {high:.3g}, {scale}, so they are used as they are"
    if low >= 0:
        return ["log2"], f"The values reach {high:,.0f} and look unlogged, so they are logged"
    # Negative intensities are background noise, and 20 is the customary floor for such arrays.
    floor = 20 if high > 2000 else 0
    return [{"floor": floor}, "log2"], (
        f"The values, from {low:,.6g} to {high:,.6g}, look like unlogged intensities with background noise, "
        f"so those below {floor} are raised to {floor} and all are logged"
    )


def _has_counts_near_zero(values: np.ndarray) -> bool:
    """Rounded array intensities are whole numbers too, but they start at a background level."""
    return bool(values.min(initial=np.inf) < 10)


def _is_symmetric(values: np.ndarray) -> bool:
    low, high = np.quantile(values, [0.02, 0.98])
    return bool(high <= -2 * low)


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


def _classes(classes: list[str] | None) -> str:
    if classes is None:
        return "none (no labels given)"
    return listed([f"{name} ({size:,})" for name, size in sorted(Counter(classes).items())], 30)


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
