from genesieve.files import remove_siblings, write_text
from genesieve.planning.job_logs import job
from genesieve.report.page import read_sections, render_page, terminal_text

with job(snakemake) as settings:
    studies = read_sections(snakemake.input.sections)
    remove_siblings(snakemake.output.summary)
    write_text(snakemake.output.page, render_page(studies, settings))
    # Written last: if it exists, report.html shows this plan.
    write_text(snakemake.output.summary, terminal_text(studies))
