"""The format of intermediate files: one npz of arrays, plus a JSON record under `meta`."""

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from genesieve.files import atomic


def write_archive(path: str | os.PathLike[str], meta: Any, arrays: Mapping[str, Any]) -> None:
    record = np.frombuffer(json.dumps(meta).encode(), dtype=np.uint8)
    with atomic(path) as scratch, scratch.open("wb") as stream:
        np.savez(stream, allow_pickle=False, meta=record, **arrays)


def read_archive(path: str | os.PathLike[str]) -> tuple[Any, dict[str, np.ndarray]]:
    with np.load(path) as stored:
        arrays = dict(stored)
    return json.loads(arrays.pop("meta").tobytes()), arrays
