"""Comparing tables as text, without their times and with a tolerance for rounding."""

import math
import re
from itertools import zip_longest

NUMBER = re.compile(r"(?<![\w.:])(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?!\w)")
ABOUT_TIME = re.compile(r"seconds|\b[Ff]it time|, m?s\b|faster|quickest|fastest")


def without_times(path):
    """A table's text, with no padding. Columns, rows and whole tables about time have # for their numbers."""
    lines = path.read_text(encoding="utf-8").splitlines()
    separator = "\t" if path.suffix == ".tsv" else "|"
    rows = [[re.sub("-{3,}", "---", cell.strip()) for cell in line.split(separator)] for line in lines]
    header = next(cells for cells in rows if len(cells) > 1 or cells is rows[-1])
    is_all_times = len(rows[0]) == 1 and ABOUT_TIME.search(rows[0][0])
    for cells in rows[rows.index(header) + 1 :]:
        if len(cells) != len(header):
            continue
        is_row_of_times = is_all_times or ABOUT_TIME.search("".join(cells[:2]))
        for at, cell in enumerate(cells):
            is_time = ABOUT_TIME.search(header[at]) or (is_row_of_times and re.match(r"\W*\d", cell))
            if is_time and cell.strip("-:"):
                cells[at] = "#"
    return "".join(separator.join(cells) + "\n" for cells in rows)


def differing_lines(found, expected):
    pairs = zip_longest(found.splitlines(), expected.splitlines(), fillvalue="")
    return [pair for pair in pairs if not _agree(*pair)]


def _agree(one, other):
    parts = NUMBER.split(one), NUMBER.split(other)
    return parts[0][::2] == parts[1][::2] and all(
        map(_are_close, parts[0][1::2], parts[1][1::2], strict=True)
    )


def _are_close(one, other):
    """Whole numbers must be equal. Another processor may round a fraction's last digit the other way."""
    decimals = max(len(text.partition("e")[0].partition(".")[2]) for text in (one, other))
    last_digit = 1.01 * 10.0 ** (int(one.partition("e")[2] or 0) - decimals) if decimals else 0
    return math.isclose(
        float(one), float(other), rel_tol=1e-3 if decimals else 0, abs_tol=max(last_digit, 1e-9)
    )
