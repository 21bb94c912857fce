from pathlib import Path

from genesieve.files import remove_siblings, write_text
from genesieve.planning.job_logs import job
from genesieve.planning.ownership import replacing
from genesieve.report.page import read_sections, render_page, terminal_text

with job(snakemake) as settings:
    studies, page = read_sections(snakemake.input.sections), Path(snakemake.output.page)
    remove_siblings(snakemake.output.summary)
    with replacing(page.parent) as folder:
        write_text(folder / page.name, render_page(studies, settings))
    # Written last: if it exists, report.html shows this plan.
    write_text(snakemake.output.summary, terminal_text(studies))
