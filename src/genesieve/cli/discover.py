"""The config behind `genesieve discover`."""

from pathlib import Path
from typing import Any

from genesieve.cli.own_data import Analysis, catalogue_names, method_entries, name_of, probe_map_entry
from genesieve.config.discovery import N_GENES, with_gene_filter
from genesieve.config.studies import ks_from
from genesieve.config.tasks import DISCOVERY
from genesieve.data.read import read_dataset
from genesieve.data.scale import suggest_preprocessing
from genesieve.evaluation.cluster_limits import checked_ks
from genesieve.evaluation.splits import Splits

MANY_SAMPLES = 5000


def discovery(
    files: dict[str, Any], asked: list[str], settings: dict[str, Any], probe_map: str | None
) -> Analysis:
    """`files` are keys of a dataset entry."""
    methods = catalogue_names(asked) or list(DISCOVERY.study_defaults["methods"])
    wanted = ks_from(settings["k"], "--k") if "k" in settings else None
    dataset = read_dataset(**files)
    ks = checked_ks(dataset, wanted)

    steps, reason = suggest_preprocessing(dataset)
    entry = {**files, "preprocess": list(with_gene_filter(steps)), "description": reason}
    if len(dataset.genes) > N_GENES:
        dataset = dataset.noting(f"Subtypes are sought in the {N_GENES:,} most variable genes.")
    if len(dataset.samples) > MANY_SAMPLES:
        dataset = dataset.noting(
            "Warning: memory grows with the square of the samples. If it runs out, add "
            f"{{subsample: {MANY_SAMPLES}}} to preprocess, and assign the rest with `genesieve predict`."
        )
    name = name_of(Path(files["expression"]))
    study = {
        "task": DISCOVERY.name,
        "datasets": [name],
        "k": ks,
        "repeats": settings.get("repeats", DISCOVERY.study_defaults["repeats"]),
        "methods": method_entries(methods, Splits.of(dataset, DISCOVERY.experiment({}))),
    }
    datasets = {name: entry | probe_map_entry(dataset, probe_map)}
    return Analysis(dataset, datasets, {DISCOVERY.name: study})
