"""Which cells of a column are one class, which are no class, and when the column is no classes at all."""

import re
from collections import Counter, defaultdict
from statistics import median

from genesieve.data.readers.cells import NO_LABEL
from genesieve.errors import counted, first_few

# Each allele twice, as in Rr, AaBb or Wx/wx: the case tells them apart.
GENOTYPE = re.compile(r"(([a-z]\w{0,5})/?\2[ ;]?){1,6}")
QUANTITY = re.compile(r"[<>≤≥]?=? ?-?(\d+)([.,]\d+)?(e-?\d+)? ?[a-z+%]*", re.IGNORECASE)


def usual_spellings(cells: list[str]) -> dict[str, str]:
    """For each cell, the most common spelling of its class, or "" if it marks a missing one."""
    spaced = {cell: " ".join(cell.split()) for cell in set(cells)}
    alike: dict[str, Counter[str]] = defaultdict(Counter)
    for cell in cells:
        alike[spaced[cell].casefold()][spaced[cell]] += 1
    missing = NO_LABEL - _genotypes_among_marks(alike, len(cells))
    is_alone = len(alike.keys() - missing) == 1
    usual = {}
    for key, spellings in alike.items():
        (commonest, _), *others = spellings.most_common()
        is_stray = not others or (len(others) == 1 and others[0][1] == 1)
        case_counts = not is_stray and (GENOTYPE.fullmatch(key) or (is_alone and others[0][1] > 2))
        for spelling in spellings:
            usual[spelling] = "" if key in missing else spelling if case_counts else commonest
    return {cell: usual[spelling] for cell, spelling in spaced.items()}


def unified(cells: list[str], noun: str) -> tuple[list[str], list[str]]:
    """Cells in the most common of their spellings, "" for a missing one, and a note on any change."""
    usual = usual_spellings(cells)
    respelt = [usual[cell] for cell in cells]
    changes = [f"{old} → {new}" for old, new in zip(cells, respelt, strict=True) if new and old != new]
    note = (
        f"Respelt {counted(len(changes), noun)} to match in case and spacing: "
        f"{first_few(sorted(set(changes)))}."
    )
    return respelt, [note] if changes else []


def _genotypes_among_marks(alike: dict[str, Counter[str]], n_cells: int) -> set[str]:
    """`null` beside `wt`, or `--` beside `++`, is a class. A database's NULL and a rare null are not."""
    found = {"--"} if any(set(key) == {"+"} for key in alike) else set()
    n_null = sum(count for spelling, count in alike.get("null", {}).items() if spelling != "NULL")
    if n_null >= max(n_cells / 10, 2) or alike.keys() & {"wt", "het", "wildtype", "wild type", "wild-type"}:
        found.add("null")
    return found


def are_measurements(classes: list[str]) -> bool:
    """Whether these are numbers such as ages, and not a few doses or the numbers of clusters."""
    sizes = Counter(classes)
    numbers = [int(found[1]) for found in map(QUANTITY.fullmatch, sizes) if found]
    if len(sizes) <= 6 or len(numbers) < 0.8 * len(sizes):
        return False
    usual_size = median(sizes.values())
    return usual_size < 3 or (len(sizes) > 10 and (usual_size < 5 or max(numbers) > 2 * len(sizes)))
