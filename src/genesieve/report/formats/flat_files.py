"""A study's results as TSV files, for other programs to read."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from genesieve.evaluation.result import PROTOCOLS
from genesieve.files import atomic
from genesieve.report.formats.text import spreadsheet_text
from genesieve.report.model import Findings
from genesieve.report.study import StudyResults

Row = Sequence[str | float | None]
GENE_COLUMNS = "dataset method rank gene symbol score"


def write_flat_files(study: StudyResults, findings: Findings, folder: Path) -> None:
    absent = [key for key in study.spec.experiments if key not in study.results]
    files: dict[str, tuple[str, Iterable[Row]]] = {
        "scores": ("dataset method protocol metric value low high paper", _scores(study)),
        "answer": ("dataset finding method metric value low high n_genes k", _answers(study)),
        "comparisons": ("dataset method rival difference low high p", _comparisons(study)),
        "genes": (GENE_COLUMNS, gene_rows(study)),
        "samples": ("dataset method sample label fold cluster prediction", _samples(study)),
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
        with (
            atomic(folder / f"{name}.tsv") as scratch,
            scratch.open("w", encoding="utf-8", newline="") as stream,
        ):
            writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
            writer.writerow(header.split())
            writer.writerows([_field(value) for value in row] for row in content)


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


def _answers(study: StudyResults) -> Iterator[Row]:
    for dataset, scores in study.scores.items():
        if answer := scores.answer:
            result = study.results.get((dataset, answer.method))
            n_genes = len(result.genes if result.selects else result.candidates) if result else None
            ends = answer.value, answer.low, answer.high
            yield dataset, answer.finding, answer.method, study.spec.metric, *ends, n_genes, None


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
        for row, sample in enumerate(data.samples):
            label, predicted = (str(data.class_names[code[row]]) for code in (data.y, result.predicted[0]))
            cluster = int(result.clusters[row]) + 1 if len(result.clusters) else None
            yield dataset, method, sample, label, int(fold_of[row]) + 1, cluster, predicted
