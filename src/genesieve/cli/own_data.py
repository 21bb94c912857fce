"""What `compare` and `discover` share: the output folder for a user's files, and the config saved in it."""

import io
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML

from genesieve.cli.launch import launch
from genesieve.config.datasets import kept_classes, platform_of
from genesieve.config.loading import read_config
from genesieve.config.methods import method_catalogue
from genesieve.config.saved import HEADER, has_header
from genesieve.config.schema import checked
from genesieve.config.settings import Faults
from genesieve.config.studies import studies_of
from genesieve.data.dataset import Dataset
from genesieve.data.describe import describe
from genesieve.errors import InputError, unknown
from genesieve.evaluation.splits import Splits
from genesieve.files import keep_numbered, write_text
from genesieve.planning.earlier import set_aside
from genesieve.planning.ownership import ours, refuse_overwrites, study_folders

EXTENSION = re.compile(r"(\.[a-z][a-z0-9]*)?(\.(gz|bz2|xz|zst|zip))?$", re.IGNORECASE)

Entries = dict[str, dict[str, Any]]


class Analysis(NamedTuple):
    """What a command makes of a user's files."""

    dataset: Dataset
    datasets: Entries
    """The first is the entry of `dataset`."""
    studies: Entries


def run_analysis(analysis: Analysis, settings: dict[str, Any], snakemake_options: list[str]) -> int:
    """Say what will be done, save the config and run it. `settings` are top-level keys, for this run."""
    name, entry = next(iter(analysis.datasets.items()))
    entry["shape"] = list(analysis.dataset.matrix.shape)
    folder = Path(settings["outdir"]) if "outdir" in settings else _folder(name, entry)
    config = {"name": name, "base_dir": str(Path.cwd()), "seed": settings.get("seed", 0)}
    config |= {"datasets": analysis.datasets, "studies": analysis.studies}
    faults = Faults()
    studies = studies_of(checked(config), faults).values()
    if faults:
        raise InputError("\n".join(faults.values()))
    path = folder / "config.yaml"
    refuse_overwrites(folder, studies, [] if has_header(path) else [path])
    print(describe(analysis.dataset), end="\n\n", flush=True)

    def save() -> None:
        if has_header(path) and not _asks_the_same(path, entry):
            set_aside(
                folder,
                {study.name: "they are of other data" for study in filter(ours, study_folders(folder))},
            )
        _save(path, config)
        print(f"Using the suggested preprocessing. To change anything, edit {path} and run it.\n", flush=True)

    place = {"outdir": str(folder), "code_dir": str(folder.resolve())}
    return launch(config | place | settings, snakemake_options, on_locked=save)


def catalogue_names(asked: list[str]) -> list[str]:
    """The methods of --methods, as the catalogue spells them."""
    catalogue = method_catalogue()
    by_folded = {name.casefold(): name for name in catalogue}
    if absent := [name for name in asked if name.casefold() not in by_folded]:
        raise InputError("\n".join(str(unknown("method", name, catalogue, "--methods")) for name in absent))
    return [by_folded[name.casefold()] for name in asked]


def method_entries(methods: list[str], splits: Splits) -> Entries:
    """With each grid spelt out so that it can be edited, and no more neighbours than the splits have."""
    most_neighbours = min(len(split.train) for split in splits.rows) - 1
    entries: Entries = {}
    for method in methods:
        listed = method_catalogue()[method]
        entries[method] = {"grid": listed["grid"]} if "grid" in listed else {}
        if listed.get("params", {}).get("n_neighbors", 0) > most_neighbours:
            entries[method]["params"] = {"n_neighbors": max(most_neighbours // 2, 1)}
    return entries


def probe_map_entry(dataset: Dataset, given: str | None) -> dict[str, str]:
    probe_map = given or platform_of(dataset.probes or dataset.genes)
    return {"probe_map": probe_map} if probe_map else {}


def name_of(expression: Path) -> str:
    name = Path(os.path.abspath(expression)).name  # noqa: PTH100 (a link keeps its own name)
    name = name if expression.is_dir() else EXTENSION.sub("", name, count=1)
    return name.lstrip(".").translate(str.maketrans("{}\\", "()_"))[:100] or "data"


def _folder(name: str, files: dict[str, str]) -> Path:
    """results/<name>, or <name>-2 and so on where that holds the results of other data or other classes."""
    folders = [Path("results", name), *(Path("results", f"{name}-{number}") for number in range(2, 1000))]
    for folder in folders:
        if has_header(folder / "config.yaml") and _asks_the_same(folder / "config.yaml", files):
            return folder
    for folder in folders:
        if not (has_header(folder / "config.yaml") or (folder / "work" / "sections").exists()):
            return folder
    raise InputError(f"results/{name} and the numbered folders beside it are taken. Give --outdir.")


def _asks_the_same(config: Path, files: dict[str, str]) -> bool:
    saved = read_config(config).get("datasets") or {}
    return any(_question(entry or {}) == _question(files) for entry in list(saved.values())[:1])


def _question(entry: dict[str, Any]) -> list[Any]:
    """What makes two analyses the same one, whatever their methods."""
    paths = [Path(str(entry.get(key))).expanduser().resolve() for key in ("expression", "labels")]
    return [*paths, entry.get("label_column"), entry.get("layer"), kept_classes(entry)]


def _save(path: Path, config: dict[str, Any]) -> None:
    """A different config that is there already may hold the user's edits, so it is kept."""
    yaml, stream = YAML(), io.StringIO()
    yaml.default_flow_style = None
    yaml.representer.ignore_aliases = lambda *_: True
    yaml.dump(config, stream)
    text = f"{HEADER}# Its results go to the folder that it lies in.\n{stream.getvalue()}"
    if path.exists() and path.read_bytes() != text.encode():
        print(f"The earlier {path.name} is kept as {keep_numbered(path)}.")
    write_text(path, text)
