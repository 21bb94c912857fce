"""A quick, seeded version of tools/simulate.py. Its bounds allow for the few datasets."""

import pandas as pd
import pytest

from tools.simulate import SCENARIOS, simulate

SMALL = [scenario for scenario in SCENARIOS if scenario.n_samples == 40]


@pytest.mark.parametrize("task", ["classification", "clustering"])
def test_estimates_against_the_truth(task):
    scenarios = [scenario for scenario in SMALL if scenario.task == task]
    table = pd.DataFrame([own._asdict() | simulate(own, n_datasets=10, repeats=3) for own in scenarios])
    assert table.filter(like="covered").mean().min() >= 85
    assert table["headline too high by"].mean() <= 2
    assert table["twins differ"].mean() <= 5
    found = table.groupby("signal")["called signal"].mean()
    assert found["none"] <= 5 and found["strong"] >= 75
