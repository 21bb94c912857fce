"""Dataset entries, from the catalogue and the config, as specs."""

import csv
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from genesieve.config.settings import DatasetSpec
from genesieve.data.design import says_none
from genesieve.data.sources import Recipe, Source
from genesieve.data.step_names import MISSING_AS_LOW, SUGGESTED, Step, name_and_value
from genesieve.data.urls import URL, url_id, without_secrets
from genesieve.errors import InputError, unknown
from genesieve.files import bundled, files_of, slug

SOURCE_KEYS = ("expression", "cohorts", "join", "from")
READ_OPTIONS = ("label_column", "group_column", "batch_column", "survival", "genes_in", "layer")
SHEET_OPTIONS = ("group_column", "batch_column", "survival")
"""Those that may name columns of any dataset's annotations."""
PLAIN_STEPS = (
    "log2",
    "cpm",
    "median_ratio",
    "reference_genes",
    "standardize_genes",
    "standardize_samples",
    "minmax",
    "shift",
    MISSING_AS_LOW,
    SUGGESTED,
)
STEPS_WITH_VALUE = {"floor": "20", "ceiling": "16000", "top_variance": "2000"}
STEPS_WITH_VALUE |= {"keep_classes": "[A, B]", "subsample": "500", "keep_genes": "[TP53, MYC]"}
USUAL_GENES = 20_502
SPARSE_DENSITY = 0.1
USUAL_FILE_BYTES = 50_000_000


def catalogue_file(name: str) -> Source:
    return Source(name, **bundled("datasets.yaml")["files"][name])


def platforms() -> dict[str, dict[str, str]]:
    return bundled("datasets.yaml")["platforms"]


def platform_map(platform: str) -> Source:
    return catalogue_file(platforms()[platform]["file"])


def platform_of(ids: Sequence[str]) -> str | None:
    """The chip whose probes most of these ids are, of those that the catalogue has a map for."""
    counts = {
        name: sum(map(bool, map(re.compile(platform["ids"]).fullmatch, ids)))
        for name, platform in platforms().items()
    }
    best = max(counts, key=counts.__getitem__)
    return best if 2 * counts[best] > len(ids) else None


def local_file(path: str, base_dir: Path, place: str) -> Path:
    if URL.match(path):
        raise InputError(
            f"{place}: cannot read {without_secrets(path)}. Only 'expression' and 'labels' take a URL, "
            "with http or https. Download the file, and give its path."
        )
    # Configs written on Windows separate folders with backslashes.
    found = base_dir / Path(path.replace("\\", "/")).expanduser()
    if not found.exists():
        raise InputError(f"{place}: no such file: {found}. Relative paths start from {base_dir}.")
    return found


class DatasetScope:
    """The datasets that a study can name: the catalogue's, with a config's added or laid over them."""

    def __init__(self, entries: dict[str, dict[str, Any]], base_dir: Path) -> None:
        self.entries = entries
        self.catalogue = bundled("datasets.yaml")
        self.base_dir = base_dir

    @property
    def names(self) -> list[str]:
        return list(self.catalogue["datasets"] | self.entries)

    def with_cohorts(self, name: str, place: str) -> DatasetSpec:
        """The spec, with those of its own entry's `validate_on`."""
        spec, names = self.spec(name, place), self.entries.get(name, {}).get("validate_on", [])
        place = f"config > datasets > {name} > validate_on"
        cohorts = tuple(self.spec(cohort, place) for cohort in names)
        if name in names:
            raise InputError(f"{place}: a dataset cannot validate itself.")
        if alike := [
            cohort.name
            for cohort in cohorts
            if set(cohort.origins) & set(spec.origins) and not spec.is_users_own
        ]:
            raise InputError(f"{place}: '{alike[0]}' shares samples with '{name}', so it cannot validate it.")
        return replace(spec, validate_on=cohorts)

    def spec(self, name: str, place: str, chain: tuple[str, ...] = ()) -> DatasetSpec:
        if name not in self.names:
            raise unknown("dataset", name, self.names, place)
        if name not in self.entries or (name in chain and name in self.catalogue["datasets"]):
            return self._from_catalogue(name)
        if name in chain:
            raise InputError(f"{place}: dataset '{name}' is made from itself.")
        return self._from_config(name, self.entries[name], (*chain, name))

    def _from_catalogue(self, name: str) -> DatasetSpec:
        entry = self.catalogue["datasets"][name]
        if "unavailable" in entry:
            reason = f"No recipe: {entry['unavailable']}."
            return DatasetSpec(name, None, unavailable=reason, description=entry["description"])
        if "cohorts" in entry:
            spec = self._of_cohorts(name, entry["cohorts"])
        else:
            files = tuple(catalogue_file(file) for file in entry.get("files", []))
            recipe = Recipe(name, entry["recipe"], files, class_names=entry.get("class_names", {}))
            spec = DatasetSpec(name, recipe, tuple(entry.get("preprocess", ())), origins=(name,))
        assert spec.recipe
        expected = {key: entry[key] for key in ("shape", "classes", "counts_unconfirmed") if key in entry}
        return replace(
            spec,
            recipe=replace(spec.recipe, expected=expected),
            shape=tuple(entry["shape"]),
            n_classes=len(entry["classes"]),
            density=SPARSE_DENSITY if entry.get("sparse") else 1.0,
            description=entry["description"],
            origins=(*spec.origins, *entry.get("shares_samples_with", ())),
            stands_in_for=tuple(entry.get("stands_in_for", ())),
            subset_of=entry.get("subset_of"),
            diseases=tuple(entry.get("diseases", ())),
            probe_map=platform_map(entry["probe_map"]) if "probe_map" in entry else None,
            species=entry.get("species", "human"),
            cite=tuple(entry.get("cite", ())),
        )

    def _from_config(self, name: str, entry: dict[str, Any], chain: tuple[str, ...]) -> DatasetSpec:
        place = f"config > datasets > {name}"
        sources = [key for key in SOURCE_KEYS if key in entry]
        if len(sources) > 1 or not (sources or name in self.catalogue["datasets"]):
            raise InputError(f"{place}: give exactly one of {', '.join(SOURCE_KEYS)}.")
        of_files = {"labels", *READ_OPTIONS}.difference(SHEET_OPTIONS if "annotations" in entry else ())
        if "expression" not in entry and (stray := sorted(of_files & set(entry))):
            raise InputError(f"{place}: '{stray[0]}' goes with 'expression'.")
        if "expression" in entry:
            spec = self._of_files(name, entry, place)
        elif "cohorts" in entry:
            codes = [code.upper() for code in entry["cohorts"]]
            if absent := [code for code in codes if code not in self.catalogue["cohort_samples"]]:
                raise unknown("cohort", absent[0], self.catalogue["cohort_samples"], place)
            spec = self._of_cohorts(name, codes)
        elif "join" in entry:
            spec = _joined(name, [self.spec(part, place, chain) for part in entry["join"]], place)
        else:
            spec = self.spec(entry.get("from", name), place, chain)
            spec = replace(spec, name=name, derived_from=None if spec.name == name else spec.name)
        if "shape" in entry:
            spec = replace(spec, shape=tuple(entry["shape"]))
        if "annotations" in entry:
            spec = _annotated(spec, local_file(entry["annotations"], self.base_dir, place), entry, place)

        steps, sample_steps = _split_steps(entry.get("preprocess", []), f"{place} > preprocess")
        if sample_steps and spec.recipe:
            recipe = Recipe(name, parts={name: replace(spec.recipe, suggest=False)}, **sample_steps)
            samples = min(spec.shape[0], recipe.subsample or spec.shape[0])
            spec = replace(spec, recipe=recipe, shape=(samples, spec.shape[1]))
        # Default steps give way to the entry's own, but not to a mere choice of samples.
        if steps or entry.get("preprocess") == []:
            spec = replace(spec, steps=() if _has_default_steps(spec) else spec.steps, has_own_steps=True)
        spec = with_steps(spec, spec.steps + steps)
        if "probe_map" in entry:
            given = entry["probe_map"]
            is_platform = given in platforms() and not (self.base_dir / given).exists()
            probe_map = platform_map(given) if is_platform else local_file(given, self.base_dir, place)
            spec = replace(spec, probe_map=probe_map, wants_probe_map=True)
        return replace(
            spec,
            custom=True,
            description=entry.get("description", spec.description),
            diseases=tuple(entry.get("diseases", spec.diseases)),
        )

    def _of_files(self, name: str, entry: dict[str, Any], place: str) -> DatasetSpec:
        files = tuple(self._file(entry[key], place) for key in ("expression", "labels") if key in entry)
        options = _options(entry, READ_OPTIONS, place)
        recipe = Recipe(name, files=files, options=options)
        return DatasetSpec(name, recipe, (SUGGESTED,), shape=_guess_shape(files[0]), origins=(str(files[0]),))

    def _file(self, location: str, place: str) -> Source | Path:
        if not location.strip().lower().startswith(("http://", "https://")):
            return local_file(location, self.base_dir, place)
        # Two URLs may end in the same file name.
        name = f"{url_id(location)}-{slug(Path(without_secrets(location)).name)}"
        return Source(name, location, may_change=True)

    def _of_cohorts(self, name: str, codes: list[str]) -> DatasetSpec:
        parts = {code: Recipe(f"tcga_{code}", "tcga", (self._cohort_file(code),)) for code in codes}
        samples = sum(self.catalogue["cohort_samples"][code] for code in parts)
        diseases = self.catalogue["cohort_diseases"]
        return DatasetSpec(
            name,
            Recipe(name, parts=parts, part_classes=("tumour",) if len(parts) > 1 else ("tumour", "normal")),
            shape=(samples, USUAL_GENES),
            n_classes=max(len(parts), 2),
            description=f"TCGA {', '.join(parts)}",
            origins=tuple(part.name for part in parts.values()),
            diseases=tuple(diseases[code] for code in parts if code in diseases),
        )

    def _cohort_file(self, code: str) -> Source:
        url = self.catalogue["cohort_url"].format(code=code)
        name = url.rpartition("/")[2]
        return catalogue_file(name) if name in self.catalogue["files"] else Source(name, url)


def _options(entry: dict[str, Any], keys: Sequence[str], place: str) -> dict[str, Any]:
    options = {key: entry[key] for key in keys if key in entry}
    if written := options.get("survival"):
        is_one_pair = all(isinstance(name, str) and "," not in name for name in written)
        options["survival"] = [
            survival_pair(pair, f"{place} > survival") for pair in ([written] if is_one_pair else written)
        ]
    return options


def survival_pair(written: str | list[str], place: str) -> list[str]:
    """From `TIME,EVENT`, or a list of the two."""
    pair = split_names(written) if isinstance(written, str) else list(map(str, written))
    if len(pair) != 2:
        raise InputError(f"{place}: give the time column and the event column, as in OS.time,OS.")
    return pair


def split_names(text: str) -> list[str]:
    """Names between commas. One that holds a comma goes in double quotes."""
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True), []) if name.strip()]


def kept_classes(entry: dict[str, Any]) -> list[str]:
    steps = map(name_and_value, entry.get("preprocess") or [])
    return sorted(str(label) for name, labels in steps if name == "keep_classes" for label in labels or [])


def _has_default_steps(spec: DatasetSpec) -> bool:
    """Those that are suggested, or that the catalogue gives."""
    return spec.steps == (SUGGESTED,) or not spec.custom


def with_steps(spec: DatasetSpec, steps: tuple[Step, ...]) -> DatasetSpec:
    return replace(spec, steps=steps, recipe=spec.recipe and replace(spec.recipe, suggest=SUGGESTED in steps))


def _annotated(spec: DatasetSpec, table: Path, entry: dict[str, Any], place: str) -> DatasetSpec:
    if not (recipe := spec.recipe):
        return spec
    files = recipe.files[:-1] if recipe.annotated else recipe.files
    options = recipe.options | _options(entry, SHEET_OPTIONS, place)
    recipe = replace(recipe, files=(*files, table), annotated=True, options=options)
    return replace(spec, recipe=recipe, annotations=table)


def _joined(name: str, parts: list[DatasetSpec], place: str) -> DatasetSpec:
    for part in parts:
        if part.steps and not _has_default_steps(part):
            raise InputError(f"{place}: '{part.name}' has preprocess steps. Give them to the joined dataset.")
        if part.annotations:
            raise InputError(f"{place}: '{part.name}' has annotations. Give them to the joined dataset.")
        if part.recipe is None:
            return DatasetSpec(name, None, unavailable=part.unavailable)
    recipes = {part.name: replace(part.recipe, suggest=False) for part in parts if part.recipe}
    users_recipes = [each for recipe in recipes.values() for each in recipe.walk() if each.is_users_own]
    ungrouped = users_recipes and all(
        says_none(recipe.options.get("group_column")) for recipe in users_recipes
    )
    return DatasetSpec(
        name,
        Recipe(name, parts=recipes, find_groups=not ungrouped),
        (SUGGESTED,) if any(part.steps for part in parts) or users_recipes else (),
        shape=(sum(part.shape[0] for part in parts), min(part.shape[1] for part in parts)),
        n_classes=len(parts),
        origins=tuple(origin for part in parts for origin in part.origins),
        cite=tuple(dict.fromkeys(key for part in parts for key in part.cite)),
    )


def _guess_shape(file: Source | Path) -> tuple[int, int]:
    if isinstance(file, Source):
        values = USUAL_FILE_BYTES / 4
    else:
        # Small counts take about 3 bytes each as text, and about 1 when compressed.
        packed = (".gz", ".h5ad", ".h5")
        values = sum(
            part.stat().st_size / (1 if part.suffix.lower() in packed else 3) for part in files_of(file)
        )
    genes = min(USUAL_GENES, math.ceil(values / 30))
    return math.ceil(values / max(genes, 1)), genes


def _split_steps(listed: list[Step], place: str) -> tuple[tuple[Step, ...], dict[str, Any]]:
    """The steps that run inside the folds, and those that choose samples beforehand."""
    steps: list[Step] = []
    sample_steps = {}
    for step in listed:
        name, value = name_and_value(step)
        if name not in (*PLAIN_STEPS, *STEPS_WITH_VALUE):
            raise unknown("step", name, [*PLAIN_STEPS, *STEPS_WITH_VALUE], place)
        if name in STEPS_WITH_VALUE and value is None:
            raise InputError(f"{place}: '{name}' needs a value, as in {{{name}: {STEPS_WITH_VALUE[name]}}}.")
        if name in PLAIN_STEPS and value is not None:
            raise InputError(f"{place}: '{name}' takes no value.")
        if name in ("keep_classes", "subsample", "keep_genes"):
            sample_steps[name] = tuple(value) if isinstance(value, list) else value
        if name not in ("keep_classes", "subsample"):
            steps.append(step)
    return tuple(steps), sample_steps
