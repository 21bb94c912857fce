from genesieve.data.prepare import prepare
from genesieve.planning.job_logs import job

with job(snakemake) as recipe:
    prepare(recipe, snakemake.input.files, snakemake.input.parts).save(snakemake.output[0])
