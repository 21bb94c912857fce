"""How well discovery works: on data with no subtypes, and on real cohorts with their labels hidden.

    python tools/show_discovery.py PREPARED SOURCES CACHE [--only none,three,acc,leaderboard,seeds]

PREPARED is work/data/ of a run of the leaderboard, SOURCES has sysdata.rda and tcga_surv.rda, and CACHE keeps
the results of ConsensusClusterPlus.
"""

import argparse
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score
from structureless import KINDS

from genesieve.config.discovery import QUICK_METHODS, STEPS, discovery_experiment
from genesieve.config.loading import read_config
from genesieve.config.schema import checked
from genesieve.config.studies import studies_of
from genesieve.data.dataset import Dataset
from genesieve.data.matrices import dense, narrowed
from genesieve.data.r_files import fields, numbers, read_r, texts
from genesieve.data.scale import suggest_preprocessing
from genesieve.data.step_names import Step
from genesieve.evaluation.cluster_limits import checked_ks
from genesieve.tasks.discovery.cohort import Cohort
from genesieve.tasks.discovery.evidence import choose, weigh
from genesieve.tasks.discovery.fitting import fit_batch
from genesieve.tasks.discovery.result import Discovery
from genesieve.tasks.discovery.subtypes import discover
from genesieve.tasks.discovery.survival import survival

COHORTS = studies_of(checked(read_config("leaderboard")), {})["clustering"].datasets
# The rule for k and its thresholds were chosen on the first half, and on simulations from it.
HALVES = {"design": list(COHORTS)[1::2], "held out": list(COHORTS)[::2]}
RIVALS = {"CCP hc": "hc", "CCP km": "km"}


def load(prepared: Path, name: str) -> Dataset:
    """Of several files, the one with fewest samples, since the leaderboard subsamples pbmc."""
    return min(map(Dataset.load, prepared.glob(f"{name}-*.npz")), key=lambda dataset: len(dataset.samples))


def found_in(
    dataset: Dataset, steps: Sequence[Step], ks: Sequence[int] | None = None, seed: int = 0
) -> Discovery:
    unlabelled = replace(dataset, classes=None)
    experiments = {
        name: discovery_experiment(method, ks, steps=tuple(steps), seed=seed)
        for name, method in QUICK_METHODS.items()
    }
    fits = fit_batch(unlabelled, [(own, range(own.n_fits)) for own in experiments.values()])
    return discover(unlabelled, experiments, dict(zip(experiments, fits, strict=True)))


def show_none(paths: argparse.Namespace) -> Iterator[str]:
    """Each kind of structureless data, once from each held-out cohort's covariance."""
    cohorts = [Cohort.of(load(paths.prepared, name), COHORTS[name].steps) for name in HALVES["held out"]]
    random, right = np.random.default_rng(0), 0
    for kind in KINDS:
        wrong = []
        for name, cohort in zip(HALVES["held out"], cohorts, strict=True):
            dataset = kind(dense(cohort.X), random)
            if choose(weigh(Cohort.of(dataset, STEPS)), checked_ks(dataset, None)).k > 1:
                wrong.append(name)
        right += len(cohorts) - len(wrong)
        yield f"{kind.__name__}: no subtypes in {len(cohorts) - len(wrong)} of {len(cohorts)}; wrong: {wrong}"
    yield f"all: {right} of {len(KINDS) * len(cohorts)}"


def as_users_own(dataset: Dataset) -> Dataset:
    """With the preprocessing that a user's file of these values would get."""
    return replace(dataset, suggested_steps=suggest_preprocessing(dataset)[0])


def show_three(paths: argparse.Namespace) -> Iterator[str]:
    dataset = as_users_own(load(paths.prepared, "acc_chol_ucs"))
    for steps in (STEPS, COHORTS["acc_chol_ucs"].steps):
        found = found_in(dataset, steps)
        ari = adjusted_rand_score(dataset.y, found.subtypes)
        yield f"{dataset.spelt_out(steps)}: {found.choice}, {found.finding}, ARI {ari:.3f}"
        usual = np.array([np.bincount(dataset.y[found.subtypes == own]).argmax() for own in found.subtypes])
        yield f"misplaced: {[dataset.samples[row] for row in np.flatnonzero(usual != dataset.y)]}"


def show_acc(paths: argparse.Namespace) -> Iterator[str]:
    dataset = as_users_own(load(paths.prepared, "tcga_ACC"))
    for ks in (None, [2]):
        found = found_in(dataset, STEPS, ks)
        yield f"k asked for: {ks or 'the default'}. {found.choice}, {found.finding}"
        yield from _against_published(paths, dataset, found)


def _against_published(paths: argparse.Namespace, dataset: Dataset, found: Discovery) -> Iterator[str]:
    published = fields(read_r(paths.sources / "sysdata.rda")["acc.subtype"])
    group_of = dict(zip(texts(published["patient"]), texts(published["C1A.C1B"]), strict=True))
    groups = np.array([group_of.get(sample[:12], "") for sample in dataset.samples])
    for group in ("C1A", "C1B"):
        yield f"{group} by subtype: {np.bincount(found.subtypes[groups == group], minlength=found.k + 1)[1:]}"
    yield f"ARI {adjusted_rand_score(groups[groups != ''], found.subtypes[groups != '']):.3f}"

    table = fields(read_r(paths.sources / "tcga_surv.rda")["tcga_surv"])
    row_of = {sample: row for row, sample in enumerate(texts(table["sample"]))}
    rows = [row_of.get(sample[:15], -1) for sample in dataset.samples]
    columns = {name: list(map(str, np.r_[numbers(table[name]), np.nan][rows])) for name in ("OS", "OS.time")}
    known = {name: np.where(groups == "", "", cells).tolist() for name, cells in columns.items()}
    for title, own, subtypes in (("ours", columns, found.subtypes), ("published", known, groups == "C1B")):
        for result in survival(own, subtypes, dataset.group_codes):
            deaths = ", ".join(f"{curve.n_events} of {curve.n}" for curve in result.curves)
            yield f"{title}: deaths {deaths}; log-rank p {result.p:.1e}"


def rival_clusters(cohort: Cohort, algorithm: str, stored: Path) -> np.ndarray:
    if not stored.exists():
        X = dense(cohort.X)
        # Its manual centres each gene on its median. k-means needs only the distances, and is faster so.
        values = narrowed(X) if algorithm == "km" else X - np.median(X, axis=0)
        np.savetxt(table := stored.with_suffix(".tsv"), values, fmt="%.6g")
        script = Path(__file__).with_name("consensus_cluster_plus.R")
        subprocess.run(["Rscript", script, algorithm, table, stored], check=True, cwd=stored.parent)
        table.unlink()
    return np.loadtxt(stored, dtype=int)


def show_leaderboard(paths: argparse.Namespace) -> Iterator[str]:
    for half, names in HALVES.items():
        scores: dict[str, list[tuple[bool, float]]] = {tool: [] for tool in ("genesieve", *RIVALS)}
        for name in names:
            dataset, steps = load(paths.prepared, name), COHORTS[name].steps
            cohort = Cohort.of(dataset, steps)
            # The fits at one k do not depend on the others, so only the chosen one is needed.
            choice = choose(weigh(cohort), checked_ks(dataset, None))
            found = found_in(dataset, steps, [choice.best_tried])
            clusters = {"genesieve": found.subtypes}
            for tool, algorithm in RIVALS.items():
                stored = paths.cache / f"{name}-{dataset.checksum[:8]}-{algorithm}.txt"
                clusters[tool] = rival_clusters(cohort, algorithm, stored)
            line = f"{name:16} classes {dataset.n_classes:2}"
            for tool, own in clusters.items():
                k, ari = len(set(own)), adjusted_rand_score(dataset.y, own)
                scores[tool].append((k == dataset.n_classes, ari))
                line += f" | {tool} k {k} ARI {ari:5.2f}"
            yield f"{line} | runner-up {choice.runner_up}, {found.finding}"
        for tool, rows in scores.items():
            right, ari = np.mean(rows, axis=0)
            yield f"{half}, {tool}: k right in {right * len(rows):.0f} of {len(rows)}, mean ARI {ari:.3f}"


def show_seeds(paths: argparse.Namespace) -> Iterator[str]:
    """A study's seed cannot move k. This asks whether other references would."""
    same = named = 0
    for name in COHORTS:
        dataset = load(paths.prepared, name)
        cohort, ks = Cohort.of(dataset, COHORTS[name].steps), checked_ks(dataset, None)
        first, again = (choose(weigh(cohort, seed=seed), ks) for seed in (0, 1))
        same, named = same + (again.k == first.k), named + (again.k == first.runner_up)
        if again.k != first.k:
            yield f"{name}: {first} became {again.k}"
    yield f"of {len(COHORTS)}, the same k in {same}, and the runner-up in {named}"


SHOWS = {
    "none": show_none,
    "three": show_three,
    "acc": show_acc,
    "leaderboard": show_leaderboard,
    "seeds": show_seeds,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for argument in ("prepared", "sources", "cache"):
        parser.add_argument(argument, type=lambda text: Path(text).resolve())
    parser.add_argument("--only", default=",".join(SHOWS))
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    for title in arguments.only.split(","):
        print(f"## {title}")
        for text in SHOWS[title](arguments):
            print(text, flush=True)
