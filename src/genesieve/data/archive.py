"""The format of intermediate files: an npz of arrays, and a JSON record that says where each belongs."""

import json
import os
from typing import Any

import numpy as np

from genesieve.files import atomic

ARRAY = "__array__"


def write_archive(path: str | os.PathLike[str], content: Any) -> None:
    """`content` is anything that JSON can hold, with arrays at any depth."""
    arrays: list[np.ndarray] = []

    def set_aside(array: np.ndarray) -> dict[str, int]:
        arrays.append(array)
        return {ARRAY: len(arrays) - 1}

    record = np.frombuffer(json.dumps(content, default=set_aside).encode(), dtype=np.uint8)
    with atomic(path) as scratch, scratch.open("wb") as stream:
        np.savez(stream, *arrays, allow_pickle=False, record=record)


def read_archive(path: str | os.PathLike[str]) -> Any:
    with np.load(path) as stored:

        def put_back(mapping: dict[str, Any]) -> Any:
            return stored[f"arr_{mapping[ARRAY]}"] if ARRAY in mapping else mapping

        return json.loads(stored["record"].tobytes(), object_hook=put_back)
