"""Everything that is written for one study."""

from pathlib import Path

from genesieve.files import write_text
from genesieve.report.flat_files import write_flat_files
from genesieve.report.study import Study
from genesieve.specs import StudyInputs


def build_study(inputs: StudyInputs, folder: Path, section: Path) -> None:
    write_flat_files(Study(inputs), [], folder)
    for name in ("tables", "figures"):
        (folder / name).mkdir(exist_ok=True)
    write_text(section, "{}")
