"""What `genesieve predict` writes and says."""

import argparse
import csv
from collections import Counter
from pathlib import Path

import numpy as np

from genesieve.data.read import read_new_labels
from genesieve.data.sharing import with_classes
from genesieve.errors import InputError, counted
from genesieve.files import atomic
from genesieve.prediction.apply import Application, apply
from genesieve.prediction.final_model import NO_CALL
from genesieve.prediction.validation import scored
from genesieve.report.formats.text import spreadsheet_text
from genesieve.report.words import METRIC_NAMES, rounded_interval, wrapped

SHOWN_METRICS = ("balanced_accuracy", "accuracy", "auc", "sensitivity", "specificity", "mcc")


def run_prediction(options: argparse.Namespace) -> None:
    out = Path(options.out).expanduser()
    _refuse_overwrite(out, [options.results, options.expression, options.labels, options.probe_map])
    keys = "method", "probe_map", "scale", "genes_in", "layer", "code_dir", "mirror"
    application = apply(options.results, options.expression, **{key: getattr(options, key) for key in keys})
    lines = [_what_was_done(application), *application.notes]
    if options.labels or options.label_column:
        lines.append(_against_labels(application, options))
    with atomic(out) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter=_delimiter(out), lineterminator="\n")
        table = application.table.reset_index()
        writer.writerow(table.columns)
        for sample, call, *probabilities in table.fillna({"prediction": ""}).itertuples(index=False):
            texts = map(spreadsheet_text, (sample, call))
            writer.writerow([*texts, *("" if np.isnan(own) else f"{own:.9g}" for own in probabilities)])
    print(f"{wrapped(lines)}Calls and probabilities: {out}")


def _delimiter(out: Path) -> str:
    return "," if out.suffix.lower() == ".csv" else "\t"


def _refuse_overwrite(out: Path, inputs: list[str | None]) -> None:
    """Only an empty file, or earlier predictions with no column added, may be replaced."""
    if out.suffix.lower() in (".xlsx", ".xls", ".gz") or (out.exists() and not out.is_file()):
        raise InputError(f"{out}: --out takes the name of a .tsv or .csv file.")
    if out.resolve() in [Path(path).expanduser().resolve() for path in inputs if path]:
        raise InputError(f"{out}: is an input. Choose another --out.")
    if out.exists() and out.stat().st_size:
        with out.open(encoding="utf-8", errors="replace") as stream:
            header = next(csv.reader([stream.readline(100_000)], delimiter=_delimiter(out)))
        if header[:2] != ["sample", "prediction"] or {name[:2] for name in header[2:]} != {"p_"}:
            raise InputError(
                f"{out}: exists, and holds more than predictions. Move it, or choose another --out."
            )


def _what_was_done(application: Application) -> str:
    model, calls = application.model, application.predicted.classes
    counts = Counter(model.classes[call] for call in calls if call != NO_CALL)
    prefix = model.about.get("class_prefix", "")
    return (
        f"Applied the {model.about['method']} model of {model.about['dataset']}, which uses "
        f"{counted(len(model.panel), 'gene')}, to {counted(len(calls), 'sample')}: "
        f"{', '.join(f'{counts[name]} {prefix}{name}' for name in model.classes)}."
    )


def _against_labels(application: Application, options: argparse.Namespace) -> str:
    """Samples with no label still get their call, and still count towards any standardising."""
    model, predicted = application.model, application.predicted
    source, labels = (
        Path(options.expression).expanduser(),
        options.labels and Path(options.labels).expanduser(),
    )
    labelled, rows = read_new_labels(
        application.samples, application.facts, source, labels, options.label_column, model.classes
    )
    labelled = with_classes(labelled, model.classes, str(labels or source))
    result = scored(
        model, labelled, predicted._replace(classes=predicted.classes[rows], scores=predicted.scores[rows])
    )
    right = sum(
        call != NO_CALL and model.classes[call] == label
        for call, label in zip(predicted.classes[rows], labelled.classes or [], strict=True)
    )
    figures = (
        f"{METRIC_NAMES[name]} {rounded_interval(name, result.scores[name])}"
        for name in SHOWN_METRICS
        if result.scores
    )
    summary = f"Called right: {right} of {counted(len(rows), 'labelled sample')}."
    return f"{summary} With 95% intervals: {', '.join(figures)}." if result.scores else summary
