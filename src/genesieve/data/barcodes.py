"""The sample ids of TCGA, TARGET and GTEx, which start with the donor's."""

import re
from collections import defaultdict
from collections.abc import Sequence

DONOR = re.compile(
    r"TCGA[-._]\w\w[-._][A-Z\d]{4}|TARGET[-._]\d\d[-._][A-Z\d]{6}|GTEX[-._][A-Z\d]{4,5}(?=[-._]\d{4})",
    re.IGNORECASE,
)
# The sample types 10 to 19 of TCGA and TARGET.
NORMAL = re.compile(rf"(?!GTEX)({DONOR.pattern})[-._]1\d(?!\d)", re.IGNORECASE)


def donors(ids: Sequence[str]) -> list[str]:
    """The donor in each id that is a barcode, else ""."""
    return [_with_dashes(match[0]) if match else "" for match in map(DONOR.search, ids)]


def normal_tissue(ids: Sequence[str]) -> list[bool]:
    """Which samples are normal tissue among tumours. None are, where there is no tumour."""
    found = [bool(NORMAL.search(name)) for name in ids]
    return [False] * len(ids) if all(found) else found


def pair_barcodes(samples: Sequence[str], ids: Sequence[str]) -> dict[int, int]:
    """For each sample, the position of the closest id that is a shorter or longer form of its barcode.

    A patient's row describes their tumour, so normal tissue does not take it.
    """
    of_donor = defaultdict(list)
    for position, donor in enumerate(donors(ids)):
        if donor:
            of_donor[donor].append((_with_dashes(ids[position]), position))
    pairs = {}
    for row, (donor, is_normal) in enumerate(zip(donors(samples), normal_tissue(samples), strict=True)):
        barcode = _with_dashes(samples[row])
        alike = [
            (min(len(barcode), len(other)), -position)
            for other, position in of_donor.get(donor, [])
            if (barcode.startswith(other) or other.startswith(barcode)) and not (is_normal and other == donor)
        ]
        if alike:
            pairs[row] = -max(alike)[1]
    return pairs


def _with_dashes(barcode: str) -> str:
    return re.sub("[._]", "-", barcode.upper())
