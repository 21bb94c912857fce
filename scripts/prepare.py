from genesieve.data.prepare import prepare
from genesieve.jobs import job

with job(snakemake):
    prepare(snakemake.params.recipe, snakemake.input.files, snakemake.input.parts).save(snakemake.output[0])
