"""The methods over all datasets, in tables and in words."""

from scipy.stats import kendalltau

from genesieve.errors import counted
from genesieve.evaluation.ranking import Ranking
from genesieve.report.model import Cell, Table
from genesieve.report.overall import Overall
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import number_cell, p_text
from genesieve.report.words import METRIC_NAMES, listed

MOST_NAMED = 4


def ranks_tables(study: StudyResults, overall: Overall) -> list[Table]:
    tuned, metric = overall.tuned, METRIC_NAMES[study.spec.metric]
    table = _ranks_table("ranks", f"Mean ranks by held-out {metric}", tuned, overall.plain, overall.by_metric)
    chi_square, p = tuned.friedman
    table.notes.extend(
        [
            f"Friedman's test over {tuned.n_blocks} independent datasets: χ² = {chi_square:.1f}, "
            f"{p_text(p)}. 'Clearly' means Wilcoxon's signed-rank test at the 5% level, with Holm's "
            "correction over all pairs. pairs.tsv has every pair.",
            "Gains are in percentage points, with 95% intervals that are not adjusted. Methods that are no "
            "better than chance on a dataset tie there.",
        ]
    )
    if overall.shared:
        table.notes.append(
            f"Datasets that share samples count once: {'; '.join(map(listed, overall.shared))}."
        )
    if overall.left_out:
        table.notes.append(f"Left out for lack of a result on some dataset: {listed(overall.left_out)}.")
    return [
        table,
        *(
            _ranks_table(
                f"ranks_at_{size}",
                f"Selectors at {size} genes, beside {overall.plain}",
                at_size,
                overall.plain,
                {},
            )
            for size, at_size in overall.matched.items()
        ),
    ]


def _ranks_table(name: str, title: str, ranking: Ranking, plain: str, by_metric: dict[str, Ranking]) -> Table:
    rows: list[list[str | Cell]] = []
    for method, rank in ranking.mean_ranks.items():
        high, low = ranking.places[method]
        ahead = [other for other in ranking.mean_ranks if ranking.beats(other, method)]
        rows.append(
            [
                method,
                number_cell(rank, ".1f"),
                "yes" if ahead else "no",
                Cell("–", 0)
                if method == plain
                else Cell(gain_text(ranking, method, plain), ranking.gain(method, plain)[0]),
                number_cell(sum(ranking.beats(method, other) for other in ranking.methods)),
                Cell(f"{high} to {low}" if low > high else str(high), high),
                *(number_cell(list(ranked.mean_ranks).index(method) + 1) for ranked in by_metric.values()),
            ]
        )
    header = [
        "Method",
        "Mean rank",
        "Clearly behind another",
        f"Gain over {plain}",
        "Methods that it clearly beats",
    ]
    header += [
        "Place, with any one dataset left out",
        *(f"Place by {METRIC_NAMES[other_metric]}" for other_metric in by_metric),
    ]
    return Table(name, title, header, rows)


def gain_text(ranking: Ranking, method: str, rival: str) -> str:
    gain, low, high = (f"{100 * share:+z.1f}" for share in ranking.gain(method, rival))
    return f"{gain} ({low} to {high})"


def ranking_words(overall: Overall) -> str:
    """It names no winner that the tests do not single out."""
    ranking, front = overall.tuned, overall.tuned.front
    start, behind = (
        f"Over {ranking.n_blocks} independent datasets",
        [m for m in ranking.mean_ranks if m not in front],
    )
    if not behind:
        return f"{start}, no method is clearly ahead of another."
    if len(front) == 1 and all(ranking.beats(front[0], other) for other in behind):
        return f"{start}, {front[0]} is clearly ahead of all others."
    return (
        f"{start}, no method clearly beats {listed(front, 12)}. "
        f"{listed(behind, MOST_NAMED)} {'is' if len(behind) == 1 else 'are each'} clearly behind another."
    )


def firmness_words(overall: Overall) -> str:
    """Whether the order survives the loss of a dataset, or another metric."""
    ranking = overall.tuned
    order, places = list(ranking.mean_ranks), ranking.places
    furthest = max(abs(end - place) for place, method in enumerate(order, 1) for end in places[method])
    words = f"Leaving out any one dataset moves no method by more than {counted(furthest, 'place')}."
    taus = []
    for metric, ranked in overall.by_metric.items():
        ours, theirs = ([each.mean_ranks[method] for method in order] for each in (ranking, ranked))
        if len(set(ours)) > 1 and len(set(theirs)) > 1:
            taus.append(f"{kendalltau(ours, theirs).statistic:.2f} by {METRIC_NAMES[metric]}")
    return f"{words} The order's agreement (Kendall's τ) is {listed(taus)}." if taus else words


def standing_words(overall: Overall, method: str) -> str:
    """Where a method that the user added stands."""
    ranking = overall.tuned
    if method not in ranking.methods:
        return f"{method} is not ranked, since it lacks a result on some dataset. The table not_run says why."
    order, (high, low) = list(ranking.mean_ranks), ranking.places[method]
    beaten = [other for other in order if ranking.beats(method, other)]
    ahead = [other for other in order if ranking.beats(other, method)]
    gain = (
        ""
        if method == overall.plain
        else f", and its gain over {overall.plain} is {gain_text(ranking, method, overall.plain)} points"
    )
    return (
        f"{method} ranks {order.index(method) + 1} of {len(order)} over {ranking.n_blocks} independent "
        f"datasets ({high} to {low} with any one left out): it clearly beats "
        f"{listed(beaten, MOST_NAMED) or 'no method'}, is clearly behind "
        f"{listed(ahead, MOST_NAMED) or 'none'}{gain}."
    )
