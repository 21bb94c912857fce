"""Which files in an output folder genesieve wrote. It replaces and deletes no others."""

import json
import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from genesieve.config.settings import Study
from genesieve.config.tasks import ALL_TASKS
from genesieve.errors import InputError
from genesieve.files import ANY_DIGEST, digest, file_hash, slug, write_text
from genesieve.planning.job_logs import STARTED, BadInputError

RECORD = ".genesieve.json"
"""The name and SHA-256 of each file that genesieve put into a folder."""
# Release 0.1.0 recorded no checksums, so its page and TSV files are known by how they start.
OLD_RECORD, OLD_PAGE = ".generated", " · genesieve report</title>".encode()
OLD_HEADERS = (b"dataset\tmethod\t", b"claim\tprotocol\t")
# The results decide which of these a study gets. `replacing` guards any that is not listed.
TABLES_AND_FIGURES = re.compile(
    r"tables/(best_methods|claims|comparisons|datasets|enriched_terms|fit_time|gene_overlap|gene_stability"
    r"|held_out_accuracy|methods|not_run|notices|pool_genes|published|ranks|scores|table\d+|panel|misassigned"
    r"|expected|confusion|validation|ranks_at_\d+"
    r"|subtypes|evidence|stability|agreement|markers|associations|survival|assignments|answers)\.(md|tex)"
    r"|figures/(accuracy|convergence|ranks|trade_offs|figure\d+"
    r"|(embedding|genes|parameters|sizes|roc|evidence|consensus|markers|survival)"
    r"_(?P<dataset>.+))\.(png|pdf)"
)


def study_files(study: Study) -> list[str]:
    """Those that Snakemake knows of, and deletes before it builds the study's tables."""
    names = [*study.task.tsv_files, *(("claims", "published") if study.paper else ())]
    return [*(f"{name}.tsv" for name in names), "tables/tables.xlsx"]


def sections_folder(study: str) -> str:
    return f"{slug(study)}-{digest(study)[:6]}"


def refuse_overwrites(outdir: Path, studies: Collection[Study], others: Iterable[Path] = ()) -> None:
    """Raise if a run of these studies would cost the user a file, or if one of `others` exists."""
    foreign = _foreign(outdir, ["report.html"]) + _foreign_work(outdir, studies)
    foreign += filter(os.path.lexists, others)
    for study in studies:
        folder = outdir / study.name
        foreign += _foreign(folder, [*study_files(study), *_tables_and_figures(folder, study)])
    _refuse(foreign)

    folders = [outdir / study.name for study in studies] + study_folders(outdir)
    replaced = {(folder / name).resolve() for folder in folders for name in _record(folder)}
    inputs = (path for study in studies for path in study.own_files)
    if both := sorted({str(path) for path in inputs if path.resolve() in replaced}):
        raise InputError(
            f"The run would replace its own input {', '.join(both)}. Use a copy in another folder."
        )


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder whose files then replace those put into `folder` this way before.

    Any other file there, such as a figure that the user edited and saved under a new name, stays.
    """
    scratch = folder / ".genesieve-building"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    try:
        yield scratch
        files = sorted(path for path in scratch.rglob("*") if path.is_file())
        record = {str(path.relative_to(scratch)): file_hash(path) for path in files}
        _refuse(_foreign(folder, record))
        # In this order, the record covers every file of ours, whenever the job is killed.
        for name in ours(folder):
            (folder / name).unlink()
        write_text(folder / RECORD, json.dumps(record, indent=1))
        if "scores.tsv" in record:
            (folder / OLD_RECORD).unlink(missing_ok=True)
        _move(record, scratch, folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def move_ours(folder: Path, target: Path) -> None:
    """Move the files that genesieve put into `folder`, and remove the folders that this leaves empty."""
    names = ours(folder)
    _move(names, folder, target)
    for name in (RECORD, OLD_RECORD, "figures/.complete"):
        (folder / name).unlink(missing_ok=True)
    parents = {folder / parent for name in names for parent in Path(name).parents}
    for parent in sorted(parents, reverse=True):
        if not parent.is_symlink() and not any(parent.iterdir()):
            parent.rmdir()


def _refuse(foreign: list[Path]) -> None:
    if names := sorted(set(map(str, foreign))):
        raise BadInputError(
            "These files are in the way, and genesieve did not write them, or they were changed since:\n  "
            + "\n  ".join(names[:20])
            + (f"\n  and {len(names) - 20:,} more" if len(names) > 20 else "")
            + "\nMove them, or choose another outdir."
        )


def _record(folder: Path) -> dict[str, str]:
    if (folder / RECORD).is_file():
        return json.loads((folder / RECORD).read_bytes())
    if (folder / OLD_RECORD).is_file():
        names = (folder / OLD_RECORD).read_text("utf-8", "replace").splitlines()
        if "scores.tsv" in names:
            return {
                name: ""
                for name in names
                if not name.endswith(".tsv") or _start_of(folder / name).startswith(OLD_HEADERS)
            }
    return {"report.html": ""} if OLD_PAGE in _start_of(folder / "report.html") else {}


def ours(folder: Path) -> list[str]:
    return [
        name
        for name, checksum in _record(folder).items()
        if (path := folder / name).is_file() and not path.is_symlink() and checksum in ("", file_hash(path))
    ]


def _foreign(folder: Path, names: Iterable[str]) -> list[Path]:
    """What has one of these names and is not ours, or stands where their folders must be."""
    paths = [folder / name for name in set(names).difference(ours(folder))]
    parents = {parent for path in paths for parent in path.parents if not parent.is_dir()}
    return list(filter(os.path.lexists, [*paths, *parents]))


def _tables_and_figures(folder: Path, study: Study) -> Iterator[str]:
    datasets = [None, *map(slug, study.datasets)]
    for name in (str(path.relative_to(folder)) for path in folder.glob("*/*")):
        if (found := TABLES_AND_FIGURES.fullmatch(name)) and found["dataset"] in datasets:
            yield name


def _foreign_work(outdir: Path, studies: Iterable[Study]) -> list[Path]:
    """All of a work/ or logs/ that has none of our hashed names, and any plain name that we would use."""
    paths = [outdir / "logs/report.log", *(outdir / f"logs/tables/{study.name}.log" for study in studies)]
    for folder in (outdir / "work", outdir / "logs"):
        parts = ("configs", "data", "checks", "prepare", "check", "report")
        if not any(path for part in parts for path in folder.glob(f"{part}/*{ANY_DIGEST}*")):
            paths += [folder, *folder.rglob("[!.]*")]
    return [path for path in paths if os.path.lexists(path) and not path.is_dir() and not _is_trace(path)]


def _is_trace(path: Path) -> bool:
    """Whether it is a job's log, or as empty as the lock or the log of a job that never began."""
    is_plain = path.is_file() and not path.is_symlink()
    return is_plain and (not path.stat().st_size or _start_of(path).startswith(STARTED.encode()))


def study_folders(outdir: Path) -> list[Path]:
    """Not a user's copy of one, under a name that no study had."""
    return [
        folder
        for folder in sorted(outdir.glob("*"))
        if folder.name in ALL_TASKS or (outdir / "work" / "sections" / sections_folder(folder.name)).is_dir()
    ]


def _start_of(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as stream:
        return stream.read(2000)


def _move(names: Iterable[str], source: Path, target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source / name, target / name)
