"""A study's outcome in plain words, for the top of the page and for the terminal."""

from collections import Counter

from genesieve.config.settings import BATCH_ONLY
from genesieve.errors import counted
from genesieve.evaluation.differences import LEVEL
from genesieve.report.model import Cell, Claim, Findings, PublishedNumber, Table
from genesieve.report.standings import Overall, Standing
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import METRIC_NAMES, dataset_title, interval_text, listed, p_text, percent


def warnings(study: StudyResults, standings: dict[str, Standing]) -> list[str]:
    """What a reader must know before any score: the datasets that are confounded, or show no signal."""
    lines = [
        _confounded(study, dataset, standing)
        for dataset, standing in standings.items()
        if standing.answer.finding == "confounded"
    ]
    silent = [dataset for dataset, standing in standings.items() if standing.answer.finding == "no signal"]
    if len(silent) == 1:
        answer = standings[silent[0]].answer
        lines.append(
            f"No signal in {silent[0]}: no method is clearly better than guessing. The best has a held-out "
            f"{METRIC_NAMES[study.spec.metric]} of {interval_text(*answer[2:5])}%, and guessing gives "
            f"{percent(answer.chance)}%."
        )
    elif silent:
        lines.append(f"No signal in {listed(silent)}: there, no method is clearly better than guessing.")
    return lines


def _confounded(study: StudyResults, dataset: str, standing: Standing) -> str:
    causes = listed([*(f"its {name}" for name in study.datasets[dataset].batches), "its total"])
    return (
        f"Confounded: in {dataset}, a sample's class follows from {causes} with no gene at all "
        f"({METRIC_NAMES[study.spec.metric]} {percent(standing.values[BATCH_ONLY])}%). The genes do not "
        f"clearly do better ({percent(standing.answer.value)}%), so they may show only how the samples were "
        "processed."
    )


def headlines(
    study: StudyResults, standings: dict[str, Standing], overall: Overall | None, findings: Findings
) -> list[str]:
    lines = [_published_tally(findings.numbers), *claim_tallies(findings.claims)]
    if overall:
        lines.append(ranking_words(overall))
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
    own = [claim for claim in claims if not claim.stand_in]
    groups = {
        "The paper's claims": [claim for claim in own if claim.protocol != "held_out"],
        "Its accuracy claims on held-out samples": [claim for claim in own if claim.protocol == "held_out"],
        "On other data, which settle nothing": [
            claim for claim in claims if claim.stand_in and claim.protocol != "held_out"
        ],
    }
    lines = []
    for subject, group in groups.items():
        counts = Counter(claim.verdict for claim in group)
        if counts["not run"] < len(group):
            unchecked = f", {counts['not run']} not run" if counts["not run"] else ""
            lines.append(
                f"{subject}: {counts['holds']} hold, {counts['does not hold']} do not, "
                f"{counts['inconclusive']} inconclusive{unchecked}."
            )
        elif group and not lines:
            lines.append(f"{subject}: none could be checked on its own data.")
    return lines


def ranking_words(overall: Overall) -> str:
    """It names no winner that the test does not single out."""
    start = f"Over {len(overall.blocks)} independent datasets"
    test = f"(Friedman test, {p_text(overall.test.p_value)})"
    front = overall.within_reach(next(iter(overall.ranks)))
    behind = [method for method in overall.ranks if method not in front]
    if overall.test.p_value >= LEVEL or not behind:
        return f"{start}, no method is clearly ahead of another {test}."
    if len(front) == 1:
        return f"{start}, {front[0]} is clearly ahead of all others {test}."
    return f"{start}, {len(front)} methods share the lead. Clearly behind: {listed(behind)} {test}."


def best_methods(study: StudyResults, standings: dict[str, Standing]) -> Table:
    rows: list[list[str | Cell]] = []
    for dataset, standing in standings.items():
        answer = standing.answer
        score = Cell(interval_text(answer.value, answer.low, answer.high), 100 * answer.value)
        row: list[str | Cell] = [dataset_title(study, dataset), Cell(answer.finding, bold=True)]
        if answer.finding == "signal":
            rows.append([*row, answer.method, score, _close(standing), _against_baselines(standing)])
        else:
            rows.append([*row, "none", score, "", ""])
    header = ["Dataset", "Finding", "Top method", f"Held-out {METRIC_NAMES[study.spec.metric]}, %"]
    header += ["Not clearly worse", "Beats the baselines?"]
    return Table("best_methods", "The answer on each dataset", header, rows)


def _close(standing: Standing) -> str:
    close = standing.close
    beaten = [method for method in standing.values if method not in (standing.best, *close)]
    if not close:
        return "None: the rest are clearly worse" if beaten else "No other method"
    if len(close) > 2 and not beaten:
        return "Every other method"
    return f"All but {listed(beaten)}" if len(close) > len(beaten) + 2 else listed(close)


def _against_baselines(standing: Standing) -> str:
    others = [baseline for baseline in standing.baselines if baseline != standing.best]
    if not standing.baselines:
        return "No baseline was run"
    beaten = [baseline for baseline in others if standing.best_beats(baseline)]
    unbeaten = [baseline for baseline in others if baseline not in beaten]
    if standing.best in standing.baselines:
        return f"No: {standing.best} is one" + (f", and beats {listed(beaten)}" if beaten else "")
    if not beaten:
        return f"No: not clearly better than {listed(unbeaten)}"
    return f"Only {listed(beaten)}, not {' or '.join(unbeaten)}" if unbeaten else f"Yes: {listed(beaten)}"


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
    ]
    note = (
        "A claim holds, or does not, only beyond the noise of samples, splits and starts. Otherwise it is "
        "inconclusive. Differences are in percentage points, with 95% intervals."
    )
    header = ["Claim", "Protocol", "Verdict", "Evidence"]
    return Table("claims", "The paper's claims, checked", header, rows, [note] if rows else [])
