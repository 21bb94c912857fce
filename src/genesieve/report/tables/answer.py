"""A study's outcome in plain words, for the top of the page."""

from genesieve.errors import counted
from genesieve.evaluation.statistics import LEVEL
from genesieve.report.model import Cell, Claim, Table
from genesieve.report.standings import Overall, Standing
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import dataset_title, listed, p_text, score_cell

PROTOCOL_WORDS = {"in_sample": "in sample", "held_out": "held out", "": "not about accuracy"}


def headlines(
    study: StudyResults, standings: dict[str, Standing], overall: Overall | None, claims: list[Claim]
) -> list[str]:
    lines = [
        _tally("Claims on the paper's own data", [claim for claim in claims if not claim.stand_in]),
        _tally(
            "On stand-in data, counted apart",
            [claim for claim in claims if claim.stand_in],
        ),
        ranking_words(overall) if overall else "",
    ]
    absent = [dataset for dataset in study.spec.datasets if dataset not in standings]
    if not standings:
        lines.append("No method can be recommended, since none was ranked on any dataset.")
    if absent:
        total = counted(len(study.spec.datasets), "dataset")
        lines.append(f"No result for {len(absent)} of {total}: {listed(absent, 3)}.")
    unsuited = dict.fromkeys(method for _, method in study.not_applicable)
    if unsuited:
        where = "the data" if len(study.datasets) == 1 else "some datasets"
        lines.append(f"Not applicable to {where}: {listed(unsuited, 4)}. See “What was not run, and why”.")
    return list(filter(None, lines))


def _tally(subject: str, claims: list[Claim]) -> str:
    checked = [claim for claim in claims if claim.verdict != "not run"]
    if not checked:
        return f"{subject}: none of the {len(claims)} could be checked." if claims else ""
    holding = {
        words: [claim.verdict == "holds" for claim in checked if claim.protocol == protocol]
        for protocol, words in PROTOCOL_WORDS.items()
    }
    parts = ", ".join(f"{sum(holds)} of {len(holds)} {words}" for words, holds in holding.items() if holds)
    unchecked = f"; {len(claims) - len(checked)} more not run" if len(claims) > len(checked) else ""
    return f"{subject}: {sum(map(sum, holding.values()))} of {len(checked)} hold ({parts}){unchecked}."


def ranking_words(overall: Overall) -> str:
    first, rank = next(iter(overall.ranks.items()))
    leaders = [method for method, own in overall.ranks.items() if own == rank]
    lead = (
        f"Over {len(overall.blocks)} independent datasets, {listed(leaders, 3)} "
        f"{'has' if len(leaders) == 1 else 'share'} the best mean rank ({rank:.1f} of {len(overall.ranks)})"
    )
    if overall.test.p_value >= LEVEL:
        return f"{lead}, but the order could be chance (Friedman test, {p_text(overall.test.p_value)})."
    behind = [method for method in overall.ranks if method not in overall.within_reach(first)]
    return (
        f"{lead}. Clearly behind: {listed(behind) or 'none'} (Friedman test, {p_text(overall.test.p_value)})."
    )


def best_methods(study: StudyResults, standings: dict[str, Standing]) -> Table:
    rows: list[list[str | Cell]] = []
    for dataset, standing in standings.items():
        leaders = listed(standing.leaders) + (" (tied)" if len(standing.leaders) > 1 else "")
        accuracy = score_cell(study, dataset, standing.best, "held_out")
        title = dataset_title(study, dataset)
        rows.append(
            [title, Cell(leaders, bold=True), accuracy, _close(standing), _against_baselines(standing)]
        )
    header = [
        "Dataset",
        "Best method",
        "Held-out accuracy, %",
        "Cannot be told from it",
        "Beats the baselines?",
    ]
    return Table("best_methods", "The best method on each dataset", header, rows)


def _close(standing: Standing) -> str:
    close = standing.close
    beaten = [method for method in standing.accuracy if method not in (*standing.leaders, *close)]
    if not close:
        return "None: the rest are clearly worse" if beaten else "No other method"
    if len(close) > 2 and not beaten:
        return "Every other method"
    return f"All but {listed(beaten)}" if len(close) > len(beaten) + 2 else listed(close)


def _against_baselines(standing: Standing) -> str:
    if not standing.baselines:
        return "No baseline was run"
    beaten = [baseline for baseline in standing.baselines if standing.beats(standing.best, baseline)]
    unbeaten = [baseline for baseline in standing.baselines if baseline not in (*beaten, standing.best)]
    if standing.best in standing.baselines:
        return f"No: {standing.best} is one" + (f", and beats {listed(beaten)}" if beaten else "")
    if not beaten:
        return f"No: not clearly better than {listed(unbeaten)}"
    return f"Only {listed(beaten)}, not {' or '.join(unbeaten)}" if unbeaten else f"Yes: {listed(beaten)}"


def claims_table(claims: list[Claim]) -> Table:
    rows: list[list[str | Cell]] = [
        [
            claim.claim,
            claim.protocol.replace("_", " "),
            Cell(claim.verdict, bold=claim.verdict == "holds"),
            claim.evidence,
        ]
        for claim in sorted(claims, key=lambda claim: (claim.verdict == "not run", claim.stand_in))
    ]
    return Table("claims", "The paper's claims, checked", ["Claim", "Protocol", "Verdict", "Evidence"], rows)
