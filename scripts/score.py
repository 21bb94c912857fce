from pathlib import Path
from pkgutil import resolve_name

from genesieve.data.dataset import Dataset
from genesieve.planning.job_logs import job

with job(snakemake) as work:
    dataset = Dataset.load(snakemake.input.dataset[0])
    parent = Path(snakemake.input.fits[0]).parent
    experiments = {keyed.name: keyed.experiment for keyed in work.experiments}
    fits = {keyed.name: keyed.stored_fits(parent, dataset.checksum).load() for keyed in work.experiments}
    score = resolve_name(work.experiments[0].parts.score)
    scores = score(dataset, experiments, fits, work.methods, work.metrics, work.metric, work.max_genes)
    scores.save(snakemake.output[0])
