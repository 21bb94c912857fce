"""What the LJELSR paper's tables, figure and claims have in common."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from genesieve.evaluation.traces import VANISHED
from genesieve.papers.reproduction import Reproduction
from genesieve.report.tables.biology import Biology, Unavailable
from genesieve.report.words import listed

RIVALS = ("JELSR", "ReDaC", "SMART")
SELECTORS = ("LJELSR", *RIVALS)
N_TERMS, CUT_OFF = 10, 0.01


def best_terms(biology: Biology, dataset: str, fit: int | None = None) -> pd.DataFrame:
    """LJELSR's best terms, chosen as the paper does."""
    terms = biology.terms(dataset, "LJELSR", measured=False, fit=fit)
    return terms[terms["p"] < CUT_OFF].head(N_TERMS)


def relative_sizes(coef: np.ndarray) -> np.ndarray:
    return np.abs(coef) / (np.abs(coef).max() or 1)


def refuse_few_symbols(paper: Reproduction, dataset: str, method: str) -> None:
    """A p-value from a fraction of a list cannot be set against one from the whole."""
    known, genes = paper.go.symbols(dataset, method), paper.go.genes(dataset, method)
    if len(known) < 2 / 3 * len(genes):
        raise Unavailable(f"Under two thirds of {method}'s {len(genes)} genes have a known symbol.")


def collapse_note(paper: Reproduction, dataset: str, methods: Iterable[str]) -> str:
    """A sentence to append where the penalty has left nothing of a method's P; else empty."""
    coefs = {
        name: result.coef for name, result in paper.study.results_on(dataset).items() if result.coef.size
    }
    collapsed = [name for name in methods if name in coefs and np.abs(coefs[name]).max() < VANISHED]
    if not collapsed:
        return ""
    return (
        f" On {dataset}, all of P is below ε = {VANISHED:g} at the best point of {listed(collapsed)}. "
        "The penalty then treats every gene alike, and sparsity plays no part in the selection."
    )
