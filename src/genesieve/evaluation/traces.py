"""What a fit's coefficients and objective show."""

import numpy as np

# Reweighting shrinks a coefficient without end and never to 0, so one below this share of the largest is 0.
NEGLIGIBLE = 1e-4
# So is one below this, however large it is beside the others.
VANISHED = 1e-12
# A smaller relative rise of the objective is put down to rounding.
ROUNDING = 1e-9


def non_zero(coef: np.ndarray) -> np.ndarray:
    sizes = np.abs(coef)
    return sizes >= max(NEGLIGIBLE * sizes.max(initial=0), VANISHED)


def rises(objective: np.ndarray) -> np.ndarray:
    """Whether each iteration but the first raised the objective."""
    return np.diff(objective) > ROUNDING * np.abs(objective[:-1])
