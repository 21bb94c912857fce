"""A discovery study's results as TSV files, for other programs to read."""

import math
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path

from genesieve.report.discovery.study import DiscoveryResults, Subtyped
from genesieve.report.formats.flat_files import Row, write_tsv
from genesieve.tasks.discovery.consensus import Measures
from genesieve.tasks.discovery.model import METHOD


def write_flat_files(study: DiscoveryResults, folder: Path) -> None:
    for name, (header, rows_of) in FILES.items():
        rows = (
            [subtyped.name, *map(_blank_if_nan, row)]
            for subtyped in study.datasets
            for row in rows_of(subtyped)
        )
        write_tsv(folder / f"{name}.tsv", f"dataset {header}", rows)
    write_tsv(folder / "not_run.tsv", "dataset method status reason", study.not_run)


def _blank_if_nan(value: str | float | None) -> str | float | None:
    return None if isinstance(value, float) and math.isnan(value) else value


def _answer(subtyped: Subtyped) -> Iterator[Row]:
    found = subtyped.found
    value = Measures(*found.measures[found.ks.index(found.k)]).silhouette if subtyped.has_subtypes else None
    yield found.finding, METHOD, "silhouette", value, None, None, len(found.genes), found.k


def _subtypes(subtyped: Subtyped) -> Iterator[Row]:
    found = subtyped.found
    columns = found.subtypes.tolist(), found.confidence.tolist(), found.is_outlier.astype(int).tolist()
    return zip(subtyped.data.samples, *columns, found.embedding[:, 0].tolist(), strict=True)


def _markers(subtyped: Subtyped) -> Iterator[Row]:
    for listed in subtyped.markers.values():
        for subtype, rank, gene, *effects in listed:
            yield subtype, rank, subtyped.data.genes[gene], subtyped.symbols[gene], *effects


def _evidence(subtyped: Subtyped) -> Iterator[Row]:
    evidence, found = subtyped.found.evidence, subtyped.found
    for at, k in enumerate(evidence.ks):
        measures = found.measures[found.ks.index(k)] if k in found.ks else [None] * len(Measures._fields)
        strength = evidence.gap[at], evidence.score[at], evidence.z[at], evidence.needed_z, evidence.p[at]
        yield k, *strength, int(evidence.smallest[at]), *measures


def _stability(subtyped: Subtyped) -> Iterator[Row]:
    return (
        (method, k, subtyped.point_text(method, at), *rest)
        for method, k, at, *rest in subtyped.found.by_method
    )


def _agreement(subtyped: Subtyped) -> Iterator[Row]:
    found = subtyped.found
    for (one, method), (other, rival) in combinations(enumerate(found.methods), 2):
        yield found.choice.best_tried, method, rival, found.agreement[one, other]


def _sample_factors(subtyped: Subtyped) -> Iterator[Row]:
    for sample, weights in zip(subtyped.data.samples, subtyped.found.sample_factors, strict=True):
        yield from ((sample, *weight) for weight in enumerate(weights, 1))


def _gene_factors(subtyped: Subtyped) -> Iterator[Row]:
    for gene, weights in zip(subtyped.found.genes, subtyped.found.gene_factors.T, strict=True):
        yield from (
            (subtyped.data.genes[gene], subtyped.symbols[gene], *weight) for weight in enumerate(weights, 1)
        )


def _survival(subtyped: Subtyped) -> Iterator[Row]:
    for test in subtyped.survival:
        for curve in test.curves:
            yield (
                test.time_column,
                test.event_column,
                curve.subtype,
                curve.n,
                curve.n_events,
                curve.median,
                test.p,
            )


FILES: dict[str, tuple[str, Callable[[Subtyped], Iterator[Row]]]] = {
    "answer": ("finding method metric value low high n_genes k", _answer),
    "subtypes": ("sample subtype confidence outlier axis", _subtypes),
    "markers": ("subtype rank gene symbol log_fold_change effect_size", _markers),
    "evidence": ("k gap gap_per_cluster z needed_z p smallest pac cophenetic silhouette", _evidence),
    "stability": ("method k parameters pac cophenetic silhouette ari", _stability),
    "agreement": ("k method rival ari", _agreement),
    "terms": ("subtype term name overlap size p p_adjusted", lambda subtyped: iter(subtyped.terms[0])),
    "sample_factors": ("sample factor weight", _sample_factors),
    "gene_factors": ("gene symbol factor weight", _gene_factors),
    "associations": ("column kind n effect_size p p_adjusted", lambda subtyped: iter(subtyped.associations)),
    "survival": ("time event subtype n events median p", _survival),
}
