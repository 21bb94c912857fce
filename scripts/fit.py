from pathlib import Path
from pkgutil import resolve_name

from genesieve.data.dataset import Dataset
from genesieve.planning.job_logs import job

with job(snakemake) as work:
    dataset = Dataset.load(snakemake.input.dataset[0])
    parent = Path(snakemake.output[0]).parent
    batch = [
        (keyed.experiment, numbers, keyed.stored_fits(parent, dataset.checksum))
        for keyed, numbers in work.fits
    ]
    first, _ = work.fits[0]
    resolve_name(first.parts.fit)(dataset, batch)
    for name in work.receipts:
        receipt = parent / f"{name}.done"
        if not receipt.exists():  # a newer one would rerun its scores
            receipt.touch()
