"""The file that `genesieve predict` writes. No earlier call is lost, and no file that a user edited."""

import csv
import io
import math
from pathlib import Path

import pandas as pd

from genesieve.errors import InputError
from genesieve.files import keep_numbered, write_text
from genesieve.report.formats.text import spreadsheet_text


def refuse_unsuitable(out: Path, inputs: list[str | None]) -> None:
    if out.suffix.lower() in (".xlsx", ".xls", ".gz") or (out.exists() and not out.is_file()):
        raise InputError(f"{out}: --out takes the name of a .tsv or .csv file.")
    if out.resolve() in [Path(path).expanduser().resolve() for path in inputs if path]:
        raise InputError(f"{out}: is an input. Choose another --out.")


def write_calls(out: Path, table: pd.DataFrame) -> Path | None:
    """Returns where earlier calls were kept, if they differ: another plate may have the same sample ids."""
    delimiter = "," if out.suffix.lower() == ".csv" else "\t"
    rows = [["sample", *table.columns]]
    for sample, call, *probabilities in table.fillna({"prediction": ""}).itertuples():
        numbers = ("" if math.isnan(number) else f"{number:.9g}" for number in probabilities)
        rows.append([spreadsheet_text(sample), spreadsheet_text(call), *numbers])
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(rows)

    kept = None
    if out.exists() and out.read_bytes() not in (b"", stream.getvalue().encode()):
        _refuse_unless_earlier_calls(out, delimiter, {row[0] for row in rows[1:]})
        kept = keep_numbered(out)
    write_text(out, stream.getvalue())
    return kept


def _refuse_unless_earlier_calls(out: Path, delimiter: str, samples: set[str]) -> None:
    try:
        with out.open(encoding="utf-8", newline="") as stream:
            header, *rows = csv.reader(stream, delimiter=delimiter)
        is_as_written = header[:2] == ["sample", "prediction"] and all(
            _is_a_call(row, header) for row in rows
        )
    except ValueError, csv.Error:
        is_as_written = False
    if not is_as_written:
        reason = "is not a file of calls, or you have edited it"
    elif {row[0] for row in rows} != samples:
        reason = "holds calls on other samples"
    else:
        return
    raise InputError(f"{out}: exists, and {reason}. Move it, or choose another --out.")


def _is_a_call(row: list[str], header: list[str]) -> bool:
    """Whether it names the likeliest class, by probabilities that add up."""
    _, call, *cells = row
    if not all(name.startswith("p_") for name in header[2:]):
        return False
    if not any([call, *cells]):
        return True
    classes = (spreadsheet_text(name.removeprefix("p_")) for name in header[2:])
    probabilities = dict(zip(classes, map(float, cells), strict=True))
    return (
        probabilities.get(call) == max(probabilities.values()) and abs(sum(probabilities.values()) - 1) < 1e-7
    )
