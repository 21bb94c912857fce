"""A study's outcome in plain words, for the top of the page and for the terminal."""

from collections import Counter

from genesieve.config.settings import BATCH_ONLY
from genesieve.errors import counted
from genesieve.report.model import Cell, Claim, Findings, PublishedNumber, Table
from genesieve.report.overall import Overall
from genesieve.report.sentences import confounded_words
from genesieve.report.standings import Standing
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import dataset_title, interval_text, number_cell
from genesieve.report.tables.ranks import firmness_words, ranking_words
from genesieve.report.words import METRIC_NAMES, listed


def warnings(study: StudyResults, standings: dict[str, Standing]) -> list[str]:
    """What a reader must know before any score: the datasets that are confounded."""
    return [
        confounded_words(study, name, standing)
        for name, standing in standings.items()
        if standing.answer.finding == "confounded"
    ]


def headlines(
    study: StudyResults,
    standings: dict[str, Standing],
    overall: Overall | None,
    findings: Findings,
    told: bool,
) -> list[str]:
    """`told` says that each dataset's own answer is given beside these."""
    lines = [_published_tally(findings.numbers), *claim_tallies(findings.claims)]
    if any(claim.unlisted for claim in findings.claims):
        lines.append(
            "This run lacks some of the paper's datasets. To run them: make papers, or genesieve run papers."
        )
    if overall:
        lines += [ranking_words(overall), firmness_words(overall) if study.is_large else ""]
    if not told and (
        silent := [name for name, standing in standings.items() if standing.answer.finding == "no signal"]
    ):
        lines.append(f"No signal in {listed(silent)}: there, no method is clearly better than guessing.")
    if not standings:
        lines.append("No method can be recommended, since none was ranked on any dataset.")
    if absent := [dataset for dataset in study.spec.datasets if dataset not in standings]:
        total = counted(len(study.spec.datasets), "dataset")
        lines.append(f"No result for {len(absent)} of {total}: {listed(absent, 3)}.")
    if unsuited := dict.fromkeys(method for _, method in study.not_applicable if method != BATCH_ONLY):
        where = "the data" if len(study.datasets) == 1 else "some datasets"
        lines.append(f"Not applicable to {where}: {listed(unsuited, 4)}. The table not_run says why.")
    return list(filter(None, lines))


def _published_tally(numbers: list[PublishedNumber]) -> str:
    counts = Counter(number.status for number in numbers)
    checked = len(numbers) - counts["not run"]
    if not checked:
        return ""
    unchecked = f" {counts['not run']} more could not be checked." if counts["not run"] else ""
    return (
        f"Of {counted(checked, 'published number')}, {counts['within']} lie within the range that our "
        f"repeats and readings of the paper give, {counts['near']} near it and {counts['outside']} "
        f"outside.{unchecked}"
    )


def claim_tallies(claims: list[Claim]) -> list[str]:
    """Only the first counts what the authors claimed: on their data, under their protocol."""
    direct = [claim for claim in claims if not claim.stand_in]
    groups = {
        "The paper's claims": [claim for claim in direct if claim.protocol != "held_out"],
        "Its accuracy claims on held-out samples": [
            claim for claim in direct if claim.protocol == "held_out"
        ],
        "On other data, which settle nothing": [
            claim for claim in claims if claim.stand_in and claim.protocol != "held_out"
        ],
    }
    lines = []
    for subject, group in groups.items():
        counts = Counter(claim.verdict for claim in group)
        if counts["not run"] < len(group):
            unchecked = f", {counts['not run']} not run" if counts["not run"] else ""
            held, failed = counts["holds"], counts["does not hold"]
            lines.append(
                f"{subject}: {held} {'holds' if held == 1 else 'hold'}, "
                f"{failed} {'does' if failed == 1 else 'do'} not, "
                f"{counts['inconclusive']} inconclusive{unchecked}."
            )
        elif group and not lines:
            lines.append(f"{subject}: none could be checked on its own data.")
    return lines


def best_methods(study: StudyResults, standings: dict[str, Standing]) -> Table:
    rows: list[list[str | Cell]] = []
    for dataset, standing in standings.items():
        answer, data = standing.answer, study.datasets[dataset]
        result = study.results.get((dataset, answer.method)) if answer.recommends else None
        rivals = [
            name for name in standing.values if name != standing.best and not study.spec.methods[name].control
        ]
        n_close = sum(name in standing.close for name in rivals)
        rows.append(
            [
                dataset_title(study, dataset),
                *map(number_cell, (len(data.y), data.n_classes)),
                Cell(answer.finding, bold=True),
                Cell(interval_text(*answer.score[:3]), 100 * answer.score.value),
                answer.method if result else "none",
                number_cell(result.n_final if result else None),
                Cell(f"{n_close} of {len(rivals)}", n_close) if result else "",
            ]
        )
    header = ["Dataset", "Samples", "Classes", "Finding", f"Held-out {METRIC_NAMES[study.spec.metric]}, %"]
    header += ["Smallest good choice" if study.spec.max_genes else "Top method", "Genes"]
    header.append("Methods not clearly worse than the top one")
    return Table("best_methods", "The answer on each dataset", header, rows)


def claims_table(claims: list[Claim]) -> Table:
    def order(claim: Claim) -> tuple[bool, bool, bool]:
        return claim.verdict == "not run", claim.stand_in, claim.protocol == "held_out"

    rows: list[list[str | Cell]] = [
        [
            claim.claim,
            claim.protocol.replace("_", " "),
            Cell(claim.verdict, bold=claim.verdict in ("holds", "does not hold")),
            claim.evidence,
        ]
        for claim in sorted(claims, key=order)
        if not claim.unlisted
    ]
    note = (
        "A claim holds, or does not, only beyond the noise of samples, splits and starts. Otherwise it is "
        "inconclusive. Differences are in percentage points, with 95% intervals."
    )
    header = ["Claim", "Protocol", "Verdict", "Evidence"]
    notes = [note] if rows else []
    if n_unlisted := sum(claim.unlisted for claim in claims):
        notes.append(
            f"Not run: {counted(n_unlisted, 'more claim')} about datasets that this run lacks. claims.tsv "
            "lists them."
        )
    return Table("claims", "The paper's claims, checked", header, rows, notes)
