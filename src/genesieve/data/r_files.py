"""R data files as plain arrays and dicts.

rdata parses the file. Its converter is passed over: it would build a frame with a column per gene, and it
has no sparse matrices.
"""

from pathlib import Path
from typing import Any

import numpy as np
from rdata.parser import RObject, RObjectType, parse_file

from genesieve.errors import InputError


def read_r(path: Path) -> dict[str, Any]:
    """The file's variables by name, each to be opened by the functions below."""
    try:
        return _pairs(parse_file(path).object)
    except MemoryError:
        raise
    except Exception as error:  # rdata and its three decompressors share no narrower type
        raise InputError(f"{path}: is damaged, or not an R file. Delete it, or copy it again.") from error


def _pairs(node: Any) -> dict[str, Any]:
    pairs = {}
    while node is not None and node.tag is not None:
        name = (node.tag.referenced_object or node.tag).value.value.decode()
        pairs[name], node = node.value
    return pairs


def attributes(node: RObject) -> dict[str, Any]:
    """A vector's attributes, or an S4 object's slots."""
    return _pairs(node.attributes)


def fields(node: RObject) -> dict[str, Any]:
    """A named list's items, or a frame's columns."""
    return dict(zip(texts(attributes(node)["names"]), node.value, strict=True))


def environment(node: RObject) -> dict[str, Any]:
    """An environment's variables."""
    chains = (chain for chain in node.value.hash_table.value if chain.value is not None)
    return {name: value for chain in chains for name, value in _pairs(chain).items()}


def texts(node: RObject) -> list[str]:
    """A character vector or a factor, with "" for NA."""
    if levels := attributes(node).get("levels"):
        names = ["", *texts(levels)]
        return [names[code] for code in np.ma.filled(node.value, 0)]
    return [(item.value or b"").decode(errors="replace") for item in node.value]


def numbers(node: RObject) -> np.ndarray:
    """A numeric vector or matrix as float64, with NaN for NA."""
    values = np.ma.filled(node.value.astype(float, copy=False), np.nan)
    shape = node.attributes and attributes(node).get("dim")
    return values.reshape(shape.value, order="F") if shape else values


def dimnames(matrix: RObject, axis: int) -> list[str]:
    return texts(attributes(matrix)["dimnames"].value[axis])


def stacked(columns: list[RObject]) -> np.ndarray:
    """A frame's numeric columns as a rows × columns matrix."""
    return np.column_stack([numbers(column) for column in columns])


def _is_text(node: RObject) -> bool:
    return node.info.type == RObjectType.STR or "levels" in attributes(node)


def read_text_columns(path: Path) -> list[list[str]]:
    """The text columns of a file that holds one frame, each under its name."""
    variables = read_r(path)
    try:
        (frame,) = variables.values()
        columns = fields(frame).items()
        return [[name, *texts(column)] for name, column in columns if _is_text(column)]
    except (AttributeError, KeyError, ValueError) as error:
        raise InputError(f"{path}: does not hold just one frame of text. Save the table as CSV.") from error
