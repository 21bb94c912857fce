"""Settings to jobs. Each job's output is named by a hash of all that decides it, so none is ever stale."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from genesieve.config.datasets import READ_OPTIONS, SOURCE_KEYS, kept_classes
from genesieve.config.loading import outdir_of
from genesieve.config.methods import class_names
from genesieve.config.schema import checked
from genesieve.config.settings import DatasetSpec, Faults, SideFit, Study
from genesieve.config.sources import Sources
from genesieve.config.studies import studies_of
from genesieve.data.sources import Recipe, Source
from genesieve.data.urls import without_secrets
from genesieve.errors import InputError
from genesieve.files import PACKAGE, WORKFLOW, digest, slug
from genesieve.origin import Origin
from genesieve.planning.batches import Member, refit_batches
from genesieve.planning.fingerprint import folder_hash, module_code, part_code
from genesieve.planning.fits import FitJob, FitPlanner
from genesieve.planning.inputs import Inputs
from genesieve.planning.jobs import CheckWork, FetchWork, Job, PrepareWork, RefitWork, ScoreWork, ValidateWork
from genesieve.planning.ownership import sections_folder
from genesieve.planning.parts import parts_of
from genesieve.planning.sizing import START_UP_SECONDS, Request, reading_request, scoring_request

# Each rule's outputs, below work/.
OUTPUTS = {
    # A receipt, for this run only. Snakemake would misread any braces in the path of the file itself.
    "fetch": f"downloads/{{name}}.{uuid.uuid4().hex}",
    "prepare": "data/{name}.npz",
    "check": "checks/{name}.done",
    "fit": "fits/{name}.done",
    "score": "scores/{name}.npz",
    "refit": "refits/{name}.json",
    "validate": "validations/{name}.npz",
    "tables": "sections/{name}.json",
    "report": "report/{name}.txt",
}


class _Data(NamedTuple):
    """One dataset of one study."""

    spec: DatasetSpec
    prepared: Path
    members: list[Member]
    fit_jobs: list[FitJob]


class Plan:
    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config = checked(config)
        self.outdir, self.inputs = outdir_of(config), Inputs(config)
        self.code_dir = Path(config["base_dir"], config["code_dir"])
        self.dataset_keys = {
            name: digest(
                [entry.get(key) for key in (*SOURCE_KEYS, "labels", *READ_OPTIONS)], kept_classes(entry)
            )
            for name, entry in config["datasets"].items()
        }
        """By name, a hash of the files and columns that each of the config's datasets is read from."""
        self._faults: Faults = {}
        self.studies = studies_of(config, self._faults)
        self.jobs: dict[str, dict[str, Job]] = defaultdict(dict)
        """By rule, and then by the name in the output's path."""
        self._fits = FitPlanner(self.code_dir, config["fits_per_job"])
        self._find_modules()
        if self._faults:
            self.refuse_unusable_methods()

        for name, source in self.inputs.downloads(self.studies.values()).items():
            failure = config["failed_downloads"].get(name)
            self._add("fetch", name, {}, FetchWork(source, self.inputs.path(source), failure))
        sources = {name: self._sources(study) for name, study in self.studies.items()}
        data = {name: self._plan_data(study_sources) for name, study_sources in sources.items()}
        self.tables = {name: self._plan_study(sources[name], data[name]) for name in self.studies}
        self.check = self._plan_check()
        sections = [job.output for job in self.tables.values()]
        settings = self._public_settings()
        self.report = self._add(
            "report", digest(_names(sections), settings), {"sections": sections}, settings
        )

    def output_of(self, rule: str) -> str:
        """The rule's output, with a wildcard `name`."""
        return str(self.outdir / "work" / OUTPUTS[rule])

    def seconds_left(self) -> float:
        """Of processor time, by the methods' costs. The fits and refits take nearly all."""
        jobs = (job for rule in ("fit", "refit") for job in self.jobs[rule].values())
        return sum(START_UP_SECONDS + job.request.seconds for job in jobs if not job.output.exists())

    def refuse_unusable_methods(self) -> None:
        """The check job's look at the methods, for a run that will not get that far. It loads NumPy."""
        with suppress(ImportError):  # with conda, only the jobs may have scikit-learn
            from genesieve.tasks.checks import faults_without_data

            self._faults = faults_without_data(self.studies.values(), self.code_dir) | self._faults
        if self._faults:
            raise InputError("\n".join(dict.fromkeys(self._faults.values())))

    def _find_modules(self) -> None:
        for study in self.studies.values():
            for (_, method), experiment in study.experiments.items():
                for name in class_names([experiment.estimator, experiment.grid, experiment.predictor]):
                    if not self._fits.class_code(name):
                        self._faults[study.name, method] = (
                            f"Method '{method}': cannot find the module of '{name}'. Write module.Class, "
                            f"where the module is installed or is a .py file in {self.code_dir}."
                        )

    def _files(self, files: Iterable[Source | Path]) -> list[Path]:
        """A job's inputs for these files: the receipts of downloads, and paths that Snakemake can take."""
        fetches = self.jobs["fetch"]
        paths = [
            fetches[file.name].output
            if isinstance(file, Source) and file.name in fetches
            else self.inputs.path(file)
            for file in files
        ]
        return [path for path in paths if "{" not in str(path)]

    def _add[Work](
        self, rule: str, name: str, inputs: dict[str, list[Path]], work: Work, *more: Any
    ) -> Job[Work]:
        output = self.outdir / "work" / OUTPUTS[rule].format(name=name)
        return self.jobs[rule].setdefault(name, Job(output, inputs, work, self.code_dir, *more))

    def _plan_data(self, sources: Sources) -> dict[str, _Data]:
        """Each dataset's preparation, and the batches that fit it."""
        study, planned = sources.study, {}
        for name in sources.datasets:
            dataset, experiments = study.datasets[name], study.experiments_on(name)
            prepared = self._plan_preparation(_recipe(sources, dataset), dataset)
            members = [
                self._fits.member(study, dataset, method, SideFit(experiment, method))
                for method, experiment in experiments.items()
            ]
            planned[name] = _Data(dataset, prepared, members, self._fits.add(members, name, prepared))
        return planned

    def _plan_study(self, sources: Sources, datasets: dict[str, _Data]) -> Job[Sources]:
        study = sources.study
        inputs: dict[str, list[Path]] = {"datasets": [], "scores": [], "refits": [], "validations": []}
        for data in datasets.values():
            inputs["datasets"].append(data.prepared)
            if data.members:
                scores = self._plan_scores(study, data)
                inputs["scores"].append(scores)
                refits = self._plan_refits(study, data, scores) if parts_of(study).refit else []
                inputs["refits"] += refits
                if sources.cohorts(data.spec.name):
                    inputs["validations"].append(self._plan_validation(sources, data, refits))
        tables = [
            study.gene_sets,
            study.disease_pool,
            *(spec.annotations for spec in study.datasets.values()),
        ]
        checksums = self.inputs.checksums([*sources.annotation, *filter(None, tables)])
        key = digest(
            repr(replace(sources, annotation={})),
            [self.inputs.checksum(file) for file in study.own_files],
            [_names(paths) for paths in inputs.values()],
            [folder_hash(folder) for folder in (PACKAGE, WORKFLOW / "config", WORKFLOW / "scripts")],
        )
        inputs["annotation"] = self._files(sources.annotation)
        name = f"{sections_folder(study.name)}/{key}"
        return self._add("tables", name, inputs, sources, Request(0, 0), checksums)

    def _sources(self, study: Study) -> Sources:
        absent, needed = {}, []
        for dataset in study.all_datasets:
            reasons = [reason for file in dataset.files if (reason := self.inputs.why_missing(file))]
            if dataset.recipe is None or reasons:
                absent[dataset.name] = dataset.unavailable or " ".join(reasons)
            else:
                needed += dataset.files
        missing = {
            file.name: why for file in study.annotation_files if (why := self.inputs.why_missing(file))
        }
        annotation = {
            file: self.inputs.path(file) for file in study.annotation_files if file.name not in missing
        }
        needed += [*annotation, *filter(None, [study.gene_sets, study.disease_pool])]
        checksums = {self.inputs.label(file): self.inputs.checksum(file) for file in needed}
        not_run = {name: why for name, why in absent.items() if name in study.datasets}
        cohorts = {cohort.name for dataset in study.datasets.values() for cohort in dataset.validate_on}
        lost = {name: why for name, why in absent.items() if name in cohorts}
        return Sources(study, not_run, annotation, missing, checksums, lost, self._origin(study))

    def _origin(self, study: Study) -> Origin:
        base_dir = self.config["base_dir"]
        urls = [
            file
            for spec in study.all_datasets
            for file in spec.files
            if isinstance(file, Source) and file.may_change
        ]
        files = {
            str(path.relative_to(base_dir) if path.is_relative_to(base_dir) else path): checksum
            for path, checksum in self.inputs.checksums([*study.own_files, *urls]).items()
        }
        datasets = {name: key for name, key in self.dataset_keys.items() if name in study.datasets}
        return Origin(base_dir, files, datasets, digest(repr(study)))

    def _plan_preparation(self, recipe: Recipe, dataset: DatasetSpec) -> Path:
        parts = [self._plan_preparation(part, dataset) for part in recipe.parts.values()]
        key = digest(
            repr(replace(recipe, files=(), parts={})),
            [(file.name, self.inputs.checksum(file)) for file in recipe.files],
            list(zip(recipe.parts, _names(parts), strict=True)),
            module_code("genesieve.data.prepare").logic,
            folder_hash(PACKAGE / "data" / "example"),
        )
        return self._add(
            "prepare",
            f"{slug(recipe.name)}-{key}",
            {"files": self._files(recipe.files), "parts": parts},
            PrepareWork(recipe, [self.inputs.path(file) for file in recipe.files]),
            reading_request(dataset),
            self.inputs.checksums(recipe.files),
        ).output

    def _add_on(self, data: _Data, rule: str, key: Any, inputs: dict[str, list[Path]], *more: Any) -> Path:
        name = f"{slug(data.spec.name)}/{digest(data.spec.name, data.prepared.name, key)}"
        return self._add(rule, name, {"dataset": [data.prepared], **inputs}, *more).output

    def _plan_fit(self, data: _Data, job: FitJob) -> Path:
        batch = next(iter(job.batches.values()))
        return self._add(
            "fit",
            f"{slug(data.spec.name)}/{job.name}",
            {"dataset": [data.prepared]},
            job.work,
            Request.in_turn([member.cost.of_fits(len(numbers)) for member, numbers in batch]),
            _checksums([member for member, _ in batch]),
        ).output

    def _plan_scores(self, study: Study, data: _Data) -> Path:
        scored = [member.keyed for member in data.members]
        roles = [(method.baseline, method.control, method.variant) for method in study.methods.values()]
        goal = study.task.metrics, study.metric, study.max_genes
        key = [(keyed.name, keyed.refit_key) for keyed in scored], roles, goal
        return self._add_on(
            data,
            "score",
            (key, part_code(parts_of(study).score).logic),
            {"fits": [self._plan_fit(data, job) for job in data.fit_jobs]},
            ScoreWork(scored, study.methods, *goal),
            scoring_request(data.spec, [keyed.experiment for keyed in scored], study.task),
        )

    def _plan_refits(self, study: Study, data: _Data, scores: Path) -> list[Path]:
        side_fits = study.side_fits[data.spec.name].items()
        members = data.members + [self._fits.member(study, data.spec, *each) for each in side_fits]
        exported, refits = study.exported_on(data.spec.name), []
        for group in refit_batches(members):
            refitted = [member.keyed for member in group]
            keys = [(keyed.name, keyed.refit_key, keyed.method, keyed.points) for keyed in refitted]
            work = RefitWork(data.spec.name, refitted, exported)
            request = Request.in_turn([member.refit_request for member in group])
            key, inputs = (scores.name, keys, exported), {"scores": [scores]}
            refits.append(self._add_on(data, "refit", key, inputs, work, request, _checksums(group)))
        return refits

    def _plan_validation(self, sources: Sources, data: _Data, refits: list[Path]) -> Path:
        cohorts = sources.cohorts(data.spec.name)
        prepared = [self._plan_preparation(cohort.recipe, cohort) for cohort in cohorts if cohort.recipe]
        work = ValidateWork({spec.name: sources.probe_map_of(spec) for spec in (data.spec, *cohorts)})
        key = _names(refits), module_code("genesieve.prediction.validation").logic
        request = Request.in_turn([reading_request(spec) for spec in (data.spec, *cohorts)])
        return self._add_on(data, "validate", key, {"refits": refits, "cohorts": prepared}, work, request)

    def _plan_check(self) -> Job[list[CheckWork]]:
        """One job looks at every method and at the user's own files, before any fit starts."""
        paths, requests, work = [], [], []
        for tables in self.tables.values():
            study, names = tables.work.study, []
            for name, path in zip(tables.work.datasets, tables.inputs["datasets"], strict=True):
                if study.datasets[name].custom or study.gene_sets:
                    names.append(name)
                    paths.append(path)
                    requests.append(reading_request(study.datasets[name]))
            work.append(CheckWork(tables.work, names))
        name = digest(_names([tables.output for tables in self.tables.values()]))
        return self._add("check", name, {"datasets": paths}, work, Request.in_turn(requests))

    def _public_settings(self) -> dict[str, Any]:
        """The part of the config that decides the results, for the report's provenance."""
        datasets = {
            name: {
                key: without_secrets(value) if isinstance(value, str) else value
                for key, value in entry.items()
            }
            for name, entry in self.config["datasets"].items()
        }
        return {key: self.config[key] for key in ("name", "seed", "studies")} | {"datasets": datasets}


def _recipe(sources: Sources, dataset: DatasetSpec) -> Recipe:
    """With validation cohorts, it keeps the genes that they share."""
    recipe = dataset.recipe
    assert recipe
    if recipe.keep_genes and dataset.probe_map and sources.probe_map_of(dataset):  # they may be symbols
        recipe = replace(recipe, files=(dataset.probe_map, *recipe.files), mapped=(recipe.name,))
    if not (cohorts := sources.cohorts(dataset.name)):
        return recipe
    maps = {
        spec.name: spec.probe_map
        for spec in (dataset, *cohorts)
        if spec.probe_map and sources.probe_map_of(spec)
    }
    parts = {dataset.name: recipe} | {cohort.name: cohort.recipe for cohort in cohorts if cohort.recipe}
    return Recipe(
        dataset.name, files=tuple(maps.values()), parts=parts, shares_genes=True, mapped=tuple(maps)
    )


def _names(paths: Sequence[Path]) -> list[str]:
    """For a hash, which must not depend on where the output folder is."""
    return [path.name for path in paths]


def _checksums(members: Sequence[Member]) -> dict[Path, str]:
    if len(members) == 1:
        return members[0].checksums
    return {path: checksum for member in members for path, checksum in member.checksums.items()}
