from genesieve.data.dataset import Dataset
from genesieve.evaluation.records import load_refits
from genesieve.planning.job_logs import job
from genesieve.prediction.validation import save_validations, validate

with job(snakemake) as work:
    paths = [*snakemake.input.dataset, *snakemake.input.cohorts]
    cohorts = {
        name: (Dataset.load(path), probe_map)
        for (name, probe_map), path in zip(work.probe_maps.items(), paths, strict=True)
    }
    training = cohorts.pop(next(iter(cohorts)))
    refits = {method: refit for (_, method), refit in load_refits(snakemake.input.refits).items()}
    save_validations(snakemake.output[0], validate(training, refits, cohorts))
