import json
from pathlib import Path

from genesieve.data.dataset import Dataset
from genesieve.evaluation.refit import refit_and_store
from genesieve.evaluation.result import Scores
from genesieve.files import write_text
from genesieve.planning.job_logs import job

with job(snakemake) as (name, batch, exported):
    dataset, scores = Dataset.load(snakemake.input.dataset[0]), Scores.load(snakemake.input.scores[0])
    parent, files = Path(snakemake.output[0]).parent, {}
    for own in batch:
        if choice := scores.choice_of(own.method, own.points, exported):
            files[own.name] = own.experiment, choice, own.refit_file(parent, dataset.checksum, choice)
    refit_and_store(dataset, list(files.values()))
    write_text(snakemake.output[0], json.dumps([(name, own, path.name) for own, (*_, path) in files.items()]))
