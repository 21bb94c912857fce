from genesieve.files import remove_siblings, write_text
from genesieve.planning.job_logs import job
from genesieve.report.page import render_page

with job(snakemake):
    remove_siblings(snakemake.output.stamp)
    write_text(snakemake.output.page, render_page(snakemake.input.sections, snakemake.params.settings))
    write_text(snakemake.output.stamp, "")
