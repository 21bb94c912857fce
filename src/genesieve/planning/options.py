"""What Snakemake's options mean for a run."""

import re
from collections.abc import Iterable

DRY_RUN = re.compile(r"-[Fkp]*n[Fkpq]*|--dry-?run")
CREATES_ENVIRONMENTS = "--conda-create-envs-only"
DESCRIBES = re.compile(
    rf"-[DSl]|--((d3)?dag|(rule|file)graph|(detailed-)?summary|lint|list.*)(=.*)?|{CREATES_ENVIRONMENTS}"
)


def looks_only(options: Iterable[str]) -> bool:
    """Whether Snakemake will describe the workflow and run no job."""
    return any(DRY_RUN.fullmatch(option) or DESCRIBES.fullmatch(option) for option in options)
