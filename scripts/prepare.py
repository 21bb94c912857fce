from genesieve.data.prepare import prepare
from genesieve.planning.job_logs import job, reading

with job(snakemake) as (recipe, files):
    with reading(snakemake.params.job.checksums):
        dataset = prepare(recipe, files, snakemake.input.parts)
    dataset.save(snakemake.output[0])
