"""The tables of a discovery study's page."""

import math
from collections import Counter
from itertools import combinations

import numpy as np

from genesieve.data.replicates import note_on_empty
from genesieve.evaluation.cluster_limits import SMALLEST_SUBTYPE
from genesieve.report.discovery.study import DiscoveryResults, Subtyped
from genesieve.report.model import Cell, Table
from genesieve.report.tables.biology import TERMS_PER_LIST, count_cell, p_number
from genesieve.report.tables.cells import number_cell
from genesieve.report.words import listed

Rows = list[list[str | Cell]]
MARKERS_NAMED, MARKERS_LISTED, LEVELS_NAMED = 6, 25, 3
MEASURES = ["PAC", "Cophenetic", "Silhouette"]


def _decimal(value: float, form: str = "z.2f") -> Cell:
    return number_cell(None if math.isnan(value) else float(value), form)


def _p(p: float) -> Cell:
    return Cell(p_number(p), p)


def answers_table(study: DiscoveryResults) -> Table:
    rows: Rows = [
        [
            subtyped.name,
            subtyped.found.finding,
            count_cell(subtyped.found.k),
            number_cell(subtyped.found.choice.runner_up),
            ", ".join(map(str, subtyped.sizes)),
        ]
        for subtyped in study.datasets
    ]
    header = ["Dataset", "Finding", "k", "Runner-up", "Samples in each subtype"]
    return Table("answers", "Subtypes in each dataset", header, rows, ["k = 1 means no subtypes."])


def subtypes_table(subtyped: Subtyped) -> Table:
    rows: Rows = []
    for subtype, markers in subtyped.markers.items():
        confidence = subtyped.found.confidence[subtyped.found.subtypes == subtype]
        genes = ", ".join(subtyped.gene_name(marker.gene) for marker in markers[:MARKERS_NAMED])
        term = next((name for of, _, name, *_, p in subtyped.terms[0] if of == subtype and p < 0.05), "")
        rows.append([str(subtype), count_cell(len(confidence)), _decimal(confidence.mean()), genes, term])
    header = ["Subtype", "Samples", "Mean confidence", "Top markers", "Top enriched term"]
    return Table("subtypes", "The subtypes", header, rows)


def assignments_table(subtyped: Subtyped) -> Table:
    found = subtyped.found
    rows: Rows = [
        [sample, count_cell(subtype), _decimal(confidence), "outlier" if is_outlier else ""]
        for sample, subtype, confidence, is_outlier in zip(
            subtyped.data.samples, found.subtypes, found.confidence, found.is_outlier, strict=True
        )
    ]
    note = (
        "Confidence is the share of the sample's resamples that put it with its subtype. An outlier was not "
        "clustered: it has the nearest subtype, and confidence 0."
    )
    return Table(
        "assignments", "Each sample's subtype", ["Sample", "Subtype", "Confidence", "Note"], rows, [note]
    )


def evidence_table(subtyped: Subtyped) -> Table:
    found, evidence = subtyped.found, subtyped.found.evidence
    rows: Rows = []
    for at, k in enumerate(evidence.ks):
        measures: list[str | Cell] = ["not run"] * len(MEASURES)
        if k in found.ks:
            measures = list(map(_decimal, found.measures[found.ks.index(k)]))
        strength = _decimal(evidence.score[at], "z.3f"), _decimal(evidence.z[at], "z.1f")
        rows.append(
            [Cell(str(k), k, bold=k == found.k), *strength, count_cell(evidence.smallest[at]), *measures]
        )
    notes = [
        "The gap says how much tighter the samples' k-means clusters are than those of references with the "
        "same gene correlations and no clusters, and z is the gap in the references' standard deviations. "
        f"There are subtypes if z reaches {evidence.needed_z:.1f} at a k whose smallest cluster has "
        f"{SMALLEST_SUBTYPE} or more patients. Their number is the k with the largest gap per cluster.",
        "PAC is the proportion of ambiguously clustered pairs, and lower is steadier. It, the cophenetic "
        "correlation and the silhouette do not decide k: they can look good in data with no subtypes.",
    ]
    header = ["k", "Gap per cluster", "z", "Smallest cluster", *MEASURES]
    return Table("evidence", "The evidence for each number of subtypes", header, rows, notes)


def stability_table(subtyped: Subtyped) -> Table:
    rows: Rows = [
        [method, count_cell(k), *map(_decimal, measures), subtyped.point_text(method, point)]
        for method, k, point, *measures in subtyped.found.by_method
    ]
    header = ["Method", "k", *MEASURES, "ARI with all methods", "Parameters"]
    note = "Each method's own consensus, at its most stable grid point."
    return Table("stability", "Each method at each k", header, rows, [note])


def agreement_table(subtyped: Subtyped) -> Table:
    found = subtyped.found
    rows: Rows = [
        [method, rival, count_cell(found.choice.best_tried), _decimal(found.agreement[one, other])]
        for (one, method), (other, rival) in combinations(enumerate(found.methods), 2)
    ]
    notes = (
        ["The adjusted Rand index (ARI) is 1 for the same clusters, and near 0 by chance."] if rows else []
    )
    return Table(
        "agreement", "How far the methods agree", ["Method", "Other method", "k", "ARI"], rows, notes
    )


def markers_table(subtyped: Subtyped) -> Table:
    rows: Rows = [
        [
            str(subtype),
            count_cell(rank),
            subtyped.data.genes[gene],
            subtyped.symbols[gene],
            *map(_decimal, effects),
        ]
        for listed in subtyped.markers.values()
        for subtype, rank, gene, *effects in listed[:MARKERS_LISTED]
    ]
    note = (
        f"The top {MARKERS_LISTED} of each subtype, against all other samples; markers.tsv has more. The "
        "same data made the subtypes, so a p-value would mean nothing, and the effects are overstated."
    )
    header = ["Subtype", "Rank", "Gene", "Symbol", "Log fold change", "Cohen's d"]
    return Table("markers", "Marker genes", header, rows, [note])


def terms_table(subtyped: Subtyped) -> Table:
    terms, reason = subtyped.terms
    rows: Rows = [
        [str(subtype), term, name, count_cell(overlap), count_cell(size), _p(p), _p(adjusted)]
        for subtype in subtyped.markers
        for _, term, name, overlap, size, p, adjusted in [row for row in terms if row[0] == subtype][
            :TERMS_PER_LIST
        ]
    ]
    note = (
        "By a one-sided hypergeometric test of each subtype's markers against the measured genes, with the "
        "Benjamini–Hochberg correction. Terms describe a subtype. They are no evidence that it exists."
    )
    header = ["Subtype", "Term", "Name", "In list", "Measured", "p", "Adjusted p"]
    return Table("enriched_terms", "Enriched terms", header, rows, [f"Not run. {reason}" if reason else note])


def associations_table(subtyped: Subtyped) -> Table:
    rows: Rows = []
    for test in subtyped.associations:
        cells = np.array(subtyped.columns[test.column].cells)
        summaries = (
            _summary(cells[subtyped.found.subtypes == subtype], test.kind) for subtype in subtyped.markers
        )
        rows.append(
            [test.column, count_cell(test.n), _decimal(test.effect_size), _p(test.adjusted_p), *summaries]
        )
    note = (
        "Categories have Cramér's V and a chi-squared test, and numbers have ε² and a Kruskal–Wallis test. "
        "Both effects run from 0 to 1. A patient counts once, and p has Holm's correction."
    )
    if untested := [f"{name} ({column.why})" for name, column in subtyped.data.columns_of("unused").items()]:
        note += f" Not tested: {listed(untested, 20)}."
    header = ["Column", "n", "Effect", "Adjusted p", *(f"Subtype {subtype}" for subtype in subtyped.markers)]
    return Table(
        "associations",
        "Subtypes and annotations",
        header,
        rows,
        [note] if subtyped.data.columns or rows else [],
    )


def _summary(cells: np.ndarray, kind: str) -> str:
    known = cells[cells != ""]
    if kind == "numeric" and len(known):
        return f"median {np.median(known.astype(float)):.4g}"
    counts = Counter(known.tolist()).most_common()
    shown = [f"{level} ({count})" for level, count in counts[:LEVELS_NAMED]]
    return ", ".join([*shown, "…"] if len(counts) > LEVELS_NAMED else shown)


def survival_table(subtyped: Subtyped) -> Table:
    rows: Rows = [
        [
            test.time_column,
            str(curve.subtype),
            count_cell(curve.n),
            count_cell(curve.n_events),
            "not reached" if math.isnan(curve.median) else number_cell(curve.median),
            _p(test.p),
        ]
        for test in subtyped.survival
        for curve in test.curves
    ]
    header = ["Time", "Subtype", "Patients", "Events", "Median", "Log-rank p, all subtypes"]
    return Table("survival", "Survival", header, rows)


def notices_table(subtyped: Subtyped) -> Table:
    notes = subtyped.data.notes + note_on_empty(subtyped.data, subtyped.found.genes)
    return Table("notices", "Notices", ["Notice"], [[note] for note in notes])


def not_run_table(study: DiscoveryResults) -> Table:
    header = ["Data", "What", "Status", "Reason"]
    return Table("not_run", "What was not run", header, [[*row] for row in study.not_run])
