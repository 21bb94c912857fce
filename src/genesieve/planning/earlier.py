"""Results of other inputs or settings move to earlier/. So none is lost, and none passes for current."""

import itertools
import shutil
from collections.abc import Mapping
from pathlib import Path

from genesieve.errors import first_few
from genesieve.origin import Origin
from genesieve.planning.ownership import move_ours, ours, sections_folder, study_folders


def outdated_studies(
    outdir: Path, base_dir: str, planned: Mapping[str, Origin], datasets: Mapping[str, str]
) -> dict[str, str]:
    """Why, by name. `planned` has the studies of this run, and `datasets` the hashes of all its datasets."""
    reasons = {}
    for folder in filter(ours, study_folders(outdir)):
        origin = Origin.load(folder)
        if changed := origin.changed_files(base_dir):
            reasons[folder.name] = f"{first_few([path.name for path in changed])} changed"
        elif any(datasets.get(name, earlier) != earlier for name, earlier in origin.datasets.items()):
            reasons[folder.name] = "the data are now read from other files or columns"
        elif folder.name in planned and not origin.settings:
            reasons[folder.name] = "an earlier release made them"
        elif folder.name in planned and planned[folder.name].settings != origin.settings:
            reasons[folder.name] = "the settings changed"
    return reasons


def set_aside(outdir: Path, reasons: Mapping[str, str], with_page: bool = True) -> None:
    """Move these studies into the next free folder of earlier/, and say so."""
    if not reasons:
        return
    targets = (outdir / "earlier" / str(number) for number in itertools.count(1))
    target = next(target for target in targets if not target.exists())
    for study, reason in reasons.items():
        origin = Origin.load(outdir / study)
        # Without its part of the page, Snakemake builds the study again if the old settings come back.
        shutil.rmtree(outdir / "work" / "sections" / sections_folder(study), ignore_errors=True)
        move_ours(outdir / study, target / study)
        origin.save(target / study)
        print(
            f"Moved the earlier {study} results to {(target / study).absolute()}, since {reason}.", flush=True
        )
    if with_page:
        move_ours(outdir, target)
