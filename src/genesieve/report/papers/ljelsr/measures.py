"""What the LJELSR paper's tables, figure and claims have in common."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from genesieve.report.papers.reproduction import Reproduction
from genesieve.report.tables.biology import Biology
from genesieve.report.tables.cells import listed

RIVALS = ("JELSR", "ReDaC", "SMART")
SELECTORS = ("LJELSR", *RIVALS)
# The floor under |P| in the reweighting. Not imported, since that would load the solvers.
EPSILON = 1e-12
N_TERMS, CUT_OFF = 10, 0.01
# Reweighting shrinks a coefficient without end and never to 0, so one below this share of the largest counts.
NEGLIGIBLE = 1e-4


def best_terms(biology: Biology, dataset: str) -> pd.DataFrame:
    """LJELSR's best terms, chosen as the paper does."""
    terms = biology.terms(dataset, "LJELSR", measured=False)
    return terms[terms["p"] < CUT_OFF].head(N_TERMS)


def relative_sizes(coef: np.ndarray) -> np.ndarray:
    return np.abs(coef) / (np.abs(coef).max() or 1)


def non_zero(coef: np.ndarray) -> np.ndarray:
    return relative_sizes(coef) >= NEGLIGIBLE


def collapse_note(paper: Reproduction, dataset: str, methods: Iterable[str]) -> str:
    """A sentence to append where the penalty has left nothing of a method's P; else empty."""
    coefs = {
        name: result.coef for name, result in paper.study.results_on(dataset).items() if result.coef.size
    }
    collapsed = [name for name in methods if name in coefs and np.abs(coefs[name]).max() < EPSILON]
    if not collapsed:
        return ""
    return (
        f" On {dataset}, all of P is below ε = {EPSILON:g} at the best point of {listed(collapsed)}. "
        "The penalty then treats every gene alike, and sparsity plays no part in the selection."
    )
