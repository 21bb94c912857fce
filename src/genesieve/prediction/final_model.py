"""A final model: its file, and its calls on new samples."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from genesieve import __version__
from genesieve.data.dataset import Dataset
from genesieve.data.matching import Genes, gathered, matches
from genesieve.data.matrices import Matrix, dense
from genesieve.data.scale import on_log_scale
from genesieve.data.steps import OPERATIONS
from genesieve.errors import InputError, counted, first_few
from genesieve.evaluation.calibration import log_probabilities
from genesieve.files import write_text
from genesieve.prediction.classifiers import Stored, class_scores
from genesieve.prediction.platform import strangeness

FORMAT, VERSION = "genesieve model", 1
SMALLEST_COHORT = 20
"""Fewer samples do not fix a gene's mean well enough to be standardised on their own."""
WHOLE_SAMPLE_STEPS = ("cpm", "median_ratio", "standardize_samples")
NO_CALL = -1
Scale = Literal["auto", "same", "own"]


class _Unlike(Exception):
    """Why the training samples' preprocessing does not suit the new ones."""


class Predicted(NamedTuple):
    classes: np.ndarray
    """Indices into the model's classes, or `NO_CALL`."""
    scores: np.ndarray
    probabilities: np.ndarray
    """Samples × classes; NaN where there is no call."""
    standardised: bool
    notes: list[str]


@dataclass(frozen=True)
class FinalModel:
    content: Stored

    @classmethod
    def of(cls, exported: Stored, genes: Genes, sharpness: float = 1.0, **about: Any) -> "FinalModel":
        header = {"format": FORMAT, "version": VERSION, "about": about | {"genesieve": __version__}}
        return cls(header | exported | {"genes": genes.ids, "symbols": genes.symbols, "sharpness": sharpness})

    @classmethod
    def load(cls, path: Path) -> "FinalModel":
        try:
            content = json.loads(path.read_bytes())
        except ValueError:
            content = None
        if not isinstance(content, dict) or content.get("format") != FORMAT:
            raise InputError(
                f"{path}: is not a genesieve model, or is damaged. Give an output folder, or a file from "
                "its models/."
            )
        if content.get("version") != VERSION:
            raise InputError(
                f"{path}: has format version {content.get('version')}, and this release reads {VERSION}. "
                "Upgrade genesieve."
            )
        return cls(content)

    def save(self, path: str | os.PathLike[str]) -> None:
        lines = (
            f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}"
            for key, value in self.content.items()
        )
        write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")

    @property
    def classes(self) -> list[str]:
        return self.content["classes"]

    @property
    def about(self) -> dict[str, Any]:
        return self.content["about"]

    @property
    def genes(self) -> Genes:
        """All that it was trained on."""
        return Genes(self.content["genes"], self.content["symbols"])

    @property
    def panel(self) -> np.ndarray:
        """The genes that a call depends on, as indices into `genes`."""
        return np.array(self.content["kept"], dtype=int)[self.content["panel"]]

    @property
    def holds_training_values(self) -> bool:
        return self.content["stages"][0]["kind"] == "refitted"

    def predict(self, samples: Dataset, genes: Genes, scale: Scale = "auto") -> Predicted:
        """`genes` are the samples'. `scale` can say whether they are like the training ones."""
        found = matches(self.genes, genes)
        self._refuse_missing(found, genes)
        measured, raw = np.array(list(map(bool, found))), gathered(samples.matrix, found)
        unlike, no_call = "", np.zeros(len(samples.samples), dtype=bool)
        try:
            if scale == "own":
                raise _Unlike("that was asked for")
            X = self._as_trained(raw, measured)
            together, alone = strangeness(self.content["platform"], X, measured[self.content["kept"]])
            if scale == "auto" and together:
                raise _Unlike("their values are on another platform or scale than the training samples'")
            values, no_call = dense(X[:, self.content["panel"]]), alone & (scale == "auto")
        except _Unlike as reason:
            if scale == "same":
                raise InputError(f"The samples cannot be taken as they are: {reason}.") from None
            unlike = f"since {reason}"
            values = self._on_their_own(samples, found, unlike)
        gaps = np.isnan(dense(raw[:, self.panel]))
        no_call |= gaps.sum(axis=1) > gaps.shape[1] / 2

        scores = self._scores(values)
        probabilities = np.exp(log_probabilities(scores, self.content["sharpness"]))
        probabilities[no_call] = np.nan
        notes = self._notes(samples, found, genes, unlike, no_call, gaps[~no_call])
        return Predicted(
            np.where(no_call, NO_CALL, scores.argmax(axis=1)), scores, probabilities, bool(unlike), notes
        )

    def _scores(self, values: np.ndarray) -> np.ndarray:
        if not self.holds_training_values:
            return class_scores(self.content["stages"], values)
        from genesieve.prediction.refitting import refitted_scores  # loads scikit-learn

        return refitted_scores(values, **self.content["stages"][0])

    def _refuse_missing(self, found: list[list[int]], genes: Genes) -> None:
        if missing := [self._name(gene) for gene in self.panel if not found[gene]]:
            raise InputError(
                f"The data lack {len(missing):,} of the model's {counted(len(self.panel), 'gene')}: "
                f"{first_few(missing, 50)}. Their own ids are like {', '.join(genes.ids[:3])}. If those are "
                "probes, give --probe-map. Otherwise train again on the genes that both have: give `compare` "
                "these data as --validate-on, or list the shared genes under the step keep_genes."
            )

    def _name(self, gene: int) -> str:
        own, symbol = self.genes.ids[gene], self.genes.symbols[gene]
        return f"{own} ({symbol})" if symbol and symbol not in own else own

    def _as_trained(self, raw: Matrix, measured: np.ndarray) -> Matrix:
        """Each sample preprocessed as the training ones were. Raises `_Unlike` if that cannot be."""
        steps = [
            (name, {key: _array(value) for key, value in own.items()}) for name, own in self.content["steps"]
        ]
        X, means = raw.copy(), steps[0][1]["means"]
        whole = next((name for name, _ in steps if name in WHOLE_SAMPLE_STEPS), None)
        if whole and not measured.all():
            if np.abs(means[measured]).sum() < np.abs(means).sum() / 2:
                raise _Unlike(f"they have too few of the training genes for its step {whole}")
            # The absent genes are as in the mean training sample, at this one's depth.
            X = dense(X)
            depths = np.nansum(X, axis=1) / ((measured & ~np.isnan(X)) @ means)
            X[:, ~measured] = np.outer(1 if whole == "standardize_samples" else depths, means[~measured])
        try:
            for name, learnt in steps:
                X = OPERATIONS[name].apply(X, **learnt)
        except InputError:
            raise _Unlike("they have negative values, unlike the training samples") from None
        return X

    def _on_their_own(self, samples: Dataset, found: list[list[int]], reason: str) -> np.ndarray:
        """The panel, with each gene's mean and deviation over these samples made the training ones."""
        if len(samples.samples) < SMALLEST_COHORT:
            raise InputError(
                f"The samples must be standardised on their own, {reason}. That takes {SMALLEST_COHORT} or "
                f"more, of all classes, and there are {len(samples.samples)}. Add samples, or put these on "
                "the training scale with all their genes. If they are on it after all, give --scale same."
            )
        values = dense(gathered(on_log_scale(samples), [found[gene] for gene in self.panel]))
        spreads = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), np.inf)
        return (values - values.mean(axis=0)) / spreads * self.content["deviations"] + self.content["means"]

    def _notes(
        self,
        samples: Dataset,
        found: list[list[int]],
        genes: Genes,
        unlike: str,
        no_call: np.ndarray,
        gaps: np.ndarray,
    ) -> list[str]:
        notes, sizes = [], np.array(self.content["class_sizes"])
        if unlike:
            mix = ", ".join(
                f"{share:.0%} {name}" for name, share in zip(self.classes, sizes / sizes.sum(), strict=True)
            )
            notes.append(
                f"The cohort was standardised on its own, {unlike}. A call then depends on the other "
                f"samples, and assumes a mix of classes near the training one: {mix}. With one class only, "
                "the calls are wrong."
            )
        if by_symbol := [gene for gene in self.panel if genes.ids[found[gene][0]] != self.genes.ids[gene]]:
            pairs = [
                f"{self._name(gene)} as {' + '.join(genes.ids[own] for own in found[gene])}"
                for gene in by_symbol
            ]
            notes.append(f"Found {counted(len(by_symbol), 'gene')} under another id: {first_few(pairs, 5)}.")
        if gaps.any():
            notes.append(
                f"Took the gene's mean for {counted(int(gaps.sum()), 'missing value')} of the model's genes."
            )
        if no_call.any():
            names = first_few([samples.samples[row] for row in np.flatnonzero(no_call)], 20)
            notes.append(
                f"No call for {counted(int(no_call.sum()), 'sample')} unlike any training sample, or with "
                f"most of the model's genes missing: {names}."
            )
        return notes


def _array(value: Any) -> Any:
    return np.array(value) if isinstance(value, list) else value
