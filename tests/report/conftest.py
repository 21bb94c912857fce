import math

import pytest

from genesieve.config.settings import MethodSpec
from tests.report.small_studies import METHODS, build, planted, small_study


@pytest.fixture(scope="session")
def hostile_study():
    """Three datasets whose names give the same file name, and one that was not run."""
    datasets = {"a|b": planted(0), "A$b": planted(1), "a基b": planted(2, (20, 18, 2))}
    return small_study(datasets, not_run=["<script>"], max_genes=20)


@pytest.fixture(scope="session")
def hostile_report(hostile_study, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    build(hostile_study, folder)
    return folder


@pytest.fixture(scope="session")
def many_study():
    """More datasets than get figures of their own."""
    sizes = {"n_genes": [3, 10]}
    methods = {
        name: (MethodSpec(""), {"class": f"genesieve.methods.filters.{made}"}, sizes)
        for name, made in (("F", "FTest"), ("PAM", "PAM"))
    }
    methods["top_variance"] = METHODS["top_variance"]
    return small_study({f"cohort_{seed}": planted(seed) for seed in range(18)}, methods, max_genes=math.inf)
