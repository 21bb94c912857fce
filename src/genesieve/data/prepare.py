"""Carrying out a recipe: read files or combine stored parts, then check the outcome."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from genesieve.data import recipes
from genesieve.data.dataset import Dataset
from genesieve.data.read import read_dataset
from genesieve.data.sources import Recipe
from genesieve.errors import InputError, counted, unknown


def prepare(recipe: Recipe, files: Sequence[str | Path], parts: Sequence[str | os.PathLike[str]]) -> Dataset:
    if recipe.reader:
        dataset = getattr(recipes, recipe.reader)(*map(Path, files))
    elif files:
        dataset = read_dataset(*files, **recipe.options)
    else:
        loaded = {name: Dataset.load(path) for name, path in zip(recipe.parts, parts, strict=True)}
        if recipe.part_classes:
            loaded = {name: _of_classes(part, recipe.part_classes, name) for name, part in loaded.items()}
        dataset = join(loaded) if len(loaded) > 1 else next(iter(loaded.values()))
    if recipe.keep_classes:
        dataset = _keep_classes(dataset, recipe.keep_classes, recipe.name)
    if recipe.subsample:
        dataset = _subsample(dataset, recipe.subsample)
    return _checked(dataset, recipe)


def join(parts: dict[str, Dataset]) -> Dataset:
    """The parts' samples on their common genes, with the part's name as the class."""
    first = next(iter(parts.values()))
    everywhere = set(first.genes).intersection(*(part.genes for part in parts.values()))
    if not everywhere:
        examples = "; ".join(f"{name} has {', '.join(part.genes[:3])}" for name, part in parts.items())
        raise InputError(f"The datasets to join have no gene id in common: {examples}.")
    genes = [gene for gene in first.genes if gene in everywhere]
    blocks, notes = [], []
    for name, part in parts.items():
        column_of = {gene: column for column, gene in enumerate(part.genes)}
        blocks.append(part.take_genes([column_of[gene] for gene in genes]))
        notes += [f"{name}: {note}" for note in part.notes]
        if dropped := len(part.genes) - len(genes):
            notes.append(f"{name}: left out {counted(dropped, 'gene')} that another part lacks.")

    named = [np.array(block.probes) for block in blocks if block.probes]
    if any(np.mean(probes != named[0]) > 0.5 for probes in named[1:]):
        raise InputError(
            f"{' and '.join(parts)} use the same ids for different genes, as column numbers do. "
            "Join datasets whose ids are symbols, or are from one platform."
        )

    samples = [sample for part in blocks for sample in part.samples]
    classes = [name for name, part in parts.items() for _ in part.samples]
    if repeated := len(samples) - len(set(samples)):
        samples = [f"{name}:{sample}" for name, sample in zip(classes, samples, strict=True)]
        notes.append(
            f"{repeated:,} sample ids occur in several parts, so every id has its part's name in front."
        )
    grouped = any(part.groups for part in blocks)
    groups = [
        group
        for name, part in parts.items()
        for group in part.groups or [f"{name}:{s}" for s in part.samples]
    ]
    matrices = [part.matrix for part in blocks]
    any_sparse = any(map(sparse.issparse, matrices))
    matrix = (
        sparse.vstack([sparse.csr_array(m) for m in matrices], format="csr")
        if any_sparse
        else np.vstack(matrices)
    )
    return Dataset(matrix, samples, genes, classes, groups if grouped else None, blocks[0].probes, notes)


def _of_classes(dataset: Dataset, wanted: Sequence[str], name: str) -> Dataset:
    classes = dataset.classes or []
    rows = [row for row, label in enumerate(classes) if label in wanted]
    if not rows:
        raise InputError(f"{name} has no sample of class {' or '.join(wanted)}.")
    others = Counter(label for label in classes if label not in wanted)
    listed = ", ".join(f"{count} {label}" for label, count in others.items())
    kept = dataset.take_samples(rows)
    return kept.noting(f"Left out samples of other classes: {listed}.") if others else kept


def _keep_classes(dataset: Dataset, names: Sequence[str], dataset_name: str) -> Dataset:
    by_folded = {label.casefold(): label for label in dataset.classes or []}
    for name in names:
        if name.strip().casefold() not in by_folded:
            raise unknown("class", name, by_folded.values(), f"{dataset_name} > keep_classes")
    return _of_classes(dataset, [by_folded[name.strip().casefold()] for name in names], dataset_name)


def _subsample(dataset: Dataset, size: int) -> Dataset:
    """Always the same samples, with the classes in proportion and none lost."""
    total = len(dataset.samples)
    if size >= total:
        return dataset
    classes = np.array(dataset.classes or [""] * total)
    position = np.empty(total)
    for label in np.unique(classes):
        members = np.flatnonzero(classes == label)
        position[members] = np.random.default_rng(0).permutation(len(members)) / len(members)
    rows = np.sort(np.argsort(position, kind="stable")[:size])
    return dataset.take_samples(rows).noting(f"Kept a random {size:,} of the {total:,} samples.")


def _checked(dataset: Dataset, recipe: Recipe) -> Dataset:
    if not recipe.expected:
        return dataset
    found = {"shape": list(dataset.matrix.shape), "classes": dict(Counter(dataset.classes or []))}
    differences = [
        f"{key} {found[key]}, not {recipe.expected[key]}"
        for key in found
        if found[key] != recipe.expected[key]
    ]
    message = f"{recipe.name} differs from the catalogue: it has {' and '.join(differences)}."
    if differences and not recipe.expected.get("counts_unconfirmed"):
        raise InputError(message)
    return dataset.noting(message) if differences else dataset
