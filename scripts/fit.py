from pathlib import Path

from genesieve.data.dataset import Dataset
from genesieve.evaluation.fitting import fit_and_store
from genesieve.evaluation.predictions import FitFolder
from genesieve.planning.job_logs import job

with job(snakemake) as (batch, receipts):
    dataset, parent = Dataset.load(snakemake.input.dataset[0]), Path(snakemake.output[0]).parent
    fit_and_store(
        dataset,
        [
            (own.experiment, numbers, FitFolder(own.fit_folder(parent, dataset.checksum)))
            for own, numbers in batch
        ],
    )
    for name in receipts:
        if not (receipt := parent / f"{name}.done").exists():  # a newer one would rerun its scores
            receipt.touch()
