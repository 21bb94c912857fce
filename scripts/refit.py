import json
from pathlib import Path

from genesieve.data.dataset import Dataset
from genesieve.evaluation.result import Scores
from genesieve.files import write_text
from genesieve.planning.job_logs import job
from genesieve.tasks.labelled.refit import refit_and_store

with job(snakemake) as work:
    dataset = Dataset.load(snakemake.input.dataset[0])
    scores = Scores.load(snakemake.input.scores[0])
    parent = Path(snakemake.output[0]).parent
    batch, listing = [], []
    for keyed in work.experiments:
        if choice := scores.choice_of(keyed.method, keyed.points, work.exported):
            path = keyed.refit_file(parent, dataset.checksum, choice)
            batch.append((keyed.experiment, choice, path))
            listing.append((work.dataset, keyed.name, path.name))
    refit_and_store(dataset, batch)
    write_text(snakemake.output[0], json.dumps(listing))
