"""A final model: its file, and its calls on new samples."""

import json
import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from genesieve import __version__
from genesieve.data.dataset import Dataset
from genesieve.data.matching import Genes, gathered, matches, stem
from genesieve.data.matrices import dense
from genesieve.errors import InputError, counted, first_few
from genesieve.evaluation.calibration import log_probabilities
from genesieve.files import write_text
from genesieve.prediction.classifiers import Stored, class_scores
from genesieve.prediction.platform import FEW_GENES, strangeness
from genesieve.prediction.preparation import (
    Scale,
    Unlike,
    as_trained,
    blank_samples,
    like_training,
    on_their_own,
)

FORMAT, VERSION = "genesieve model", 1
REFITTED_KEYS = {"kind", "task", "estimator", "classifier", "point", "restarts", "seed", "values", "labels"}
NO_CALL = -1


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
    def of(cls, exported: Stored, genes: Genes, sharpness: float = 1.0, **about: Any) -> FinalModel:
        header = {"format": FORMAT, "version": VERSION, "about": about | {"genesieve": __version__}}
        return cls(header | exported | {"genes": genes.ids, "symbols": genes.symbols, "sharpness": sharpness})

    @classmethod
    def load(cls, path: Path) -> FinalModel:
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
        model = cls(content)
        try:
            is_whole = model._is_whole()
        except LookupError, TypeError, ValueError, AttributeError:
            is_whole = False
        if not is_whole:
            raise InputError(f"{path}: is damaged: its parts do not fit together. Copy it again.")
        return model

    def _is_whole(self) -> bool:
        """Tries it on the mean training sample. A model that must be fitted again runs no code here."""
        content, n_genes, k = self.content, len(self.genes.ids), len(self.classes)
        X = as_trained(
            content, np.array([content["steps"][0][1]["means"]], dtype=float), np.ones(n_genes, bool)
        )
        strangeness(content["platform"], X, np.ones(X.shape[1], bool))
        if self.holds_training_values:
            (stage,) = content["stages"]
            fits = np.shape(stage["values"]) == (len(stage["labels"]), len(self.panel))
            fits &= stage.keys() == REFITTED_KEYS
        else:
            fits = class_scores(content["stages"], X[:, content["panel"]]).shape == (1, k)
        return (
            fits
            and isinstance(self.about, dict)
            and content["sharpness"] > 0
            and (len(self.genes.symbols), len(content["class_sizes"]), len(content["kept"]))
            == (n_genes, k, X.shape[1])
            and len(self.panel) == len(content["means"]) == len(content["deviations"])
        )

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
        gaps = np.isnan(dense(raw[:, self.panel]))
        blank = blank_samples(samples.matrix) | (gaps.sum(axis=1) > gaps.shape[1] / 2)
        try:
            values, strange = like_training(self.content, raw, measured, blank, scale)
            unlike, no_call = "", blank | strange
        except Unlike as reason:
            if scale == "same":
                raise InputError(f"The samples cannot be taken as they are: {reason}.") from None
            unlike, no_call = f"since {reason}", blank
            values = on_their_own(self.content, samples, [found[gene] for gene in self.panel], blank, unlike)

        # Single precision, as in the folds, hides rounding that depends on the number of samples.
        scores = self._scores(values).astype(np.float32).astype(float)
        sharpness, sizes = self.content["sharpness"], self.content["class_sizes"]
        probabilities = np.exp(log_probabilities(scores, sharpness, sizes))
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
                "these data and their labels as --validate-on, or list the shared genes in the config's "
                "preprocess as {keep_genes: [...]}."
            )

    def _name(self, gene: int) -> str:
        own, symbol = self.genes.ids[gene], self.genes.symbols[gene]
        return f"{own} ({symbol})" if symbol and symbol not in own else own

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
        own_ids = {gene: [genes.ids[column] for column in found[gene]] for gene in self.panel}
        if pairs := [
            f"{self._name(gene)} as {' + '.join(ids)}"
            for gene, ids in own_ids.items()
            if list(map(stem, ids)) != [stem(self.genes.ids[gene])]
        ]:
            notes.append(f"Found {counted(len(pairs), 'gene')} under other ids: {first_few(pairs, 5)}.")
        copies, counts = Counter(map(stem, self.genes.ids)), Counter(genes.ids)
        if unsure := [
            self.genes.ids[gene]
            for gene, ids in own_ids.items()
            if copies[stem(self.genes.ids[gene])] > 1
            and (ids != [self.genes.ids[gene]] or counts[ids[0]] > 1)
        ]:
            notes.append(
                f"The training data repeat the id of {first_few(unsure)}. Check that these data have the "
                "same copies, in the same order."
            )
        if not unlike and (n_found := sum(map(bool, found))) < min(FEW_GENES, len(found)):
            notes.append(
                f"With {counted(n_found, 'gene')}, another platform can go unnoticed. If this cohort is from "
                "one, give --scale own."
            )
        if gaps.any():
            names = first_few([self._name(gene) for gene in self.panel[gaps.any(axis=0)]], 5)
            notes.append(f"Took the gene's mean for {counted(int(gaps.sum()), 'missing value')} of {names}.")
        if no_call.any():
            names = first_few([samples.samples[row] for row in np.flatnonzero(no_call)], 20)
            notes.append(
                f"No call for {counted(int(no_call.sum()), 'sample')} unlike any training sample, or with "
                f"most of the model's genes missing: {names}."
            )
        return notes
