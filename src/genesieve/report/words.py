"""Names and figures as the reader sees them. It loads nothing heavy, since `predict` speaks the same way."""

import re
import textwrap
from collections.abc import Iterable

from genesieve.evaluation.metrics import Score

WIDTH = 110
METRIC_NAMES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "auc": "AUC",
    "sensitivity": "sensitivity",
    "specificity": "specificity",
    "mcc": "MCC",
    "nmi": "NMI",
    "ari": "ARI",
    "n_genes": "genes",
}


def rounded_interval(metric: str, score: Score) -> str:
    """For a sentence: `96% (88 to 100)`, or `0.97 (0.91 to 1.00)` for what is no share of samples."""
    if metric in ("auc", "mcc", "nmi", "ari"):
        return f"{score.value:z.2f} ({score.low:z.2f} to {score.high:z.2f})"
    return f"{100 * score.value:.0f}% ({100 * score.low:.0f} to {100 * score.high:.0f})"


def listed(names: Iterable[str], most: int | None = None) -> str:
    """`a, b and c`; or `a, b and 5 more`."""
    items = list(names)
    if most and len(items) > most + 1:
        items[most:] = [f"{len(items) - most} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    """For the middle of a sentence. A name, such as NMF or Ward's, keeps its capital."""
    return text[0].lower() + text[1:] if re.match(r"[A-Z][a-z-]* ", text) else text


def wrapped(lines: Iterable[str]) -> str:
    return "".join(textwrap.fill(line, WIDTH, break_on_hyphens=False) + "\n" for line in lines)
