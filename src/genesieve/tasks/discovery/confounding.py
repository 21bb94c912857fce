"""Whether subtypes follow a batch, the depth to which the samples were measured, or their sex."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy import stats
from sklearn.metrics import adjusted_mutual_info_score

from genesieve.data.covariates import depths
from genesieve.data.dataset import Dataset
from genesieve.tasks.discovery.associations import categorical_test
from genesieve.tasks.discovery.result import Confounder

DEPTH = "the samples' totals"
SEX = "the sexes"
# XIST, and the genes of the Y chromosome that most tissues express. The last is the mouse's.
SEX_GENES = frozenset(
    [
        "XIST",
        "TSIX",
        "RPS4Y1",
        "DDX3Y",
        "KDM5D",
        "EIF1AY",
        "UTY",
        "USP9Y",
        "ZFY",
        "NLGN4Y",
        "PRKY",
        "TXLNGY",
        "TMSB4Y",
        "TTTY14",
        "TTTY15",
        "EIF2S3Y",
    ]
)
STRONG = 0.5
LEVEL = 0.01


def confounders(dataset: Dataset, subtypes: np.ndarray) -> list[Confounder]:
    """Those that go with the subtypes both strongly and beyond chance, strongest first."""
    if not np.ptp(subtypes):
        return []
    found = [Confounder(DEPTH, _depth_strength(dataset, subtypes))]
    for name, column in dataset.batches.items():
        # Samples of unknown batch are no batch of their own.
        is_known = np.array(column) != ""
        cells, known_subtypes = np.array(column)[is_known], subtypes[is_known]
        if (
            len(set(cells)) > 1
            and np.ptp(known_subtypes)
            and categorical_test(cells, known_subtypes)[1] < LEVEL
        ):
            # By the lesser entropy, since a subtype may span several batches, or a batch several subtypes.
            shared = adjusted_mutual_info_score(cells, known_subtypes, average_method="min")
            found.append(Confounder(name, float(shared)))
    return sorted((one for one in found if one.strength >= STRONG), key=lambda one: -one.strength)


def by_sex(centroids: np.ndarray, symbols: Sequence[str]) -> list[Confounder]:
    """Whether two subtypes differ mostly in sex genes. Cancers of the two sexes differ in many more."""
    is_sex_gene = np.array([symbol.upper() in SEX_GENES for symbol in symbols])
    squares = [np.square(one - other) for one, other in combinations(centroids, 2)]
    share = max((each[is_sex_gene].sum() / each.sum() for each in squares), default=0)
    return [Confounder(SEX, float(share))] if share >= STRONG else []


def _depth_strength(dataset: Dataset, subtypes: np.ndarray) -> float:
    """The share of the variance in depth that lies between subtypes, less what chance would put there."""
    strength, names = 0.0, np.unique(subtypes)
    between, within = len(names) - 1, len(subtypes) - len(names)
    for depth in depths(dataset.matrix).values():
        if np.ptp(depth):
            left = sum(depth[subtypes == name].var() * np.sum(subtypes == name) for name in names)
            share = left / (depth.var() * len(depth))
            if stats.beta.cdf(share, within / 2, between / 2) < LEVEL:  # the F test
                strength = max(strength, float(1 - share * (between + within) / within))
    return strength
