from pathlib import Path

from genesieve.files import remove_siblings
from genesieve.jobs import job
from genesieve.report.build import build_study

with job(snakemake):
    remove_siblings(snakemake.output.section)
    build_study(snakemake.params.study, Path(snakemake.output[0]).parent, Path(snakemake.output.section))
