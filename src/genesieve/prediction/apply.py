"""`genesieve predict`, also for Python: from an output folder or a model file to calls on new samples."""

import json
import os
import sys
import warnings
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from genesieve.config.datasets import platform_map, platform_of, platforms
from genesieve.data.annotation import resolve
from genesieve.data.dataset import Dataset
from genesieve.data.matching import Genes, matches, stem
from genesieve.data.probe_maps import gene_symbols
from genesieve.data.read import read_new_samples
from genesieve.data.sources import locate
from genesieve.errors import InputError, first_few, unknown
from genesieve.files import PACKAGE
from genesieve.origin import Origin
from genesieve.prediction.calls import NO_CALL, Predicted, Scale, call_samples
from genesieve.prediction.final_model import FinalModel

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Application:
    model: FinalModel
    samples: Dataset
    predicted: Predicted

    @property
    def table(self) -> pd.DataFrame:
        names, calls = self.model.classes, self.predicted.classes
        table = pd.DataFrame(
            self.predicted.probabilities, self.samples.samples, [f"p_{name}" for name in names]
        )
        table.insert(0, "prediction", [None if call == NO_CALL else names[call] for call in calls])
        return table.rename_axis("sample")

    @property
    def notes(self) -> list[str]:
        finding = self.model.about.get("finding", "signal")
        if finding == "signal":
            return self.predicted.notes
        advice = (
            "A call only says where on it a sample lies."
            if finding == "gradient"
            else "Do not rely on these calls."
        )
        return [f"The training data's finding was '{finding}'. {advice}", *self.predicted.notes]


def predict(results: PathLike, expression: Any, **options: Any) -> pd.DataFrame:
    """Each sample's class and probabilities, by the recommended model of an output folder or by a model file.

    `expression` is a path, a DataFrame, an AnnData object, or a Series for one sample. The options are
    the command's: `method`, `probe_map`, `scale`, `genes_in`, `layer` and `code_dir`. Whatever the command
    would say of the calls, such as that their log was undone, comes as a warning.
    """
    application = apply(results, expression, **options)
    for note in application.notes:
        warnings.warn(note, skip_file_prefixes=(f"{PACKAGE}{os.sep}",))
    return application.table


def apply(
    results: PathLike,
    expression: Any,
    *,
    method: str | None = None,
    probe_map: PathLike | None = None,
    scale: Scale = "auto",
    genes_in: str | None = None,
    layer: str | None = None,
    code_dir: PathLike | None = None,
    mirror: PathLike | None = None,
) -> Application:
    if scale not in ("auto", "same", "own"):
        raise unknown("scale", scale, ["auto", "same", "own"])
    path = model_file(Path(results).expanduser(), method)
    _refuse_outdated(path)
    model = FinalModel.load(path)
    if code_dir is not None:
        sys.path.append(str(Path(code_dir).expanduser().resolve()))
    elif model.holds_training_values:
        from genesieve.prediction.refitting import refuse_foreign_code

        refuse_foreign_code(model.content["stages"][0])

    def n_known(lists: list[list[str]]) -> list[int]:
        trained_on = {stem(name).casefold() for name in model.genes.ids} - {""}
        by_id = [len(trained_on.intersection(stem(name).casefold() for name in ids)) for ids in lists]
        if any(2 * count > min(len(ids), len(trained_on)) for count, ids in zip(by_id, lists, strict=True)):
            return by_id  # symbols take a moment to load
        symbols = set(map(str.casefold, model.genes.symbols)) - {""}
        by_symbol = (len(symbols.intersection(map(str.casefold, [*ids, *resolve(ids)]))) for ids in lists)
        return list(map(max, by_id, by_symbol, strict=True))

    if isinstance(expression, pd.Series):
        expression = expression.to_frame("sample" if expression.name is None else expression.name).T
    samples = read_new_samples(expression, n_known, genes_in=genes_in, layer=layer)
    genes = Genes.of(samples, [""] * len(samples.genes))
    if probe_map or not all(matches(model.genes, genes)):
        genes = Genes.of(samples, gene_symbols(samples, _probe_map(probe_map, samples, mirror)))
    return Application(model, samples, call_samples(model, samples, genes, scale))


def model_file(results: Path, method: str | None) -> Path:
    """The one model that is meant."""
    if not results.exists():
        raise InputError(f"{results}: no such output folder or model file.")
    if results.is_file():
        if method and _about(results).get("method", method).casefold() != method.casefold():
            raise InputError(
                f"{results}: is the model of {_about(results)['method']}. For another, give the output "
                "folder."
            )
        return results
    folders = (
        [results] if results.name == "models" else [results / "models", *sorted(results.glob("*/models"))]
    )
    paths = [path for folder in folders for path in sorted(folder.rglob("*.json"))]
    models = {path: _about(path) for path in paths if not path.name.startswith(".")}
    if not models:
        raise InputError(
            f"{results}: holds no saved model. A finished classification study saves them, as `compare` "
            "runs. `discover` saves one only if it finds subtypes. Results whose inputs have changed "
            "are moved to earlier/."
        )
    names = {about["method"] for about in models.values()}
    if method:
        spelt = (
            method
            if method in names
            else next((name for name in names if name.casefold() == method.casefold()), None)
        )
        if spelt is None:
            raise unknown("saved method", method, names, str(results))
        found = [path for path, about in models.items() if about["method"] == spelt]
    elif not (found := [path for path, about in models.items() if about["recommended"]]):
        finding = next(iter(models.values()))["finding"]
        why = "no method kept within max_genes" if finding == "signal" else f"its finding is '{finding}'"
        raise InputError(
            f"{results}: recommends no model, since {why}. To apply one all the same, name it with --method: "
            f"{', '.join(sorted(names))}."
        )
    if len(found) > 1:
        raise InputError(
            f"{results}: has models of several datasets or studies. Give one of:\n  "
            + "\n  ".join(map(str, found))
        )
    return found[0]


def _refuse_outdated(model: Path) -> None:
    """A model lies one or two levels below its study's models/. A copy elsewhere stands alone."""
    for folder in model.resolve().parents[:2]:
        if folder.name == "models" and (changed := Origin.load(folder.parent).changed_files()):
            raise InputError(
                f"{model}: is out of date, since {first_few([path.name for path in changed])} in "
                f"{changed[0].parent} changed after it was trained. Run the study again. To apply this model "
                "all the same, copy its file out of the folder."
            )


def _about(path: Path) -> dict[str, Any]:
    """From the first lines, where `FinalModel.save` puts it, since a folder may hold many large models."""
    with path.open("rb") as stream, suppress(ValueError):
        for line in islice(stream, 5):
            if line.startswith(b'"about": '):
                return json.loads(line.partition(b" ")[2].rstrip().rstrip(b","))
    return FinalModel.load(path).about


def _probe_map(given: PathLike | None, samples: Dataset, mirror: PathLike | None) -> Path | None:
    """A chip's map is used if an earlier command has downloaded it."""
    if given and (Path(given).expanduser().exists() or given not in platforms()):
        return Path(given).expanduser()
    if not (platform := given or platform_of(samples.probes or samples.genes)):
        return None
    source = platform_map(str(platform))
    found = locate(source, [Path(folder).expanduser() for folder in (mirror, "resources") if folder])
    if given and not found:
        raise InputError(
            f"The map of {given} is not in resources/. Download {source.url} and give it as --probe-map."
        )
    return found
