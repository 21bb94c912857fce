"""How many subtypes a number of samples can bear."""

from collections.abc import Sequence

from genesieve.config.discovery import KS
from genesieve.config.experiment import Experiment
from genesieve.data.dataset import Dataset
from genesieve.errors import InputError, counted

SMALLEST_SUBTYPE = 3
"""In patients. One or two that stand apart are outliers."""
FEWEST_PATIENTS = 10


def ks_of(dataset: Dataset, experiment: Experiment) -> list[int]:
    return checked_ks(dataset, experiment.predictor["params"].get("ks"))


def checked_ks(dataset: Dataset, ks: Sequence[int] | None) -> list[int]:
    """The numbers of subtypes to try, in order. None asks for as many of the usual ones as can be borne."""
    n_patients = len(set(dataset.groups or dataset.samples))
    have, hint = counted(n_patients, "sample"), ""
    if n_patients < len(dataset.samples):
        have = f"{counted(len(dataset.samples), 'sample')} in {counted(n_patients, 'group')}"
        hint = " A group counts as one sample. If its samples are not replicates, set group_column to none."
    if n_patients < FEWEST_PATIENTS:
        raise InputError(f"Finding subtypes needs at least {FEWEST_PATIENTS} samples, not {have}.{hint}")
    most = n_patients // SMALLEST_SUBTYPE
    if ks is None:
        return [k for k in KS if k <= most]
    if min(ks, default=0) < 1 or max(ks) < 2:
        raise InputError("k must be 2 or more, as in 3 or 2-8. Having no subtypes is always considered.")
    if max(ks) > most:
        raise InputError(
            f"{have} cannot bear k = {max(ks)}, since a subtype needs {SMALLEST_SUBTYPE} samples. "
            f"Keep k at {most} or less.{hint}"
        )
    return sorted(set(ks) - {1})
