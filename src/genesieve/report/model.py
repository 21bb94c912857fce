"""What a study's report is made of, before it is written in any format. All text is plain and unescaped."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Verdict = Literal["holds", "does not hold", "inconclusive", "not run"]


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    """The number that the cell sorts by, and holds in a spreadsheet if its text is only that number."""
    bold: bool = False


@dataclass(frozen=True)
class Table:
    name: str
    """The stem of its files, such as `table9`, and its sheet's name."""
    title: str
    header: list[str]
    rows: list[list[str | Cell]]
    notes: list[str] = field(default_factory=list)

    @cached_property
    def cells(self) -> list[list[Cell]]:
        return [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in self.rows]

    @cached_property
    def numeric(self) -> list[bool]:
        """Which columns hold numbers."""
        return [any(row[at].value is not None for row in self.cells) for at in range(len(self.header))]


@dataclass(frozen=True)
class Picture:
    name: str
    """The stem of its files, such as `figure1`."""
    title: str
    caption: str
    figure: Figure


@dataclass(frozen=True)
class Claim:
    claim: str
    protocol: str
    """`in_sample` or `held_out`; empty for a claim that is not about accuracy."""
    verdict: Verdict
    evidence: str
    stand_in: bool = False
    """Checked on other data than the paper's, so it settles nothing about the paper."""
    unlisted: bool = False
    """About a dataset that the study does not have."""


class PublishedNumber(NamedTuple):
    table: str
    dataset: str
    method: str
    measure: str
    """A metric, or a GO term for its p-value."""
    value: float
    low: float | None = None
    """Of our range."""
    high: float | None = None
    status: Literal["within", "near", "outside", "not run"] = "not run"
    note: str = ""


@dataclass
class Findings:
    tables: list[Table] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    """What was decided where the paper is silent or wrong, one sentence or two each."""
    numbers: list[PublishedNumber] = field(default_factory=list)
    numbers_table: Table | None = None
