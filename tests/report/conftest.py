import pytest

from tests.report.small_studies import build, planted, small_study


@pytest.fixture(scope="session")
def hostile_study():
    """Three datasets whose names give the same file name, and one that was not run."""
    datasets = {"a|b": planted(0), "A$b": planted(1), "a基b": planted(2, (20, 18, 2))}
    return small_study(datasets, not_run=["<script>"])


@pytest.fixture(scope="session")
def hostile_report(hostile_study, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    build(hostile_study, folder)
    return folder
