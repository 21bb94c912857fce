"""Config → jobs. Loads no NumPy, so that the Snakefile parses fast.

Every intermediate file is named by a hash of all that decides its content. So a stale result is
never found, and studies that ask for the same fit share it.
"""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from genesieve.config.schema import checked
from genesieve.config.settings import DatasetSpec, Recipe, StudyInputs, StudySpec
from genesieve.config.studies import studies_of
from genesieve.data.sources import Source, locate
from genesieve.errors import InputError
from genesieve.files import PACKAGE, WORKFLOW, slug
from genesieve.planning.fingerprint import class_hash, digest, file_hash, folder_hash, stage_hash
from genesieve.planning.sizing import Request, Workload, reading_request

MAX_JOBS = 500_000


@dataclass(frozen=True)
class Preparation:
    """The job that stores one matrix."""

    recipe: Recipe
    files: list[Path]
    parts: list[Path]
    output: Path
    request: Request


@dataclass(frozen=True)
class Evaluation:
    """The jobs of one method on one dataset: batches of fits, then the refit."""

    workload: Workload
    dataset: Path
    fits_folder: Path
    output: Path
    batch_size: int
    editable_code: dict[str, str]
    """The hash behind each class that could be edited during the run, for the jobs to check."""

    @property
    def batches(self) -> list[range]:
        """Empty where one job would do every fit, since the refit job can do them and save a start-up."""
        total, size = self.workload.experiment.n_fits, self.batch_size
        return [range(at, min(at + size, total)) for at in range(0, total, size)] if size < total else []

    @property
    def batch_files(self) -> list[str]:
        return [f"{self.fits_folder}/{batch.start}-{batch.stop}.npz" for batch in self.batches]

    @property
    def refit_request(self) -> Request:
        total = self.workload.experiment.n_fits
        return self.workload.request(0 if self.batch_size < total else total, refit=True)


class Plan:
    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config = checked(config)
        base_dir = Path(config["base_dir"]).expanduser().resolve()
        config["base_dir"] = str(base_dir)
        # Left relative if given so: Snakemake knows files by the name that they were asked for by.
        self.outdir = Path(config.get("outdir", f"results/{config['name']}")).expanduser()
        self.cache = base_dir / Path(config["resources"]).expanduser()
        self.mirror = base_dir / Path(config["mirror"]).expanduser() if config.get("mirror") else None
        self.code_dir = base_dir / config["code_dir"]
        if self.mirror and not self.mirror.is_dir():
            raise InputError(f"The mirror {self.mirror} is not a folder.")
        self._locate = cache(lambda source: locate(source, filter(None, [self.mirror, self.cache])))
        self._file_hash = cache(file_hash)
        self._class_hash = cache(lambda name: class_hash(name, self.code_dir))

        self.downloads: dict[str, Source] = {}
        """The files that the studies need and that are not on disk, by name."""
        self.preparations: dict[str, Preparation] = {}
        """By the stem of the output's name."""
        self.evaluations: dict[str, Evaluation] = {}
        """By `<dataset>/<method>-<hash>`, the output's name below its stage's folder."""
        self.batched: dict[str, Evaluation] = {}
        """The same, by the name of the folder of fits."""
        self.studies = {name: self._plan_study(study) for name, study in studies_of(config).items()}

        jobs = sum(job.workload.experiment.n_fits // job.batch_size for job in self.batched.values())
        if jobs > MAX_JOBS:
            raise InputError(f"This is {jobs:,} jobs, and the limit is {MAX_JOBS:,}. Raise fits_per_job.")

    def section(self, study: str) -> Path:
        """The study's part of the report. Written last, it also vouches for the study's tables."""
        code = [folder_hash(PACKAGE / "report"), folder_hash(WORKFLOW / "config" / "published")]
        code += [stage_hash("tables.py"), folder_hash(PACKAGE / "data" / "annotation_data")]
        inputs = self.studies[study]
        results = sorted(str(path.relative_to(self.outdir)) for path in inputs.results.values())
        key = digest(
            repr(inputs.study), results, inputs.not_run, inputs.missing_annotation, inputs.checksums, code
        )
        return self.outdir / "work" / "sections" / f"{slug(study)}-{digest(study)[:6]}" / f"{key}.json"

    @property
    def pending(self) -> list[Evaluation]:
        return [job for job in self.evaluations.values() if not job.output.exists()]

    @property
    def report_stamp(self) -> Path:
        """Exists only while report.html shows this plan."""
        sections = [self.section(study).name for study in self.studies]
        return self.outdir / "work" / "report" / digest(sections, self.settings, stage_hash("report.py"))

    @property
    def settings(self) -> dict[str, Any]:
        """The part of the config that decides the results, for the report's provenance."""
        datasets = {
            name: {key: _public(value) if isinstance(value, str) else value for key, value in entry.items()}
            for name, entry in self.config["datasets"].items()
        }
        return {key: self.config[key] for key in ("name", "seed", "studies")} | {"datasets": datasets}

    def _plan_study(self, study: StudySpec) -> StudyInputs:
        datasets, not_run, needed = {}, {}, list[Source | Path]()
        for name, dataset in study.datasets.items():
            files = (
                [file for recipe in dataset.recipe.walk() for file in recipe.files] if dataset.recipe else []
            )
            reasons = [reason for file in files if (reason := self._why_missing(file))]
            if dataset.recipe is None or reasons:
                not_run[name] = dataset.unavailable or " ".join(reasons)
                continue
            datasets[name] = self._plan_preparation(dataset.recipe, dataset)
            needed += files

        results = {
            (dataset, method): self._plan_evaluation(
                Workload(study.datasets[dataset], study.methods[method], experiment), datasets[dataset]
            )
            for (dataset, method), experiment in study.experiments.items()
            if dataset in datasets
        }
        wanted = [*(dataset.probe_map for dataset in study.datasets.values()), study.disease_scores]
        missing = {file.name: reason for file in wanted if file and (reason := self._why_missing(file))}
        annotation = {file: self._path(file) for file in wanted if file and file.name not in missing}
        needed += [*annotation, *filter(None, [study.gene_sets, study.disease_pool])]
        checksums = {self._label(file): self._checksum(file) for file in needed}
        return StudyInputs(study, datasets, results, not_run, annotation, missing, checksums)

    def _plan_preparation(self, recipe: Recipe, dataset: DatasetSpec) -> Path:
        parts = [self._plan_preparation(part, dataset) for part in recipe.parts.values()]
        key = digest(
            repr(replace(recipe, files=(), parts={})),
            [(file.name, self._checksum(file)) for file in recipe.files],
            list(zip(recipe.parts, (part.name for part in parts), strict=True)),
            stage_hash("prepare.py"),
            folder_hash(PACKAGE / "data" / "example"),
        )
        stem = f"{slug(recipe.name)}-{key}"
        output = self.outdir / "work" / "data" / f"{stem}.npz"
        files = [self._path(file) for file in recipe.files]
        self.preparations.setdefault(
            stem, Preparation(recipe, files, parts, output, reading_request(dataset))
        )
        return output

    def _plan_evaluation(self, workload: Workload, dataset: Path) -> Path:
        experiment = workload.experiment
        settings = asdict(experiment) | {"grid": experiment.axes}
        code = {name: self._class_hash(name) for name in _class_names(settings)}
        for name, found in code.items():
            if found is None:
                raise InputError(
                    f"Method '{workload.method.name}': cannot find the module of '{name}'. "
                    f"Write module.Class, where the module is installed or is a .py file in {self.code_dir}."
                )
        fits_key = digest(dataset.name, settings | {"runs": None}, code, stage_hash("fit.py"))
        result_key = digest(fits_key, experiment.runs, stage_hash("refit.py"))
        prefix = f"{slug(workload.dataset.name)}/{slug(workload.method.name)}"
        work = self.outdir / "work"
        job = Evaluation(
            workload,
            dataset,
            work / "fits" / f"{prefix}-{fits_key}",
            work / "results" / f"{prefix}-{result_key}.npz",
            workload.batch_size(self.config["fits_per_job"]),
            {name: found for name, found in code.items() if found and self._is_editable(name)},
        )
        self.batched.setdefault(f"{prefix}-{fits_key}", job)
        return self.evaluations.setdefault(f"{prefix}-{result_key}", job).output

    def _is_editable(self, class_name: str) -> bool:
        top = class_name.partition(".")[0]
        return top == "genesieve" or any((self.code_dir / name).exists() for name in (top, f"{top}.py"))

    def _why_missing(self, file: Source | Path) -> str:
        """Why a file cannot be had; empty if it is on disk or a job will fetch it."""
        if isinstance(file, Path) or self._locate(file):
            return ""
        self.downloads[file.name] = file
        if not self.config["offline"]:
            return ""
        if file.name in self.config["failed_downloads"]:
            return self.config["failed_downloads"][file.name].rstrip(".") + "."
        damaged = any((folder / file.name).is_file() for folder in (self.mirror, self.cache) if folder)
        return f"{file.name} {'fails its checksum' if damaged else 'is not on disk'}, and the run is offline."

    def _path(self, file: Source | Path) -> Path:
        return file if isinstance(file, Path) else self._locate(file) or self.cache / file.name

    def _checksum(self, file: Source | Path) -> str:
        if isinstance(file, Path):
            return self._file_hash(file)
        if file.sha256 or file.git_blob:
            return file.sha256 or f"git blob {file.git_blob}"
        # An unpinned file is known by its content. Until a job has fetched it, only its URL is known.
        found = self._locate(file) if self.config["offline"] else None
        return self._file_hash(found) if found else f"unpinned, from {_public(file.url)}"

    def _label(self, file: Source | Path) -> str:
        base_dir = self.config["base_dir"]
        return (
            str(file.relative_to(base_dir))
            if isinstance(file, Path) and file.is_relative_to(base_dir)
            else file.name
        )


def _public(text: str) -> str:
    """A URL without its password or query, which may hold a token. Reports get passed around."""
    return re.sub(r"^(https?://)(?:[^/]*@)?([^?]*).*", r"\1\2", text)


def _class_names(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(value.get("class"), str):
            yield value["class"]
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from _class_names(item)
