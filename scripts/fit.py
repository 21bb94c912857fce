from pathlib import Path
from pkgutil import resolve_name

from genesieve.data.dataset import Dataset
from genesieve.planning.job_logs import job

with job(snakemake) as (batch, receipts):
    dataset, parent = Dataset.load(snakemake.input.dataset[0]), Path(snakemake.output[0]).parent
    fit_and_store = resolve_name(batch[0][0].parts.fit)
    fit_and_store(
        dataset,
        [(own.experiment, numbers, own.stored_fits(parent, dataset.checksum)) for own, numbers in batch],
    )
    for name in receipts:
        if not (receipt := parent / f"{name}.done").exists():  # a newer one would rerun its scores
            receipt.touch()
