"""The `genesieve` command. Each command imports what it needs, so that `--help` answers at once."""

import argparse
import io
import sys
from pathlib import Path
from typing import Any

from genesieve import __version__
from genesieve.data.urls import URL, without_secrets
from genesieve.errors import InputError, counted

CONFIG_HELP = "a config file, or example (the default), papers, leaderboard or validation"
OTHER_OPTIONS = "Other options go to Snakemake, such as --cores 4, --dry-run or --profile slurm."


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the locale cannot spell
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    if rest and options.command not in (_run, _compare, _discover):
        parser.error(f"unrecognized arguments: {without_secrets(' '.join(rest))}")
    try:
        return options.command(options, rest)
    except InputError as error:
        print(f"genesieve: {error}", file=sys.stderr)
    except OSError as error:
        print(f"genesieve: {error.filename or 'error'}: {error.strerror or error}", file=sys.stderr)
    except KeyboardInterrupt:
        print("\ngenesieve: stopped. The same command carries on from here.", file=sys.stderr)
        return 130
    return 2


def option_names(command: str) -> list[str]:
    """The options of `compare` or `discover`, as Python spells them."""
    options = vars(_parser().parse_args([command, "EXPRESSION"]))
    return [name for name in options if name not in ("command", "expression", "settings")]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="genesieve", description="Benchmark gene selection and sample clustering on expression data."
    )
    parser.add_argument("--version", action="version", version=f"genesieve {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, command: Any, summary: str, **more: Any) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False, **more)
        sub.set_defaults(command=command)
        return sub

    run = add(
        "run",
        _run,
        "run a config's studies and write their tables and report",
        usage="genesieve run [CONFIG] [options] [Snakemake options]",
        epilog=f"CONFIG is {CONFIG_HELP}. {OTHER_OPTIONS}",
    )
    fetch = add("fetch", _fetch, "download all that a config needs, so that it can run offline")
    fetch.add_argument("config", metavar="CONFIG", help=CONFIG_HELP, nargs="?", default="example")
    inspect = add("inspect", _inspect, "show what is read from an expression file")
    compare = add("compare", _compare, "compare methods on your own data", epilog=OTHER_OPTIONS)
    discover = add("discover", _discover, "find subtypes in data with no labels", epilog=OTHER_OPTIONS)

    predict = add("predict", _predict, "apply a saved model to new samples")
    predict.add_argument("results", metavar="RESULTS", help="an output folder, or one model file")

    for sub in (inspect, compare, discover, predict):
        sub.add_argument(
            "expression",
            metavar="EXPRESSION",
            help="a table, xlsx, GCT, GEO series matrix, h5ad or 10x output",
        )
        sub.add_argument("--label-column", metavar="NAME", help="the column of classes, if there is a choice")
        sub.add_argument("--genes-in", choices=["rows", "columns"], help="default: settled by the ids")
        sub.add_argument("--layer", metavar="NAME", help="an h5ad file's layer, or raw; default: X")
    for sub in (inspect, compare, predict):
        sub.add_argument("--labels", metavar="FILE", help="a table of sample ids and classes, or a CLS file")
    for sub in (compare, discover, predict):
        sub.add_argument("--probe-map", metavar="FILE", help="a table of probe ids and gene symbols")
    for sub in (inspect, compare):
        sub.add_argument("--classes", metavar="A,B", help="keep only these classes")
    for sub in (inspect, discover):
        sub.add_argument(
            "--annotations", metavar="FILE", help="a table of clinical facts, to compare subtypes with"
        )
        sub.add_argument(
            "--survival",
            metavar="TIME,EVENT",
            action="append",
            help="the columns of a survival endpoint; may be repeated",
        )
    for sub in (inspect, compare, discover):
        sub.add_argument("--group-column", metavar="NAME", help="such as the patient; a group is never split")
        sub.add_argument(
            "--batch-column", metavar="NAME", help="such as the plate, or none; default: by name"
        )
    compare.add_argument("--task", choices=["clustering", "classification"], help="default: both")
    compare.add_argument("--methods", metavar="A,B", help="default: a quick set; baselines are always added")
    compare.add_argument(
        "--repeats", metavar="N", type=int, help="draws of the folds; default: 10, or fewer on large data"
    )
    compare.add_argument(
        "--metric",
        metavar="NAME",
        help="what tunes and ranks: balanced_accuracy (the default), accuracy or auc",
    )
    compare.add_argument("--max-genes", metavar="N", type=int, help="the largest panel to recommend")
    compare.add_argument(
        "--validate-on",
        nargs=2,
        metavar=("EXPRESSION", "LABELS"),
        action="append",
        default=[],
        help="another cohort to test the models on; may be repeated",
    )
    discover.add_argument("--k", metavar="2-8", help="the numbers of subtypes to try; default: 2-8")
    discover.add_argument("--methods", metavar="A,B", help="default: kmeans, NMF and Ward")
    discover.add_argument("--repeats", metavar="N", type=int, help="resamples for each method; default: 50")
    predict.add_argument("--out", metavar="FILE", required=True, help="the .tsv or .csv file to write")
    predict.add_argument("--method", metavar="NAME", help="default: the recommended one")
    predict.add_argument(
        "--scale",
        choices=["auto", "same", "own"],
        default="auto",
        help="own: standardise the cohort, which assumes the training mix of classes; same: convert no unit",
    )
    predict.add_argument(
        "--code-dir", metavar="DIR", help="let the model run your own methods' code, from here"
    )
    for sub in (run, fetch):
        sub.add_argument("--study", metavar="NAME", action="append", dest="only", help="only this study")
    for sub in (run, fetch, compare, discover, predict):
        sub.add_argument("--mirror", metavar="DIR", help="look for source files here first")
    for sub in (run, compare, discover):
        sub.add_argument("--outdir", metavar="DIR", help="default: results/<name>")
        sub.add_argument("--offline", action="store_true", help="download nothing; use what is on disk")
        sub.add_argument(
            "--config", "-C", nargs="+", metavar="KEY=VALUE", dest="settings", help="as in seed=1"
        )
    run.add_argument("--configfile", help=argparse.SUPPRESS)
    return parser


def _config(name: str, options: argparse.Namespace) -> dict[str, Any]:
    from genesieve.config.loading import read_config

    return read_config(name) | _settings(options)


def _settings(options: argparse.Namespace) -> dict[str, Any]:
    """The top-level keys of a config that the options set."""
    from genesieve.config.loading import parse_yaml

    config: dict[str, Any] = {}
    for setting in getattr(options, "settings", None) or []:
        config |= parse_yaml(
            setting.replace("=", ": ", 1), f"--config {without_secrets(setting).partition('=')[0]}"
        )
    for key in ("outdir", "mirror"):
        if getattr(options, key, None):
            config[key] = str(Path(getattr(options, key)).expanduser().resolve())
    return config | {key: value for key in ("only", "offline") if (value := getattr(options, key, None))}


def _run(options: argparse.Namespace, rest: list[str]) -> int:
    from genesieve.cli.launch import launch
    from genesieve.config.loading import BUNDLED

    # Not a positional of argparse's, which would take the 4 of Snakemake's `--cores 4` for the config.
    for at, word in enumerate(rest):
        is_file = word.endswith((".yaml", ".yml", ".json")) and not rest[at - 1].endswith("profile")
        if not word.startswith("-") and (at == 0 or word in BUNDLED or is_file):
            return launch(_config(word, options), rest[:at] + rest[at + 1 :])
    return launch(_config(options.configfile or "example", options), rest)


def _fetch(options: argparse.Namespace, _: list[str]) -> int:
    from genesieve.cli.launch import fetch

    failures = fetch(_config(options.config, options))
    print(f"{counted(len(failures), 'file')} could not be had." if failures else "Every file is on disk.")
    return 1 if failures else 0


def _refuse_urls(*paths: str | None) -> None:
    if any(URL.match(path or "") for path in paths):
        raise InputError("This command reads files on disk. Download them, or put the URLs into a config.")


def _read_options(options: argparse.Namespace) -> dict[str, Any]:
    from genesieve.config.datasets import READ_OPTIONS, survival_pair

    keys = ("expression", "labels", "annotations", *READ_OPTIONS)
    given = {key: value for key in keys if (value := getattr(options, key, None))}
    if "survival" in given:
        given["survival"] = [survival_pair(pair, "--survival") for pair in given["survival"]]
    cohorts = getattr(options, "validate_on", [])
    _refuse_urls(*map(given.get, keys[:3]), *(path for cohort in cohorts for path in cohort))
    return given


def _given(options: argparse.Namespace, *keys: str) -> dict[str, Any]:
    return {key: value for key in keys if (value := getattr(options, key)) is not None}


def _methods(options: argparse.Namespace) -> list[str]:
    return [name.strip() for name in (options.methods or "").split(",") if name.strip()]


def _classes(options: argparse.Namespace) -> list[str]:
    from genesieve.config.datasets import split_names

    classes = list(dict.fromkeys(split_names(options.classes or "")))
    if options.classes is not None and len(classes) < 2:
        raise InputError("--classes takes two or more classes, as in --classes tumour,normal.")
    return classes


def _inspect(options: argparse.Namespace, _: list[str]) -> int:
    from genesieve.data.describe import describe
    from genesieve.data.labels import keep_classes
    from genesieve.data.read import read_dataset

    dataset = read_dataset(**_read_options(options))
    if classes := _classes(options):
        dataset = keep_classes(dataset, classes, "--classes")
    print(describe(dataset))
    return 0


def _compare(options: argparse.Namespace, rest: list[str]) -> int:
    from genesieve.cli.compare import Request, comparison
    from genesieve.cli.own_data import run_analysis

    methods, settings = _methods(options), _given(options, "repeats", "metric", "max_genes")
    asked = Request(
        _read_options(options),
        options.task,
        methods,
        settings,
        options.probe_map,
        options.validate_on,
        _classes(options),
    )
    return run_analysis(comparison(asked), _settings(options), rest)


def _discover(options: argparse.Namespace, rest: list[str]) -> int:
    from genesieve.cli.discover import discovery
    from genesieve.cli.own_data import run_analysis

    settings = _given(options, "k", "repeats")
    analysis = discovery(_read_options(options), _methods(options), settings, options.probe_map)
    return run_analysis(analysis, _settings(options), rest)


def _predict(options: argparse.Namespace, _: list[str]) -> int:
    from genesieve.cli.predict import run_prediction

    _refuse_urls(options.expression, options.labels)
    run_prediction(options)
    return 0
