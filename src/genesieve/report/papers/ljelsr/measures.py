"""What the LJELSR paper's tables, figure and claims have in common."""

import numpy as np
import pandas as pd

from genesieve.report.biology import Biology

RIVALS = ("JELSR", "ReDaC", "SMART")
SELECTORS = ("LJELSR", *RIVALS)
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
