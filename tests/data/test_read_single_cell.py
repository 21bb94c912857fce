"""10x folders and HDF5 files, and AnnData's layers."""

import h5py
import numpy as np
import pytest
from scipy import sparse
from scipy.io import mmwrite

from genesieve import read_dataset
from genesieve.errors import InputError
from genesieve.files import file_hash

COUNTS = sparse.csc_array([[1, 0, 2], [0, 3, 4], [5, 6, 0], [9, 9, 8]])
CELLS, IDS, SYMBOLS = ["AAC-1", "AAG-1", "AAT-1"], ["E1", "E2", "E3", "E4"], ["TP53", "MYC", "EGFR", "CD3"]
TYPES = ["Gene Expression"] * 3 + ["Antibody Capture"]


def assert_counts(data, n_genes):
    assert (data.samples, data.genes) == (CELLS, IDS[:n_genes])
    np.testing.assert_array_equal(data.matrix.toarray(), COUNTS.toarray()[:n_genes].T)


@pytest.mark.parametrize(("n_columns", "n_genes"), [(1, 4), (2, 4), (3, 3)])
def test_folder(tmp_path, n_columns, n_genes):
    mmwrite(tmp_path / "GSM1_matrix.mtx", COUNTS)
    (tmp_path / "GSM1_barcodes.tsv").write_text("\n".join(CELLS))
    before = file_hash(tmp_path)
    with pytest.raises(InputError, match=r"no features\.tsv"):
        read_dataset(tmp_path)
    rows = zip(*[IDS, SYMBOLS, TYPES][:n_columns], strict=True)
    (tmp_path / "GSM1_genes.tsv").write_text("\n".join(map("\t".join, rows)))
    assert_counts(read_dataset(tmp_path), n_genes)
    assert file_hash(tmp_path) != before


def test_version_2_h5(tmp_path):
    parts = {name: getattr(COUNTS, name) for name in ("data", "indices", "indptr", "shape")}
    with h5py.File(tmp_path / "x.h5", "w") as file:
        for name, values in (parts | {"barcodes": CELLS, "genes": IDS, "gene_names": SYMBOLS}).items():
            file[f"GRCh38/{name}"] = values
    data = read_dataset(tmp_path / "x.h5")
    assert_counts(data, 4)
    assert data.probes == SYMBOLS


def test_real_folder_and_h5_agree(real_inputs):
    folder, h5 = (read_dataset(real_inputs / name) for name in ("10x_v3", "10x_v3.h5"))
    assert folder.matrix.shape == (1107, 507)
    assert (folder.samples, folder.genes, folder.probes) == (h5.samples, h5.genes, h5.probes)
    assert (folder.matrix != h5.matrix).nnz == 0


def test_layers_and_raw(tmp_path):
    path, values = tmp_path / "x.h5ad", COUNTS.toarray().T
    with h5py.File(path, "w") as file:
        file["layers/counts"], file["raw/X"] = values[:, :3] * 2, values
        file["obs/_index"], file["var/_index"], file["raw/var/_index"] = CELLS, IDS[:3], IDS
        file["raw/var/feature_types"] = TYPES
        for frame in ("obs", "var", "raw/var"):
            file[frame].attrs["_index"] = "_index"
        file["raw/var"].attrs["column-order"] = ["feature_types"]
    np.testing.assert_array_equal(read_dataset(path, layer="counts").matrix, values[:, :3] * 2)
    np.testing.assert_array_equal(read_dataset(path, layer="raw").matrix, values[:, :3])
    with pytest.raises(InputError, match=r"has no X.*raw, counts"):
        read_dataset(path)
    with pytest.raises(InputError, match="Did you mean 'counts'"):
        read_dataset(path, layer="count")
