"""Whether a user's classes are subtypes of `discover` that were pasted into another sheet."""

from pathlib import Path

from genesieve.data.dataset import Dataset
from genesieve.data.readers.table import read_table
from genesieve.files import file_hash
from genesieve.origin import Origin


def repeats_discovered_subtypes(dataset: Dataset, expression: Path) -> bool:
    """Whether results/ has subtypes of this very file that divide the samples as the classes do."""
    for path in Path("results").glob("*/discovery/subtypes.tsv"):
        if file_hash(expression.expanduser()) not in Origin.load(path.parent).files.values():
            continue
        subtype_of = dict(read_table(path)[["sample", "subtype"]].itertuples(index=False))
        pairs = set(zip(dataset.classes or [], map(subtype_of.get, dataset.samples), strict=True))
        if len(pairs) == dataset.n_classes == len({subtype for _, subtype in pairs} - {None}):
            return True
    return False
