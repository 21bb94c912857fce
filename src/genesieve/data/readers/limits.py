"""The largest inputs that are read. docs/input-files.md lists them."""

from pathlib import Path

from genesieve.errors import InputError

LIMITS = {
    "bytes once unpacked": 2**31,
    "rows": 2_000_000,
    "columns": 2_000_000,
    "values": 500_000_000,
    "spreadsheet cells": 50_000_000,
}


def check_size(path: Path, unit: str, count: int) -> None:
    if count > LIMITS[unit]:
        raise InputError(
            f"{path}: holds more than the limit of {LIMITS[unit]:,} {unit}. Keep fewer genes or samples."
        )


def check_shape(path: Path, height: int, width: int, n_values: int) -> None:
    for unit, count in (("rows", height), ("columns", width), ("values", n_values)):
        check_size(path, unit, count)
