"""What `compare` and `discover` share: the output folder for a user's files, and the config saved in it."""

import io
import itertools
import os
import re
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from genesieve.config.datasets import platform_of
from genesieve.config.loading import read_config
from genesieve.config.methods import method_catalogue
from genesieve.config.schema import checked
from genesieve.config.settings import Faults
from genesieve.config.studies import studies_of
from genesieve.data.dataset import Dataset
from genesieve.data.describe import describe
from genesieve.errors import InputError, unknown
from genesieve.evaluation.splits import Splits
from genesieve.files import write_text
from genesieve.planning.ownership import refuse_overwrites, set_aside_other_studies

HEADER = "# Edit this, then run it again with `genesieve run` and this file's path.\n"
EXTENSION = re.compile(r"(\.[a-z][a-z0-9]*)?(\.(gz|bz2|xz|zst|zip))?$", re.IGNORECASE)

Entries = dict[str, dict[str, Any]]


def save_config(dataset: Dataset, datasets: Entries, studies: Entries, outdir: str | None) -> Path:
    """Save the config, and say what will be done. The first of `datasets` is the entry of `dataset`."""
    name, entry = next(iter(datasets.items()))
    entry["shape"] = list(dataset.matrix.shape)
    folder = Path(outdir).expanduser() if outdir else _folder(name, entry)
    config = {"name": name, "base_dir": str(Path.cwd()), "outdir": str(folder), "seed": 0}
    config |= {"datasets": datasets, "studies": studies}
    faults = Faults()
    specs = studies_of(checked(config), faults).values()
    if faults:
        raise InputError("\n".join(faults.values()))
    yaml, text = YAML(), io.StringIO()
    yaml.default_flow_style = None
    yaml.representer.ignore_aliases = lambda *_: True
    yaml.dump(config, text)
    path = folder / "config.yaml"
    refuse_overwrites(folder, specs, [] if _is_ours(path) else [path])
    if _is_ours(path) and not _asks_the_same(path, entry):
        for moved in set_aside_other_studies(folder, studies):
            print(f"The results of the earlier data were moved to {moved}.")
    _save(path, HEADER + text.getvalue())
    print(describe(dataset))
    print(f"\nUsing the suggested preprocessing. To change anything, edit {path} and run it.\n")
    return path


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
        if _is_ours(folder / "config.yaml") and _asks_the_same(folder / "config.yaml", files):
            return folder
    for folder in folders:
        if not (_is_ours(folder / "config.yaml") or (folder / "work" / "sections").exists()):
            return folder
    raise InputError(f"results/{name} and the numbered folders beside it are taken. Give --outdir.")


def _asks_the_same(config: Path, files: dict[str, str]) -> bool:
    saved = read_config(config).get("datasets") or {}
    return any(_question(entry or {}) == _question(files) for entry in list(saved.values())[:1])


def _question(entry: dict[str, Any]) -> list[Any]:
    """What makes two analyses the same one, whatever their methods."""
    paths = [Path(str(entry.get(key))).expanduser().resolve() for key in ("expression", "labels")]
    return [*paths, entry.get("label_column"), entry.get("layer")]


def _is_ours(config: Path) -> bool:
    return config.is_file() and not config.is_symlink() and HEADER.strip().encode() in config.read_bytes()


def _save(path: Path, text: str) -> None:
    """A different config that is there already may hold the user's edits, so it is kept."""
    if path.exists() and path.read_bytes() != text.encode():
        backups = (path.with_name(f"config.{number}.yaml") for number in itertools.count(1))
        backup = path.rename(next(backup for backup in backups if not backup.exists()))
        print(f"The earlier {path.name} is kept as {backup}.")
    write_text(path, text)
