"""`compare` and `discover`: Python's arguments as the commands' options."""

import csv
import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from genesieve.api.process import run_command
from genesieve.api.results import Results, load_results
from genesieve.api.saved_inputs import is_path, save_sheet, save_values
from genesieve.cli.commands import option_names
from genesieve.data.read import read_values
from genesieve.errors import InputError, unknown

SNAKEMAKE_OPTIONS = ("cores", "jobs", "profile")
SHEETS = ("labels", "annotations")


def compare(expression: Any, labels: Any = None, **options: Any) -> Results:
    """Run `genesieve compare`: choose a panel, and estimate its accuracy on new samples.

    `expression` and `labels` are what `read_dataset` takes. The options are the command's, such as `task`,
    `methods`, `max_genes`, `label_column` and `outdir`; and `seed`, `cores`, `jobs` and `profile`.
    `validate_on` is an (expression, labels) pair, or a list of them.
    """
    return _analyse("compare", expression, options | {"labels": labels})


def discover(expression: Any, annotations: Any = None, **options: Any) -> Results:
    """Run `genesieve discover`: find subtypes without labels, and compare them with the annotations.

    The options are the command's, such as `k`, `methods`, `repeats` and `outdir`; and `seed`, `cores`, `jobs`
    and `profile`. `survival` is a (time, event) pair, or a list of them.
    """
    return _analyse("discover", expression, options | {"annotations": annotations})


def _analyse(command: str, expression: Any, given: dict[str, Any]) -> Results:
    known = [*option_names(command), "seed", *SNAKEMAKE_OPTIONS]
    for name in given:
        if name not in known:
            raise unknown("option", name, known, f"genesieve.{command}")
    options = {name: value for name, value in given.items() if value is not None and value is not False}
    for name in options.keys() & {"survival", "validate_on"}:
        options[name] = _pairs(options[name], name)
    inputs = Path(options.get("outdir", "results")).expanduser() / "inputs"

    arguments = [command, _expression_file(expression, options, inputs, "expression")]
    if not is_path(expression):  # these chose what was saved
        options.pop("genes_in", None)
        options.pop("layer", None)
    for name, value in options.items():
        arguments += _arguments(name, value, inputs)
    return load_results(run_command(arguments))


def _arguments(name: str, value: Any, inputs: Path) -> list[str]:
    flag = f"--{name.replace('_', '-')}"
    if name in SHEETS:
        return [flag, _sheet_file(value, inputs, name)]
    if name == "seed":
        return [f"--config=seed={value}"]
    if name == "survival":
        return [f"{flag}={_joined(pair)}" for pair in value]
    if name == "validate_on":
        arguments = []
        for expression, labels in value:
            cohort = _expression_file(expression, {"labels": labels}, inputs, "cohort")
            arguments += [flag, cohort, _sheet_file(labels, inputs, "cohort_labels")]
        return arguments
    if value is True:
        return [flag]
    is_list = isinstance(value, Iterable) and not is_path(value)
    return [f"{flag}={_joined(value) if is_list else value}"]


def _pairs(value: Any, name: str) -> list[Any]:
    """One pair may stand without a list around it."""
    is_list_of_pairs = isinstance(value, tuple | list) and all(
        isinstance(item, tuple | list) for item in value
    )
    pairs = list(value) if is_list_of_pairs else [value]
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise InputError(f"{name} takes a pair or a list of pairs, as in {name}=(first, second).")
    return pairs


def _joined(names: Iterable[Any]) -> str:
    """Between commas, with quotes around a name that holds one."""
    stream = io.StringIO()
    csv.writer(stream, lineterminator="").writerow(names)
    return stream.getvalue()


def _expression_file(expression: Any, options: dict[str, Any], inputs: Path, name: str) -> str:
    if is_path(expression):
        return _argument(expression)
    keys = (*SHEETS, "label_column", "group_column", "batch_column", "survival", "genes_in", "layer")
    dataset, columns = read_values(expression, **{key: options[key] for key in keys if key in options})
    path = save_values(dataset, columns, inputs, name)
    print(*dataset.notes, f"Saved the values for the jobs, with genes in columns, as {path}.\n", sep="\n")
    return _argument(path)


def _sheet_file(sheet: Any, inputs: Path, name: str) -> str:
    return _argument(sheet if is_path(sheet) else save_sheet(sheet, inputs, name))


def _argument(path: str | os.PathLike[str]) -> str:
    """A name that starts with a dash would be taken for an option."""
    text = os.fspath(path)
    return f"./{text}" if text.startswith("-") else text
