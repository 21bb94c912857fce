"""Carrying out a recipe: read files or combine stored parts, then check the outcome."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from genesieve.data import cohorts, recipes
from genesieve.data.dataset import Dataset
from genesieve.data.groups import group_barcodes, group_replicates, is_unnamed
from genesieve.data.labels import keep_classes, of_classes, without_lone_classes, without_samples
from genesieve.data.matching import named_genes
from genesieve.data.matrices import Matrix
from genesieve.data.probe_maps import gene_symbols
from genesieve.data.read import read_dataset, with_annotations
from genesieve.data.readers.cells import left_out
from genesieve.data.readers.names import plain
from genesieve.data.readers.sheet_files import read_sheet
from genesieve.data.replicates import empty_samples
from genesieve.data.roles import Asked, with_roles
from genesieve.data.scale import format_steps, refuse_mixed_scales, suggest_preprocessing
from genesieve.data.sharing import on_shared_genes
from genesieve.data.sources import Recipe
from genesieve.errors import InputError, counted

# How we, R or pandas, and AnnData tell the copies of a repeated id apart.
COPY = re.compile(r"(.+)[#.-]\d+")


def prepare(recipe: Recipe, files: Sequence[str | Path], parts: Sequence[str | os.PathLike[str]]) -> Dataset:
    loaded = {name: Dataset.load(path) for name, path in zip(recipe.parts, parts, strict=True)}
    paths = list(map(Path, files))
    probe_maps = {name: paths.pop(0) for name in recipe.mapped}
    annotations = paths.pop() if recipe.annotated else None
    if recipe.is_users_own:
        dataset = read_dataset(*paths, annotations=annotations, **recipe.options)
    else:
        dataset = _from_catalogue_or_parts(recipe, paths, loaded, probe_maps)
        if annotations:
            asked = Asked(**recipe.options)
            dataset = with_annotations(
                dataset, read_sheet(annotations, asked.names), asked, Path(recipe.name)
            )
            dataset = with_roles(dataset, asked, annotations)
    if recipe.keep_genes:
        dataset = _with_aliases(dataset, recipe.keep_genes, probe_maps.get(recipe.name))
    if recipe.keep_classes:
        dataset = keep_classes(dataset, recipe.keep_classes, f"{recipe.name} > keep_classes")
    if recipe.subsample:
        dataset = _subsample(dataset, recipe.subsample)
    if recipe.is_cross_validated:
        dataset = without_lone_classes(dataset)
    if recipe.suggest:
        steps, reason = suggest_preprocessing(dataset)
        dataset = replace(dataset, suggested_steps=steps).noting(
            f"Used the suggested preprocessing, {format_steps(steps)}. {reason} `preprocess` overrides it."
        )
    return _checked(dataset, recipe)


def _from_catalogue_or_parts(
    recipe: Recipe, files: list[Path], parts: dict[str, Dataset], probe_maps: dict[str, Path]
) -> Dataset:
    if recipe.reader:
        dataset = (vars(recipes) | vars(cohorts))[recipe.reader](*files)
    elif recipe.shares_genes:
        dataset = on_shared_genes(parts, probe_maps)
    else:
        if recipe.part_classes:
            parts = {name: of_classes(part, recipe.part_classes, name) for name, part in parts.items()}
        dataset = join(parts) if len(parts) > 1 else next(iter(parts.values()))
        if recipe.find_groups:
            dataset = group_replicates(group_barcodes(dataset, dataset.samples))
    if names := recipe.class_names:
        dataset = of_classes(dataset, list(names), recipe.name)
        dataset = replace(dataset, classes=[names[label] for label in dataset.classes or []])
    return dataset


def _with_aliases(dataset: Dataset, names: Sequence[str], probe_map: Path | None) -> Dataset:
    """For `keep_genes`, which may list symbols. A sample needs a value in one of its genes."""
    found = named_genes(list(map(str, names)), dataset.genes, lambda: gene_symbols(dataset, probe_map))
    aliases = {name: [dataset.genes[gene] for gene in genes] for name, genes in found.items() if genes}
    dataset = replace(
        dataset, aliases=dataset.aliases | {name: ids for name, ids in aliases.items() if ids != [name]}
    )
    columns = sorted({gene for genes in found.values() for gene in genes})
    return _without_empty(dataset, dataset.matrix[:, columns], "the genes of keep_genes")


def join(parts: dict[str, Dataset]) -> Dataset:
    """The parts' samples on their common genes, with the part's name as the class."""
    first = next(iter(parts.values()))
    everywhere = set(first.genes).intersection(*(part.genes for part in parts.values()))
    if not everywhere:
        examples = "; ".join(f"{name} has {', '.join(part.genes[:3])}" for name, part in parts.items())
        raise InputError(f"The datasets to join have no gene id in common: {examples}.")
    repeats = everywhere & set().union(*(_repeated(part.genes) for part in parts.values()))
    genes = [gene for gene in first.genes if gene in everywhere and gene not in repeats]
    if not genes:
        raise InputError(
            f"{' and '.join(parts)} share only repeated gene ids. Give each gene an id of its own."
        )
    blocks = []
    notes = left_out(sorted(repeats), "gene", "whose id is repeated, so that the copies cannot be paired")
    for name, part in parts.items():
        column_of = {gene: column for column, gene in enumerate(part.genes)}
        blocks.append(part.take_genes([column_of[gene] for gene in genes]))
        notes += [f"{name}: {note}" for note in part.notes]
        if dropped := len(part.genes) - len(everywhere):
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
    matrices = [part.matrix for part in blocks]
    any_sparse = any(map(sparse.issparse, matrices))
    matrix = (
        sparse.vstack([sparse.csr_array(m) for m in matrices], format="csr")
        if any_sparse
        else np.vstack(matrices)
    )
    joined = Dataset(matrix, samples, genes, classes, probes=blocks[0].probes, notes=notes)
    joined = _with_columns(_with_groups(joined, parts), parts)
    joined = _without_empty(joined, matrix, "the common genes")
    refuse_mixed_scales(joined, " and ".join(parts))
    return joined


def _repeated(genes: list[str]) -> set[str]:
    """Every copy of the ids that a file repeats or lacks. Only the order of its rows numbers them."""
    known = {*genes, "unnamed"}
    copies = filter(None, map(COPY.fullmatch, genes))
    return {gene for copy in copies if copy[1] in known for gene in (copy[0], copy[1])}


def _with_groups(joined: Dataset, parts: dict[str, Dataset]) -> Dataset:
    """An individual is the same in every part that names it."""
    if not any(part.groups for part in parts.values()):
        return joined
    groups = [
        f"({name}:{group[1:]}" if is_unnamed(group) else group
        for name, part in parts.items()
        for group in part.groups or [f"({sample})" for sample in part.samples]
    ]
    spellings = {group.casefold(): group for group in groups}
    return replace(joined, groups=[spellings[group.casefold()] for group in groups])


def _with_columns(joined: Dataset, parts: dict[str, Dataset]) -> Dataset:
    """Only columns that have the same role in every part: a gap would give the part away."""
    by_part = [
        {(plain(name), column.role): column for name, column in part.columns.items()}
        for part in parts.values()
    ]
    columns = {}
    for name, column in next(iter(parts.values())).columns_of("batch", "category", "number").items():
        if all((plain(name), column.role) in each for each in by_part):
            cells = [cell for each in by_part for cell in each[plain(name), column.role].cells]
            columns[name] = column._replace(cells=cells)
    batches = {plain(name): name for part in parts.values() for name in part.batches}
    partial = [name for key, name in batches.items() if key not in map(plain, columns)]
    return replace(joined, columns=columns).noting(*left_out(partial, "batch column", "that a part lacks"))


def _without_empty(dataset: Dataset, kept: Matrix, genes: str) -> Dataset:
    empty = empty_samples(kept)
    # Where many samples lack a few genes, as single cells do, zero is an ordinary value.
    if not empty.any() or empty.all() or (empty.mean() > 0.25 and kept.shape[1] < 10):
        return dataset
    return without_samples(dataset, empty, "sample", f"with nothing but zeros in {genes}")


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
