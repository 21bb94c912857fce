"""Discovery's consensus k-means and NMF against ConsensusClusterPlus, cNMF and R's NMF."""

import contextlib
import io
import math
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from benchmarks.data import real_samples
from benchmarks.harness import Row
from genesieve.config.discovery import N_GENES, QUICK_METHODS, discovery_experiment
from genesieve.data.dataset import Dataset
from genesieve.evaluation.splits import Splits
from genesieve.methods.nmf.family import NMF
from genesieve.tasks.discovery.cohort import Cohort
from genesieve.tasks.discovery.consensus import consensus_clusters, consensus_matrix
from genesieve.tasks.discovery.fitting import fit_and_store
from genesieve.tasks.discovery.stored import ClusterFolder, joined

KS, RESAMPLES = range(2, 8), 100
NMF_RESAMPLES, CNMF_RUNS, R_RUNS = 25, 10, 2
"""NMF is timed on so many runs at each k, and scaled to `RESAMPLES`."""
TOLERANCES = (1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9)


def run(mirror: Path | None) -> Iterator[Row]:
    raw = dataset_of(real_samples(mirror))
    dataset = dataset_of(Cohort.of(raw, ("log2", {"top_variance": N_GENES})).X)
    setting = f"k from {KS[0]} to {KS[-1]}, {RESAMPLES} resamples, {N_GENES:,} × {len(dataset.samples)}"
    yield from kmeans_rows(dataset, f"Consensus k-means, {setting}")
    yield from nmf_rows(dataset, setting)


def dataset_of(X: Any) -> Dataset:
    return Dataset(X, [f"s{i}" for i in range(X.shape[0])], [f"g{j}" for j in range(X.shape[1])])


def consensus_seconds(dataset: Dataset, method: dict[str, Any], resamples: int) -> float:
    """The fit job, and then each k's consensus matrix and its clusters."""
    experiment = discovery_experiment(method, KS, steps=(), repeats=resamples)
    with tempfile.TemporaryDirectory() as path:
        start, folder = time.process_time(), ClusterFolder(Path(path))
        fit_and_store(dataset, [(experiment, range(experiment.n_fits), folder)])
        parts = folder.load()
        for k, runs in zip(KS, joined(parts, experiment)[0], strict=True):
            consensus_clusters(consensus_matrix(runs), k)
        taken = time.process_time() - start
    if faults := [fault for part in parts for fault in (part.not_applicable, *part.errors) if fault]:
        raise RuntimeError(faults[0])
    return taken


def kmeans_rows(dataset: Dataset, work: str) -> Iterator[Row]:
    # The first call loads the compiled loops.
    ours = min(consensus_seconds(dataset, QUICK_METHODS["kmeans"], RESAMPLES) for _ in range(4))
    for algorithm, name, target in (("km", "k-means", 50), ("hc", "default, hierarchical clustering", 5)):
        against = f"ConsensusClusterPlus with its {name} (no plots)"
        if (printed := in_r("ConsensusClusterPlus", algorithm, dataset.matrix, RESAMPLES)) is None:
            yield Row(work, against, "not run: it is not installed", math.nan)
        else:
            theirs = printed.item()
            yield Row(work, against, f"{ours:.3f} s against {theirs:.2f} s", theirs / ours, target)


def nmf_rows(dataset: Dataset, setting: str) -> Iterator[Row]:
    """Each peer restarts on one resample and stops by its own defaults. Its consensus step is not timed.

    Discovery stops sooner than the peers, so it is also timed at the loosest tolerance that has their error.
    """
    experiment = discovery_experiment(QUICK_METHODS["NMF"], KS, repeats=1)
    X = np.asarray(dataset.matrix[Splits.of(dataset, experiment).rows[0].train])
    peers = (
        (f"cNMF ({CNMF_RUNS} runs at each k, scaled)", cnmf_fits(X), 10),
        (f"R's NMF, squared loss ({R_RUNS} runs at each k, scaled)", in_r("NMF", "lee", X, R_RUNS), 100),
    )
    usual = QUICK_METHODS["NMF"]["params"]
    stricter = [usual | {"tol": tolerance, "max_iter": 1000} for tolerance in TOLERANCES]
    consensus_seconds(dataset, QUICK_METHODS["NMF"], 1)

    def row(work: str, against: str, fits: np.ndarray, params: dict[str, Any], target: int | None) -> Row:
        method = QUICK_METHODS["NMF"] | {"params": params}
        ours = consensus_seconds(dataset, method, NMF_RESAMPLES) * RESAMPLES / NMF_RESAMPLES
        theirs = fits[:, 0].mean() * len(KS) * RESAMPLES
        measured = (
            f"{ours:.1f} s ({NMF_RESAMPLES} resamples, scaled; tol = {params['tol']:g}) against "
            f"{theirs:,.0f} s; squared error {excess_error(X, params, fits):+z.3%}"
        )
        return Row(work, against, measured, theirs / ours, target)

    for against, fits, target in peers:
        work = f"Consensus NMF to the same error, {setting}"
        if fits is None:
            yield Row(work, against, "not run: it is not installed", math.nan)
            continue
        if matched := next((params for params in stricter if excess_error(X, params, fits) <= 0), None):
            yield row(work, against, fits, matched, target)
        else:
            yield Row(work, against, f"not reached: {excess_error(X, stricter[-1], fits):+.1e}", 0, target)
        yield row(f"Consensus NMF as `discover` stops it, {setting}", against, fits, usual, None)


def excess_error(X: np.ndarray, params: dict[str, Any], fits: np.ndarray) -> float:
    """By what share our error exceeds the peer's. It is the median, as some runs end in other optima."""
    seeds = range(len(fits) // len(KS))
    models = (NMF(random_state=seed).set_params(**params | {"n_components": k}) for k in KS for seed in seeds)
    return float(np.median([model.fit(X).objective_[-1] for model in models] / fits[:, 1]) - 1)


def in_r(package: str, algorithm: str, X: Any, runs: int) -> np.ndarray | None:
    """What consensus.R prints, or None where the package is not installed."""
    check = ["Rscript", "-e", f"library({package})"]
    if not shutil.which("Rscript") or subprocess.run(check, capture_output=True).returncode:
        return None
    with tempfile.TemporaryDirectory() as folder:
        X.tofile(data := Path(folder, "matrix"))
        words = Path(__file__).with_suffix(".R"), algorithm, data, X.shape[1], KS[-1], runs
        return np.loadtxt(subprocess.check_output(["Rscript", *map(str, words)]).splitlines())


def cnmf_fits(X: np.ndarray) -> np.ndarray | None:
    """Each run's seconds (the mean of all) and squared error, by k. None where cNMF is not installed."""
    if not find_spec("cnmf"):
        return None
    from anndata import AnnData
    from cnmf import cNMF

    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.redirect_stdout(io.StringIO()),
        pd.option_context("future.infer_string", False),  # anndata cannot write pandas 3's strings
    ):
        # Its `prepare` would rescale the genes, and the errors would then be of another matrix.
        peer = cNMF(folder, "peer")
        peer.save_norm_counts(AnnData(X))
        peer.save_nmf_iter_params(*peer.get_nmf_iter_params(KS, CNMF_RUNS, 0, beta_loss="frobenius"))
        start = time.process_time()
        peer.factorize()
        each = (time.process_time() - start) / (len(KS) * CNMF_RUNS)
        spectra = [H for k in KS for H in np.split(peer.combine_nmf(k).to_numpy(), CNMF_RUNS)]
    # It keeps one factor only, so the samples get their best weights.
    return np.array([(each, sum(nnls(H.T, sample)[1] ** 2 for sample in X)) for H in spectra])
