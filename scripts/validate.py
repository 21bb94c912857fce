from genesieve.data.dataset import Dataset
from genesieve.evaluation.records import load_refits
from genesieve.planning.job_logs import job
from genesieve.prediction.validation import save_validations, validate

with job(snakemake) as probe_maps:
    paths = [*snakemake.input.dataset, *snakemake.input.cohorts]
    (_, training), *cohorts = (
        (name, (Dataset.load(path), probe_map))
        for (name, probe_map), path in zip(probe_maps, paths, strict=True)
    )
    refits = {method: refit for (_, method), refit in load_refits(snakemake.input.refits).items()}
    save_validations(snakemake.output[0], validate(training, refits, dict(cohorts)))
