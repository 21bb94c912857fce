"""The tables, figures, claims and choices of the paper that a study reproduces."""

from dataclasses import replace
from pathlib import Path

from genesieve.files import slug
from genesieve.papers.choices import CHOICES
from genesieve.papers.fld_nrs import claims as fld_nrs_claims
from genesieve.papers.fld_nrs import figures as fld_nrs_figures
from genesieve.papers.fld_nrs import tables as fld_nrs_tables
from genesieve.papers.layout import table1
from genesieve.papers.ljelsr import claims as ljelsr_claims
from genesieve.papers.ljelsr import figures as ljelsr_figures
from genesieve.papers.ljelsr import tables as ljelsr_tables
from genesieve.papers.published_numbers import numbers_table, published_numbers
from genesieve.papers.reproduction import Reproduction
from genesieve.papers.rhnmf import claims as rhnmf_claims
from genesieve.papers.rhnmf import figures as rhnmf_figures
from genesieve.papers.rhnmf import tables as rhnmf_tables
from genesieve.report.build import build_study
from genesieve.report.model import Findings, Table
from genesieve.report.study import StudyResults

PAPERS = {
    "ljelsr": (ljelsr_tables.tables, ljelsr_figures.figures, ljelsr_claims.claims),
    "rhnmf": (rhnmf_tables.tables, rhnmf_figures.figures, rhnmf_claims.claims),
    "fld-nrs": (fld_nrs_tables.tables, fld_nrs_figures.figures, fld_nrs_claims.claims),
}
LONGEST_SHEET_NAME = 31


def build_paper(study: StudyResults, folder: Path, section: Path) -> None:
    build_study(study, folder, section, paper_findings(study))


def paper_findings(study: StudyResults) -> Findings:
    """Empty for a study that reproduces no paper."""
    if not study.spec.paper:
        return Findings()
    paper = Reproduction(study)
    tables, figures, claims = PAPERS[study.spec.paper]
    # By the paper's number alone, so that a table's companions stay after it.
    numbered = sorted([table1(paper), *tables(paper)], key=lambda table: table.name.partition("_")[0])
    findings = Findings(
        _safely_named(numbered),
        list(figures(paper)),
        list(claims(paper)),
        list(CHOICES[study.spec.paper]),
        list(published_numbers(paper)),
    )
    return replace(findings, numbers_table=numbers_table(findings.numbers))


def _safely_named(tables: list[Table]) -> list[Table]:
    """A name may hold a user's dataset name, yet must be distinct as a file's name and as a sheet's."""
    named: dict[str, Table] = {}
    for number, table in enumerate(tables, start=1):
        name = slug(table.name)[:LONGEST_SHEET_NAME]
        while name.casefold() in named:
            name = f"{name[: LONGEST_SHEET_NAME - 5]}_{(number := number + 1)}"
        named[name.casefold()] = replace(table, name=name)
    return list(named.values())
