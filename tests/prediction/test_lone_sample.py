import numpy as np

from genesieve.data.read import read_new_samples


def test_an_empty_first_value_does_not_become_the_header(tmp_path):
    (tmp_path / "one.csv").write_text("gene,S1\nTP53,\nMYC,2.5\nEGFR,3.5\nKRAS,1\n")
    samples = read_new_samples(tmp_path / "one.csv", lambda lists: [0] * len(lists), None, None)
    assert (samples.samples, samples.genes[-3:]) == (["S1"], ["MYC", "EGFR", "KRAS"])
    assert np.nansum(samples.matrix) == 7
