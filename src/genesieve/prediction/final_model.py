"""A final model, and its file."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from genesieve import __version__
from genesieve.data.matching import Genes
from genesieve.errors import InputError
from genesieve.files import write_text
from genesieve.prediction.classifiers import Stored
from genesieve.prediction.preparation import reference_genes
from genesieve.prediction.soundness import is_sound

FORMAT = "genesieve model"
VERSION = 2
"""Version 1 lacks the step `reference_genes`, and the platform's `main_axis` and `has_coexpression`."""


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
        if content.get("version") not in range(1, VERSION + 1):
            raise InputError(
                f"{path}: has format version {content.get('version')}, and this release reads up to "
                f"{VERSION}. Upgrade genesieve."
            )
        if not is_sound(content):
            raise InputError(f"{path}: is damaged: its parts do not fit together. Copy it again.")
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
        """The genes that the classifier takes, as indices into `genes`."""
        return np.array(self.content["kept"], dtype=int)[self.content["panel"]]

    @property
    def reference_genes(self) -> np.ndarray:
        """Those that correct for depth, as indices into `genes`. Empty if none do, or all."""
        return reference_genes(self.content)

    @property
    def holds_training_values(self) -> bool:
        return self.content["stages"][0]["kind"] == "refitted"

    @property
    def class_mix(self) -> str:
        """Of the training samples: `60% tumour, 40% normal`."""
        sizes = self.content["class_sizes"]
        shares = (f"{size / sum(sizes):.0%} {name}" for name, size in zip(self.classes, sizes, strict=True))
        return ", ".join(shares)

    def gene_names(self, genes: np.ndarray) -> list[str]:
        """For messages: each id, with its symbol where that says more."""
        pairs = ((self.genes.ids[gene], self.genes.symbols[gene]) for gene in genes)
        return [f"{name} ({symbol})" if symbol and symbol not in name else name for name, symbol in pairs]
