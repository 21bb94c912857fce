"""What stands among the genes and is none: summaries, facts about samples, row numbers and antibodies."""

import re

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.design import may_name_design
from genesieve.data.matrices import Matrix, dense
from genesieve.data.readers.cells import Columns
from genesieve.data.readers.genes import without_genes
from genesieve.data.readers.names import SUMMARY, describes_samples

COUNTER_SUMMARY = (
    r"(X?__)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"
)
SUMMARY_LINE = re.compile(f"{COUNTER_SUMMARY}|{SUMMARY.pattern}")
TAG = re.compile(
    r"totalseq|^hashtag|^hto[-_ ]?\w\d?$|^cmo\d{3}$|^(adt|hto|ab)[-_]|[-_](adt|hto)$|pabo$", re.IGNORECASE
)
# One gene in 200 million rises or falls through this many samples by chance.
MONOTONE_SAMPLES = 12
MOST_ROW_NUMBERS = 3
SHORT_NAME = 4


def without_coded_design(dataset: Dataset) -> tuple[Dataset, Columns]:
    """Patients and batches that are numbered, and so were read as genes, as the columns that they are."""
    columns = {}
    for gene in np.flatnonzero(list(map(may_name_design, dataset.genes))):
        name, values = dataset.genes[gene], dense(dataset.matrix[:, [gene]]).ravel()
        codes = np.unique(values[~np.isnan(values)])
        # A name as short as the fly's `run` may be a gene's, unless its values count from 1.
        are_codes = codes == (codes.round() if len(name) > SHORT_NAME else np.arange(len(codes)) + 1)
        if are_codes.all():
            columns[name] = ["" if np.isnan(value) else f"{value:.0f}" for value in values]
    is_design = [gene in columns for gene in dataset.genes]
    return without_genes(dataset, is_design, "sample annotation", "from the genes"), columns


def without_non_genes(dataset: Dataset) -> Dataset:
    """Call this while the samples are as in the file, since row numbers show in their order."""
    summaries = [bool(SUMMARY_LINE.fullmatch(gene)) for gene in dataset.genes]
    dataset = without_genes(dataset, summaries, "summary line", "from the genes")
    facts = list(map(describes_samples, dataset.genes))
    dataset = without_genes(dataset, facts, "sample annotation", "from the genes")
    tags = [bool(TAG.search(name)) for name in dataset.probes or dataset.genes]
    if not all(tags):
        dataset = without_genes(dataset, tags, "feature", "of antibodies or hashtags")
    return without_genes(dataset, _row_numbers(dataset.matrix), "numbering", "of the samples from the genes")


def _row_numbers(matrix: Matrix) -> np.ndarray:
    """The genes whose values are distinct whole numbers, in a way that counts are not."""
    n_samples, n_genes = matrix.shape
    head = dense(matrix[:MONOTONE_SAMPLES])
    whole = head == head.round()
    suspect = np.zeros(n_genes, dtype=bool)
    if n_samples >= 8 and np.count_nonzero(head[whole]) < np.count_nonzero(head) / 5:
        suspect = whole.all(axis=0) & np.diff(head, axis=0).all(axis=0)
    if n_samples >= MONOTONE_SAMPLES:
        steps = np.diff(head, axis=0)
        in_order = (steps > 0).all(axis=0) | (steps < 0).all(axis=0)
        from_0 = n_samples * (n_samples - 1) / 2
        adds_up = np.isin(matrix.sum(axis=0), [from_0, from_0 + n_samples])
        for gene in np.flatnonzero((in_order | adds_up) & whole.all(axis=0) & steps.all(axis=0)):
            values = dense(matrix[:, [gene]]).ravel()
            suspect[gene] |= len(set(np.sign(np.diff(values)))) == 1 or np.ptp(values) == n_samples - 1
    for gene in np.flatnonzero(suspect):
        values = dense(matrix[:, [gene]]).ravel()
        suspect[gene] = len(set(values)) == n_samples and (values == values.round()).all()
    # Many such genes are a property of the data, such as a time course.
    return suspect & (suspect.sum() <= min(MOST_ROW_NUMBERS, n_genes / 3))
