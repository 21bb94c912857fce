"""What `genesieve predict` writes and says."""

import argparse
from collections import Counter
from pathlib import Path

from genesieve.cli.calls_file import refuse_unsuitable, write_calls
from genesieve.data.read import read_new_labels
from genesieve.data.sharing import with_classes
from genesieve.errors import counted
from genesieve.prediction.apply import Application, apply
from genesieve.prediction.calls import NO_CALL
from genesieve.prediction.validation import scored
from genesieve.report.words import METRIC_NAMES, rounded_interval, wrapped

SHOWN_METRICS = ("balanced_accuracy", "accuracy", "auc", "sensitivity", "specificity", "mcc")


def run_prediction(options: argparse.Namespace) -> None:
    out = Path(options.out).expanduser()
    refuse_unsuitable(out, [options.results, options.expression, options.labels, options.probe_map])
    keys = "method", "probe_map", "scale", "genes_in", "layer", "code_dir", "mirror"
    application = apply(options.results, options.expression, **{key: getattr(options, key) for key in keys})
    lines = [_what_was_done(application), *application.notes]
    if options.labels or options.label_column:
        lines.append(_against_labels(application, options))
    if kept := write_calls(out, application.table):
        lines.append(f"The earlier calls on these samples differ, and are kept as {kept}.")
    print(f"{wrapped(lines)}Calls and probabilities: {out}")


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
    labelled, rows = read_new_labels(application.samples, source, labels, options.label_column, model.classes)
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
