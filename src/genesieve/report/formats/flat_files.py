"""A study's results as TSV files, for other programs to read."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from pathlib import Path

import numpy as np

from genesieve.evaluation.metrics import positives_of
from genesieve.evaluation.result import PROTOCOLS
from genesieve.files import atomic
from genesieve.report.formats.text import spreadsheet_text
from genesieve.report.model import Findings
from genesieve.report.overall import Overall
from genesieve.report.study import StudyResults
from genesieve.report.tables.panel import panel_genes, reference_genes_of

Row = Sequence[str | float | None]
GENE_COLUMNS = "dataset method rank gene symbol score"


def write_flat_files(study: StudyResults, findings: Findings, overall: Overall | None, folder: Path) -> None:
    absent = [key for key in study.spec.experiments if key not in study.results]
    files: dict[str, tuple[str, Iterable[Row]]] = {
        "scores": ("dataset method protocol metric value low high paper", _scores(study)),
        "answer": ("dataset finding method metric value low high n_genes k", _answers(study)),
        "comparisons": ("dataset method rival difference low high p", _comparisons(study)),
        "genes": (GENE_COLUMNS, gene_rows(study)),
        "samples": ("dataset method sample label fold cluster prediction score", _samples(study)),
        "panel": (
            "dataset method rank gene symbol name chosen class direction log_fold_change",
            _panels(study),
        ),
        "reference_genes": ("dataset gene symbol", _reference_genes(study)),
        "sizes": ("dataset method size n_genes value low high", _sizes(study)),
        "validation": ("dataset cohort method sample label prediction", _validated(study)),
        "pairs": ("size method rival difference low high p", _pairs(overall) if overall else ()),
        "timings": (
            "dataset method fit_seconds",
            [(*key, run.fit_seconds) for key, run in study.results.items()],
        ),
        "not_run": ("dataset method status reason", [(*key, *study.absence(*key)) for key in absent]),
    }
    if study.spec.paper:
        rows = [(claim.claim, claim.protocol, claim.verdict, claim.evidence) for claim in findings.claims]
        files["claims"] = "claim protocol verdict evidence", rows
        files["published"] = "table dataset method measure paper low high status note", findings.numbers
    for name, (header, content) in files.items():
        write_tsv(folder / f"{name}.tsv", header, content)


def write_tsv(path: Path, header: str, rows: Iterable[Row]) -> None:
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerow(header.split())
        writer.writerows([_field(value) for value in row] for row in rows)


def _field(value: str | float | None) -> str:
    if isinstance(value, str):
        return spreadsheet_text(value)
    # Six digits hide rounding that differs with the batch or the number of threads.
    return "" if value is None else str(value) if isinstance(value, int) else f"{value:z.6g}"


def _scores(study: StudyResults) -> Iterator[Row]:
    for (dataset, method), result in study.results.items():
        for protocol in PROTOCOLS:
            for metric, score in result.scores[protocol].items():
                paper = study.paper_value(dataset, method, metric) if protocol == "in_sample" else None
                ends = (round(value, 12) + 0.0 for value in (score.value, score.low, score.high))
                yield dataset, method, protocol, metric, *ends, paper
    for dataset, validations in study.validations.items():
        for (method, cohort), validation in validations.items():
            for metric in study.spec.task.metrics if validation.scores else ():
                yield dataset, method, f"external:{cohort}", metric, *validation.scores[metric][:3], None


def _answers(study: StudyResults) -> Iterator[Row]:
    for dataset, scores in study.scores.items():
        if answer := scores.answer:
            result = study.results.get((dataset, answer.method)) if answer.point is not None else None
            method, n_genes = (answer.method, result.n_final) if result else (None, None)
            yield dataset, answer.finding, method, answer.metric, *answer.score[:3], n_genes, None


def _panels(study: StudyResults) -> Iterator[Row]:
    for dataset, scores in study.scores.items():
        for rank, gene in enumerate(panel_genes(study, dataset), 1):
            yield dataset, scores.answer.method if scores.answer else "", rank, *gene


def _reference_genes(study: StudyResults) -> Iterator[Row]:
    return ((dataset, *gene) for dataset in study.scores for gene in reference_genes_of(study, dataset))


def _sizes(study: StudyResults) -> Iterator[Row]:
    return ((*key, *at_size[:5]) for key, result in study.results.items() for at_size in result.by_size)


def _validated(study: StudyResults) -> Iterator[Row]:
    for dataset, validations in study.validations.items():
        for (method, cohort), validation in validations.items():
            yield from (
                (dataset, cohort, method, *row)
                for row in zip(validation.samples, validation.labels, validation.calls, strict=True)
            )


def _pairs(overall: Overall) -> Iterator[Row]:
    rankings = {"tuned": overall.tuned} | {str(size): ranking for size, ranking in overall.matched.items()}
    for size, ranking in rankings.items():
        for pair in permutations(ranking.mean_ranks, 2):
            yield size, *pair, *ranking.gain(*pair), ranking.p(*pair)


def _comparisons(study: StudyResults) -> Iterator[Row]:
    return ((dataset, *row) for dataset, scores in study.scores.items() for row in scores.comparisons)


def gene_rows(study: StudyResults) -> Iterator[Row]:
    for (dataset, method), result in study.results.items():
        ids, symbols = study.datasets[dataset].genes, study.symbols(dataset)
        for rank, (gene, score) in enumerate(zip(result.genes, result.gene_scores, strict=True), 1):
            yield dataset, method, rank, ids[gene], symbols[gene], float(score)


def _samples(study: StudyResults) -> Iterator[Row]:
    for (dataset, method), result in study.results.items():
        data, fold_of = study.datasets[dataset], study.scores[dataset].fold_of[0]
        leads = (
            _leads(result.predicted_scores[0], positives_of(data)) if study.spec.task.saves_models else None
        )
        for row, sample in enumerate(data.samples):
            label, predicted = (str(data.class_names[code[row]]) for code in (data.y, result.predicted[0]))
            cluster = int(result.clusters[row]) + 1 if len(result.clusters) else None
            yield (
                dataset,
                method,
                sample,
                label,
                int(fold_of[row]) + 1,
                cluster,
                predicted,
                leads[row] if leads else None,
            )


def _leads(scores: np.ndarray, sought: list[int]) -> list[float | None]:
    """How far the positive class, or of more than two the called one, scores above the next."""
    if len(sought) == 1:
        leads = scores[:, sought[0]] - scores[:, 1 - sought[0]]
    else:
        leads = np.diff(np.sort(scores, axis=1)[:, -2:]).ravel()
    return [round(lead, 4) if abs(lead) < 1e20 else None for lead in leads.tolist()]
