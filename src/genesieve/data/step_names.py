"""Preprocessing steps as a config writes them. Planning imports this, so it loads no NumPy."""

from collections.abc import Sequence
from typing import Any

type Step = str | dict[str, Any]

SUGGESTED = "suggested"
"""In place of preprocessing steps that cannot be known until the data have been read."""
MISSING_AS_LOW = "missing_as_low"
"""A step that changes how missing values are filled in, which comes first wherever it is listed."""
SUGGESTED_FOR_PANELS = "suggested, with reference genes"


def name_and_value(step: Step) -> tuple[str, Any]:
    """`log2` has no value, and `{floor: 20}` has one."""
    return (step, None) if isinstance(step, str) else next(iter(step.items()), ("", None))


def with_reference_genes(steps: Sequence[Step]) -> tuple[Step, ...]:
    """The steps, with depth corrected by a few genes, so that a panel can be measured without the rest."""
    replacements = {"median_ratio": "reference_genes", SUGGESTED: SUGGESTED_FOR_PANELS}
    return tuple(replacements.get(step, step) if isinstance(step, str) else step for step in steps)
